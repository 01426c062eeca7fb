import { readFaceFrame, type FaceTracks } from '../../../src-shared/faces';
import type { Span } from '../../../src-shared/span';

/** The runs of consecutive frames in which a face is not blurred. */
export function findUnblurredIntervals(tracks: FaceTracks, durationMs: number): Span[] {
  const intervals: Span[] = [];
  if (tracks.unblurredTrackIds.length === 0) return intervals;
  tracks.times.forEach((start, frameIndex) => {
    if (!readFaceFrame(tracks, frameIndex).faces.some(({ isUnblurredTrack }) => isUnblurredTrack)) return;
    const end = tracks.times[frameIndex + 1] ?? durationMs;
    const previous = intervals.at(-1);
    if (previous?.end === start) previous.end = end;
    else intervals.push({ start, end });
  });
  return intervals;
}
