import { readFaceFrame, type ReviewInterval, type FaceTracks } from '../../../src-shared/faces';
import { getSpanDuration, type Span } from '../../../src-shared/span';
import { FACE_SCORE_THRESHOLDS } from './face-tracker';
import { findLostTrackEnds } from './track-ends';

const MIN_TRACK_MS = 300;
/** Occlusion by a passing hand is shorter than this. */
const MIN_LOST_MS = 400;
const MAX_MERGE_GAP_MS = 500;

interface TrackSummary extends Span {
  bestScore: number;
  /** The current interval without a detection. */
  lost?: ReviewInterval;
}

/** Returns the maximum number of faces blurred in one frame, and the low-confidence intervals in time order. */
export function findReviewIntervals(
  tracks: FaceTracks,
  durationMs: number,
): { faces: number; reviewIntervals: ReviewInterval[] } {
  const summaries = new Map<number, TrackSummary>();
  const lostIntervals: ReviewInterval[] = [];
  let maxFaceCount = 0;
  tracks.times.forEach((start, frame) => {
    const end = tracks.times[frame + 1] ?? durationMs;
    const { faces } = readFaceFrame(tracks, frame);
    maxFaceCount = Math.max(
      maxFaceCount,
      faces.filter(({ score, isUnblurredTrack }) => !isUnblurredTrack && score >= FACE_SCORE_THRESHOLDS.detected)
        .length,
    );
    for (const { track, score, isUnblurredTrack } of faces) {
      const summary = summaries.get(track) ?? { start, end, bestScore: 0 };
      summaries.set(track, Object.assign(summary, { end, bestScore: Math.max(summary.bestScore, score) }));
      if (isUnblurredTrack || score >= FACE_SCORE_THRESHOLDS.detected) summary.lost = undefined;
      else if (summary.lost) summary.lost.end = end;
      else lostIntervals.push((summary.lost = { start, end, reason: 'lost' }));
    }
  });
  const intervals = lostIntervals.filter((interval) => getSpanDuration(interval) >= MIN_LOST_MS);
  for (const { start, end, bestScore } of summaries.values()) {
    if (bestScore < FACE_SCORE_THRESHOLDS.confirmed) intervals.push({ start, end, reason: 'faint' });
    else if (end - start < MIN_TRACK_MS) intervals.push({ start, end, reason: 'brief' });
  }
  for (const span of findLostTrackEnds(tracks, durationMs)) intervals.push({ ...span, reason: 'ended' });
  return { faces: maxFaceCount, reviewIntervals: mergeNearbyIntervals(intervals) };
}

function mergeNearbyIntervals(intervals: ReviewInterval[]): ReviewInterval[] {
  const merged: ReviewInterval[] = [];
  const lastByReason: Partial<Record<ReviewInterval['reason'], ReviewInterval>> = {};
  for (const interval of intervals.sort((a, b) => a.start - b.start)) {
    const previous = lastByReason[interval.reason];
    if (previous && interval.start - previous.end <= MAX_MERGE_GAP_MS)
      previous.end = Math.max(previous.end, interval.end);
    else merged.push((lastByReason[interval.reason] = interval));
  }
  return merged;
}
