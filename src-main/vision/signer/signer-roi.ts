import { lowerBound, median } from '../../../src-shared/numbers';
import type { Span } from '../../../src-shared/span';
import { BODY_LANDMARKS, VALUES_PER_FRAME, type LandmarkTrack } from '../../../src-shared/track';
import type { FrameSize } from '../../video/filters';

const MIN_ROI_PIXELS = 16;

/** In shoulder widths. */
export interface SignerFraming {
  side: number;
  aboveNose: number;
}

/** Returns a square, in pixels, around the signer's median position during `span`. It may extend beyond the frame. */
export function computeSignerRoi(
  { times, points }: LandmarkTrack,
  span: Span,
  frameSize: FrameSize,
  framing: SignerFraming,
) {
  const [first, end] = [span.start, span.end].map((time) => lowerBound(times, time));
  const getMedianCoordinate = (point: number, axis: number) => {
    const values = Array.from(
      { length: end - first },
      (_, index) => points[(first + index) * VALUES_PER_FRAME + 2 * point + axis],
    );
    return median(values.filter(Number.isFinite)) * frameSize.height;
  };
  const [left, right, nose] = [
    getMedianCoordinate(BODY_LANDMARKS.leftShoulder, 0),
    getMedianCoordinate(BODY_LANDMARKS.rightShoulder, 0),
    getMedianCoordinate(BODY_LANDMARKS.nose, 1),
  ];
  const shoulderWidth = Math.abs(left - right);
  const side = framing.side * shoulderWidth;
  if (!(side >= MIN_ROI_PIXELS && Number.isFinite(nose))) return undefined;
  return { centerX: (left + right) / 2, top: nose - framing.aboveNose * shoulderWidth, side };
}
