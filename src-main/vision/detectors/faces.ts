import { ANCHOR_STRIDE, decodeFaceAnchors, groupDetections, type FaceDetection } from './face-anchors';
import type { LandmarkNetwork } from './networks';
import type { YuvImage } from './yuv-crop';
import { getDistance, toImagePoint, type RotatedRegion } from './region';

const MIN_SCORE = 0.5;
const TILE_OVERLAP = 0.25;

/** Overlapping squares that cover the image, each `fraction` of its shorter side. */
export function tileImage({ width, height }: YuvImage, fraction: number): RotatedRegion[] {
  const sideLength = Math.min(Math.min(width, height) * fraction, Math.max(width, height));
  const getCenters = (length: number) => {
    const count = 1 + Math.max(0, Math.ceil((length - sideLength) / (sideLength * (1 - TILE_OVERLAP))));
    return Array.from({ length: count }, (_, i) =>
      count === 1 ? length / 2 : sideLength / 2 + (i * (length - sideLength)) / (count - 1),
    );
  };
  return getCenters(height).flatMap((y) => getCenters(width).map((x) => ({ x, y, sideLength, angle: 0 })));
}

/** Detects faces in all `regions`, suppresses duplicates, and sorts by descending score. */
export async function detectFaces(
  network: LandmarkNetwork,
  image: YuvImage,
  regions: RotatedRegion[],
): Promise<FaceDetection[]> {
  const { sideLength: inputSize } = network;
  const toRegionCoordinate = (cell: number, offset: number): number =>
    cell / (inputSize / ANCHOR_STRIDE) + offset / inputSize - 0.5;
  const detections = (await network.runInference(image, regions)).flatMap((outputs, index) =>
    decodeFaceAnchors(outputs, inputSize, MIN_SCORE).map(({ cell, center, width, score }) => ({
      ...toImagePoint(regions[index], toRegionCoordinate(cell.x, center.x), toRegionCoordinate(cell.y, center.y)),
      width: (width / inputSize) * regions[index].sideLength,
      score,
    })),
  );
  return groupDetections(detections, (best, other) => getDistance(best, other) <= 0.7 * best.width).map(
    ([best]) => best,
  );
}
