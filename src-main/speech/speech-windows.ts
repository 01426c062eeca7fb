import { mean } from '../../src-shared/numbers';
import { WINDOW_FRAME_COUNT } from '../encoders/whisper/audio-format';
import { isVoiced, type AudioFrame } from './voice-activity';

/** Up to `WINDOW_FRAME_COUNT` frames in time order, with long pauses and music removed. */
export type SpeechWindow = AudioFrame[];

/** Unvoiced frames that are retained on each side of speech. */
const PADDING_FRAME_COUNT = 20;
/** A shorter run of voiced frames is a click or a drum beat. */
const MIN_VOICED_FRAME_COUNT = 6;
/** A window ends at the best pause among this many last frames. */
const CUT_SEARCH_FRAME_COUNT = 400;
const CUT_RADIUS = 8;

/** The index at which to end a window of `frames`: where speech is least probable and quietest, and otherwise late. */
function findCutIndex(frames: AudioFrame[]): number {
  const first = WINDOW_FRAME_COUNT - CUT_SEARCH_FRAME_COUNT;
  const levels = frames.slice(first).map(({ level }) => level);
  const meanLevel = mean(levels) || 1;
  const frameCosts = levels.map((level, i) => frames[first + i].speechProbability + level / meanLevel);
  let best = { index: WINDOW_FRAME_COUNT, cost: Infinity };
  for (let i = CUT_RADIUS; i <= CUT_SEARCH_FRAME_COUNT; i++) {
    const cost = mean(frameCosts.slice(i - CUT_RADIUS, i + CUT_RADIUS)) - (0.3 * i) / CUT_SEARCH_FRAME_COUNT;
    if (cost < best.cost) best = { index: first + i, cost };
  }
  return best.index;
}

/** Yields the voiced frames and their padding, in runs. */
async function* selectSpeechFrames(blocks: AsyncIterable<AudioFrame[]>): AsyncGenerator<AudioFrame[]> {
  let pending: AudioFrame[] = [];
  let [voicedRunLength, framesSinceSpeech] = [0, Infinity];
  for await (const block of blocks) {
    const selected: AudioFrame[] = [];
    for (const frame of block) {
      voicedRunLength = isVoiced(frame) ? voicedRunLength + 1 : 0;
      framesSinceSpeech = voicedRunLength >= MIN_VOICED_FRAME_COUNT ? 0 : framesSinceSpeech + 1;
      pending.push(frame);
      if (framesSinceSpeech <= PADDING_FRAME_COUNT) {
        selected.push(...pending);
        pending = [];
      } else if (pending.length >= PADDING_FRAME_COUNT + MIN_VOICED_FRAME_COUNT) pending.shift();
    }
    yield selected;
  }
}

/** Packs the speech in `blocks` into windows, in bounded memory. Frames before `startIndex` are only context. */
export async function* packSpeechWindows(
  blocks: AsyncIterable<AudioFrame[]>,
  startIndex = 0,
): AsyncGenerator<SpeechWindow> {
  const frames: AudioFrame[] = [];
  for await (const selected of selectSpeechFrames(blocks)) {
    // The samples are copied, so that a short run of speech does not keep its whole block in memory.
    for (const frame of selected)
      if (frame.index >= startIndex) frames.push({ ...frame, samples: frame.samples.slice() });
    while (frames.length > WINDOW_FRAME_COUNT + CUT_RADIUS) yield frames.splice(0, findCutIndex(frames));
  }
  if (frames.length > WINDOW_FRAME_COUNT) yield frames.splice(0, findCutIndex(frames));
  if (frames.some(isVoiced)) yield frames;
}
