import type { CoarseSync, CueToAlign } from '../../../src-shared/alignment';
import { isInsertedCue } from '../sentences';

/** Maps the times of subtitles from another cut onto the video: `scale * time + offsetMs`, piecewise. */
export type TimeMap = Omit<CoarseSync, 'source'>;

/** A cue that ends longer than this before the video's first frame is not in the video. */
const MAX_LEAD_MS = 5000;

export const IDENTITY_MAP: TimeMap = { scale: 1, segments: [{ fromMs: 0, offsetMs: 0 }] };

export const isIdentityMap = ({ scale, segments }: TimeMap): boolean =>
  scale === 1 && segments.every(({ offsetMs }) => offsetMs === 0);

/** Replaces each offset from `fromMs` to `toMs` by 0, and adds `shiftMs` to the others. */
export const zeroSmallOffsets = ({ scale, segments }: TimeMap, fromMs: number, toMs: number, shiftMs = 0): TimeMap => ({
  scale,
  segments: segments.map((segment) => ({
    ...segment,
    offsetMs: segment.offsetMs >= fromMs && segment.offsetMs <= toMs ? 0 : segment.offsetMs + shiftMs,
  })),
});

/** Returns the times in the video at which the segments after the first begin. */
export const getBreakTimes = ({ scale, segments }: TimeMap): number[] =>
  segments.slice(1).map(({ fromMs, offsetMs }) => Math.round(scale * fromMs + offsetMs));

/** Maps the priors of `cues`. They keep their order: cues of a scene that the video lacks shrink to the point where it was cut, and count as not signed. */
export function applyTimeMap(cues: CueToAlign[], map: TimeMap): CueToAlign[] {
  if (isIdentityMap(map)) return cues;
  const { scale, segments } = map;
  const breakTimes = getBreakTimes(map);
  return cues.map((cue) => {
    if (isInsertedCue(cue)) return cue;
    const index = Math.max(
      0,
      segments.findLastIndex(({ fromMs }) => fromMs <= cue.prior.start),
    );
    const [start, end] = [cue.prior.start, cue.prior.end].map((timeMs) =>
      Math.round(scale * timeMs + segments[index].offsetMs),
    );
    const limitMs = Math.min(...breakTimes.slice(index));
    if (start < limitMs && end > -MAX_LEAD_MS) return { ...cue, prior: { start, end } };
    const cutMs = start < limitMs ? -MAX_LEAD_MS : limitMs - 1;
    return { ...cue, prior: { start: cutMs, end: cutMs + 1 }, signed: false };
  });
}
