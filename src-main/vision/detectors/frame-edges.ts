import { clamp } from '../../../src-shared/numbers';
import type { Point2D } from './region';
import type { FrameSize } from '../../video/filters';

/** The distance from `point` to the nearest edge of the frame. It is negative outside the frame. */
export const getEdgeDistance = ({ x, y }: Point2D, { width, height }: FrameSize): number =>
  Math.min(x, y, width - x, height - y);

export const isCroppedByEdge = (face: Point2D & { width: number }, frame: FrameSize): boolean =>
  getEdgeDistance(face, frame) < face.width / 2;

/** The point nearest to `point` around which a square of `sideLength` lies inside the frame. */
export const getInsetCenter = ({ x, y }: Point2D, sideLength: number, { width, height }: FrameSize): Point2D => ({
  x: clamp(x, sideLength / 2, width - sideLength / 2),
  y: clamp(y, sideLength / 2, height - sideLength / 2),
});
