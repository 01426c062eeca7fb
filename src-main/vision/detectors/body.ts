import { sigmoid } from '../../../src-shared/numbers';
import { BODY_LANDMARKS } from '../../../src-shared/track';
import type { FaceDetection } from './face-anchors';
import type { LandmarkNetwork, NetworkOutputs } from './networks';
import type { YuvImage } from './yuv-crop';
import {
  getDistance,
  interpolatePoints,
  toImagePoints,
  getUprightAngle,
  type Point2D,
  type RotatedRegion,
} from './region';

export interface DetectedBody {
  points: Point2D[];
  /** Visibility probability of the left and right wrist. */
  wristVisibility: number[];
  shoulderWidth: number;
  /** The region of interest for the next frame. */
  region: RotatedRegion;
}

export const BODY_MODEL = { pointCount: 39, valuesPerPoint: 5, heatmapSize: 64, heatmapRadius: 3 };
const { pointCount: MODEL_POINTS, valuesPerPoint: VALUES_PER_POINT } = BODY_MODEL;
const VISIBILITY = 3;
const HIPS = 33;
const ABOVE_HEAD = 34;

/**
 * Moves each landmark to the centroid of its heatmap neighbourhood, as MediaPipe does. `neighbourhoods` is [point, row,
 * column], centred on each landmark's cell; its values outside the heatmap are undefined.
 */
function refineLandmarks(rows: Float32Array, neighbourhoods: Float32Array, inputSize: number): void {
  const { heatmapSize, heatmapRadius: radius } = BODY_MODEL;
  const [cellSize, diameter] = [inputSize / heatmapSize, 2 * radius + 1];
  for (let point = 0; point < MODEL_POINTS; point++) {
    const offset = point * VALUES_PER_POINT;
    const column = Math.floor(rows[offset] / cellSize);
    const row = Math.floor(rows[offset + 1] / cellSize);
    if (Math.min(column, row) < 0 || Math.max(column, row) >= heatmapSize) continue;
    let [total, maxWeight, sumX, sumY] = [0, 0, 0, 0];
    for (let y = Math.max(row - radius, 0); y <= Math.min(row + radius, heatmapSize - 1); y++) {
      for (let x = Math.max(column - radius, 0); x <= Math.min(column + radius, heatmapSize - 1); x++) {
        const weight = sigmoid(neighbourhoods[(point * diameter + y - row + radius) * diameter + x - column + radius]);
        maxWeight = Math.max(maxWeight, weight);
        total += weight;
        sumX += x * weight;
        sumY += y * weight;
      }
    }
    if (maxWeight >= 0.5) rows.set([(sumX / total) * cellSize, (sumY / total) * cellSize], offset);
  }
}

function decodeBody(
  { points: rows, presence, neighbourhoods }: NetworkOutputs,
  region: RotatedRegion,
  inputSize: number,
): DetectedBody | undefined {
  if (presence.data[0] < 0.5) return undefined;
  refineLandmarks(rows.data, neighbourhoods.data, inputSize);
  const points = toImagePoints(region, inputSize, rows.data, MODEL_POINTS);
  const [hips, top] = [points[HIPS], points[ABOVE_HEAD]];
  return {
    points,
    wristVisibility: [BODY_LANDMARKS.leftWrist, BODY_LANDMARKS.rightWrist].map((i) =>
      sigmoid(rows.data[i * VALUES_PER_POINT + VISIBILITY]),
    ),
    shoulderWidth: getDistance(points[BODY_LANDMARKS.leftShoulder], points[BODY_LANDMARKS.rightShoulder]),
    region: { ...hips, sideLength: 2.5 * getDistance(hips, top), angle: getUprightAngle(hips, top) },
  };
}

/** Returns the body in each of `regions`, or undefined for a region without one. */
export async function estimateBodyPoses(
  network: LandmarkNetwork,
  image: YuvImage,
  regions: RotatedRegion[],
): Promise<(DetectedBody | undefined)[]> {
  const outputs = await network.runInference(image, regions);
  return regions.map((region, index) => decodeBody(outputs[index], region, network.sideLength));
}

export const getNeck = ({ points }: DetectedBody): Point2D =>
  interpolatePoints(points[BODY_LANDMARKS.leftShoulder], points[BODY_LANDMARKS.rightShoulder]);

export const isFaceOfBody = (body: DetectedBody, face: FaceDetection): boolean =>
  getDistance(body.points[BODY_LANDMARKS.nose], face) < 0.8 * face.width &&
  body.shoulderWidth > 0.9 * face.width &&
  body.shoulderWidth < 4.5 * face.width;

/**
 * Derives the body region from `face`, assuming an upright person. This avoids MediaPipe's person detector, which is
 * four times slower than the face detector and prefers the largest person.
 */
export async function estimateBodyFromFace(
  network: LandmarkNetwork,
  image: YuvImage,
  face: FaceDetection,
): Promise<DetectedBody | undefined> {
  const initialRegion = { x: face.x, y: face.y + 4.2 * face.width, sideLength: 13.5 * face.width, angle: 0 };
  const [coarse] = await estimateBodyPoses(network, image, [initialRegion]);
  if (!coarse || !isFaceOfBody(coarse, face)) return undefined;
  const [refined] = await estimateBodyPoses(network, image, [coarse.region]);
  return refined && isFaceOfBody(refined, face) ? refined : undefined;
}
