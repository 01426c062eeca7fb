// Decodes the outputs of MediaPipe's full-range face detector, for the signer tracker and the face tracker.
import { sigmoid } from '../../../src-shared/numbers';
import type { FloatTensor } from '../../nn/tensor';
import type { Point2D } from './region';

export interface FaceDetection extends Point2D {
  width: number;
  score: number;
}

/** One anchor's prediction. `width` and the points are in input pixels, and the points are offsets from the anchor. */
export interface FaceAnchor {
  /** The anchor's center, in cells of ANCHOR_STRIDE input pixels from the top left corner. */
  cell: Point2D;
  score: number;
  width: number;
  center: Point2D;
  eyes: [Point2D, Point2D];
  mouth: Point2D;
}

export const ANCHOR_STRIDE = 4;
const VALUES_PER_ANCHOR = 16;

/** Returns the anchors that score at least `minScore`, from `boxes` [anchors, 16] and `logits` [anchors]. */
export function decodeFaceAnchors(
  { boxes, logits }: Record<string, FloatTensor>,
  inputWidth: number,
  minScore: number,
): FaceAnchor[] {
  const [columnCount, minLogit] = [inputWidth / ANCHOR_STRIDE, Math.log(minScore / (1 - minScore))];
  const anchors: FaceAnchor[] = [];
  for (let index = 0; index < logits.data.length; index++) {
    if (logits.data[index] < minLogit) continue;
    const values = boxes.data.subarray(index * VALUES_PER_ANCHOR);
    const getPoint = (offset: number): Point2D => ({ x: values[offset], y: values[offset + 1] });
    anchors.push({
      cell: { x: (index % columnCount) + 0.5, y: Math.floor(index / columnCount) + 0.5 },
      score: sigmoid(logits.data[index]),
      width: values[2],
      center: getPoint(0),
      eyes: [getPoint(4), getPoint(6)],
      mouth: getPoint(10),
    });
  }
  return anchors;
}

/** Greedy non-maximum suppression. Each group holds its best detection first, then those that it suppresses. */
export function groupDetections<Detection extends FaceDetection>(
  detections: Detection[],
  isDuplicate: (best: Detection, other: Detection) => boolean,
): Detection[][] {
  const groups: Detection[][] = [];
  for (const detection of detections.toSorted((a, b) => b.score - a.score)) {
    const group = groups.find(([best]) => isDuplicate(best, detection));
    if (group) group.push(detection);
    else groups.push([detection]);
  }
  return groups;
}
