import { mean, median } from '../../src-shared/numbers';
import { isVoiced, type AudioFrame } from './voice-activity';

const MAX_JINGLE_FRAME_COUNT = 100;
/** The span on each side of a jingle that has no other voice. */
const CONTEXT_FRAME_COUNT = 200;
/** Of the background's level to the voice's. Speech that is meant to be followed is mixed well above its background. */
const MIN_BACKGROUND_RATIO = 0.3;
/** A click or a drum beat in the context is no voice. */
const MAX_CONTEXT_VOICED_COUNT = 10;

/** `frames[start]` begins a voiced run. Returns the end of the jingle that it begins, if it does. */
function findJingleEnd(frames: AudioFrame[], start: number): number | undefined {
  const end = start + frames.slice(start, start + MAX_JINGLE_FRAME_COUNT).findLastIndex(isVoiced) + 1;
  const sides = [
    frames.slice(Math.max(0, start - CONTEXT_FRAME_COUNT), start),
    frames.slice(end, end + CONTEXT_FRAME_COUNT),
  ];
  const voiceLevel = mean(frames.slice(start, end).map(({ level }) => level));
  const isLoudBackground = (side: AudioFrame[]): boolean =>
    side.length === CONTEXT_FRAME_COUNT &&
    side.filter(isVoiced).length <= MAX_CONTEXT_VOICED_COUNT &&
    median(side.map(({ level }) => level)) >= MIN_BACKGROUND_RATIO * voiceLevel;
  return sides.every(isLoudBackground) ? end : undefined;
}

/**
 * Marks as unvoiced a voice of at most 2 s that is alone in music about as loud as it is, such as a title called out in
 * a theme tune. It stops at the first speech: later, such a voice may be the answer in a quiz. It reads one block ahead,
 * so a block must be longer than 6 s.
 */
export async function* suppressOpeningJingles(blocks: AsyncIterable<AudioFrame[]>): AsyncGenerator<AudioFrame[]> {
  let [previous, current]: AudioFrame[][] = [[], []];
  let isOpening = true;
  for await (const next of blocks) {
    if (isOpening) suppressInBlock(previous, current, next);
    isOpening &&= current.filter(isVoiced).length <= MAX_CONTEXT_VOICED_COUNT;
    yield current;
    [previous, current] = [current, next];
  }
  if (isOpening) suppressInBlock(previous, current, []);
  yield current;
}

function suppressInBlock(previous: AudioFrame[], current: AudioFrame[], next: AudioFrame[]): void {
  const frames = [...previous, ...current, ...next];
  for (let start = Math.max(previous.length, 1); start < previous.length + current.length; start++) {
    if (!isVoiced(frames[start]) || isVoiced(frames[start - 1])) continue;
    for (const frame of frames.slice(start, findJingleEnd(frames, start) ?? start)) frame.speechProbability = 0;
  }
}
