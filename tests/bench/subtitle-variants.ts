// Subtitles that do not fit their video, each made from an episode's `{ start, end, text }` cues and their true times.
import { shiftSpan } from '../../src-shared/span';

const shiftFrom = (cues, firstIndex, shiftMs) =>
  cues.map((cue, i) => (i < firstIndex ? cue : { ...cue, ...shiftSpan(cue, shiftMs) }));

const scaleTimes = (cues, scale) =>
  cues.map(({ start, end, text }) => ({ start: Math.round(start * scale), end: Math.round(end * scale), text }));

/** Each returns cues in the order of the input. */
export const RETIMED_VARIANTS = {
  plain: (cues) => cues,
  '10 s late': (cues) => shiftFrom(cues, 0, 10_000),
  '15 s late': (cues) => shiftFrom(cues, 0, 15_000),
  '9 minutes late': (cues) => shiftFrom(cues, 0, 540_000),
  '30 s break': (cues) => shiftFrom(cues, Math.ceil(cues.length / 2), 30_000),
  'times × 23.976/25': (cues) => scaleTimes(cues, 23.976 / 25),
  'times × 25/23.976': (cues) => scaleTimes(cues, 25 / 23.976),
};

/**
 * Adds a cue that is never signed after every second cue, so that they are a third of all. It takes the pause after
 * that cue and the last quarter of its time. `signed` has the indexes of the other cues.
 */
export function addUnsignedCues(cues, texts) {
  const result = [];
  const signed = [];
  cues.forEach((cue, i) => {
    const cutMs = i % 2 === 1 ? Math.round(cue.end - (cue.end - cue.start) / 4) : cue.end;
    signed.push(result.push({ ...cue, end: cutMs }) - 1);
    if (i % 2 === 1)
      result.push({ start: cutMs, end: Math.max(cue.end, cues[i + 1]?.start ?? 0), text: texts[i % texts.length] });
  });
  return { cues: result, signed };
}
