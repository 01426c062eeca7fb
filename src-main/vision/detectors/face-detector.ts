import { clamp, sum } from '../../../src-shared/numbers';
import { ANCHOR_STRIDE, decodeFaceAnchors, groupDetections, type FaceDetection } from './face-anchors';
import type { RunNetwork } from './networks';
import { cropImage, YUV_TO_RGB, type YuvImage } from './yuv-crop';
import { interpolatePoints, getDistance, toImagePoint, getUprightAngle, type Point2D } from './region';
import { getEdgeDistance } from './frame-edges';

export interface RotatedFace extends FaceDetection {
  /** Clockwise, in radians. */
  angle: number;
}

/** A rotated rectangle centered on (x, y), resampled to `columns` by `rows` input pixels, both multiples of 32. */
export interface DetectionTile extends Point2D {
  columns: number;
  rows: number;
  /** Image pixels per input pixel. The network detects faces about 9 to 96 input pixels wide. */
  scale: number;
  angle: number;
}

const MIN_SCORE = 0.18;
const MAX_GAIN = 8;
/** In RGB values from 0 to 1. */
const MIN_CONTRAST = 0.6;
const MIDTONE_RANGE = { min: 0.35, max: 0.65 };
const UPRIGHT_TOLERANCE = 0.35;
/** In face widths. A detection whose centre is further outside the frame is the mirror image of a face inside it. */
const MAX_OVERHANG = 0.35;

/** Stretches the contrast of a dark, washed-out or fading crop in place. */
function stretchContrast(yuv: Uint8Array): void {
  const { black, matrix } = YUV_TO_RGB;
  const planeSize = yuv.length / 3;
  let [min, max] = [1, 0];
  for (let i = 0; i < planeSize && max - min < MIN_CONTRAST; i += 7) {
    const y = yuv[i] - black[0];
    const u = yuv[planeSize + i] - black[1];
    const v = yuv[2 * planeSize + i] - black[2];
    for (const weights of matrix) {
      const value = weights[0] * y + weights[1] * u + weights[2] * v;
      min = Math.min(min, value);
      max = Math.max(max, value);
    }
  }
  if (max - min >= MIN_CONTRAST) return;
  const gain = Math.min(MIN_CONTRAST / (max - min), MAX_GAIN);
  const center = (min + max) / 2;
  const lumaShift = (clamp(center, MIDTONE_RANGE.min, MIDTONE_RANGE.max) - center * gain) / matrix[0][0];
  const clamped = new Uint8ClampedArray(yuv.buffer, yuv.byteOffset, yuv.length);
  black.forEach((level, plane) => {
    const offset = level * (1 - gain) + (plane === 0 ? lumaShift : 0);
    for (let i = plane * planeSize; i < (plane + 1) * planeSize; i++) clamped[i] = yuv[i] * gain + offset;
  });
}

/**
 * Roll in radians. Combines the eye line, reliable for frontal faces, with the mouth-to-eyes line, reliable for
 * profiles.
 */
function estimateRoll(firstEye: Point2D, secondEye: Point2D, mouth: Point2D): number {
  const eyes = interpolatePoints(firstEye, secondEye);
  return getUprightAngle(mouth, {
    x: eyes.x + 2 * (secondEye.y - firstEye.y),
    y: eyes.y - 2 * (secondEye.x - firstEye.x),
  });
}

export const isSameFace = (a: FaceDetection, b: FaceDetection): boolean =>
  getDistance(a, b) < 0.45 * Math.max(a.width, b.width) && Math.abs(Math.log(a.width / b.width)) < 0.7;

/** Merges the detections of neighbouring anchors by their score-weighted mean, which jitters less than the best one. */
function applyWeightedNms(detections: RotatedFace[]): RotatedFace[] {
  return groupDetections(detections, isSameFace).map((group) => {
    const total = sum(group.map(({ score }) => score));
    const getWeightedMean = (key: keyof FaceDetection) => sum(group.map((face) => face[key] * face.score)) / total;
    return { ...group[0], x: getWeightedMean('x'), y: getWeightedMean('y'), width: getWeightedMean('width') };
  });
}

/** MediaPipe's full-range face detector, for tiles of any size. Cost is proportional to the tile's pixel count. */
export class FaceDetector {
  constructor(private readonly runNetwork: RunNetwork) {}

  /** Returns the face candidates of each tile, in image pixels, by descending score. */
  detect(image: YuvImage, tiles: DetectionTile[]): Promise<RotatedFace[][]> {
    return Promise.all(tiles.map((tile) => this.detectInTile(image, tile)));
  }

  private async detectInTile(
    image: YuvImage,
    { x, y, columns, rows, scale, angle }: DetectionTile,
  ): Promise<RotatedFace[]> {
    // A face that an edge crops scores about twice as high beside its mirror image as beside repeated edge pixels.
    const crop = cropImage(image, { x, y, sideLength: columns * scale, angle }, { columns, rows, reflects: true });
    stretchContrast(crop.data);
    const outputs = await this.runNetwork('faceAnySize', crop);

    const detections = decodeFaceAnchors(outputs, columns, MIN_SCORE).map(
      ({ cell, center, eyes, mouth, width, score }) => {
        const [anchorX, anchorY] = [cell.x * ANCHOR_STRIDE - columns / 2, cell.y * ANCHOR_STRIDE - rows / 2];
        const toImage = (offset: Point2D): Point2D =>
          toImagePoint({ x, y, sideLength: scale, angle }, anchorX + offset.x, anchorY + offset.y);
        const roll = estimateRoll(toImage(eyes[0]), toImage(eyes[1]), toImage(mouth));
        return { ...toImage(center), width: width * scale, angle: roll, score };
      },
    );
    return applyWeightedNms(
      detections.filter((face) => face.width > 0 && getEdgeDistance(face, image) > -MAX_OVERHANG * face.width),
    );
  }

  /** Detects in a square input of `sideLength` pixels, aligned so that `face` is upright and `faceSize` pixels wide. */
  detectAround(image: YuvImage, face: RotatedFace, sideLength: number, faceSize: number): Promise<RotatedFace[]> {
    const angle = Math.abs(face.angle) < UPRIGHT_TOLERANCE ? 0 : face.angle;
    return this.detectInTile(image, {
      x: face.x,
      y: face.y,
      columns: sideLength,
      rows: sideLength,
      scale: face.width / faceSize,
      angle,
    });
  }
}
