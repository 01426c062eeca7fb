import { ByteLevelDecoder } from '@huggingface/tokenizers';
import { UNSPACED_CHARACTER, type TimedWord } from '../../src-shared/speech';
import { AUDIO_FRAME_MS } from '../encoders/whisper/audio-format';
import type { SpeechWindow } from './speech-windows';
import { isVoiced } from './voice-activity';
import { findTokenStartFrames } from './token-times';
import type { DecodedToken } from './whisper-decoder';

const UNSPACED_START = new RegExp(`^(?!\\p{M})${UNSPACED_CHARACTER}`, 'u');
const ALPHANUMERIC = /[\p{L}\p{M}\p{N}]/u;
const REPLACEMENT_CHARACTER = '\ufffd';
/** Tokens may end inside a character. After this many in a row, the bytes are taken as invalid. */
const MAX_PARTIAL_TOKEN_COUNT = 16;

const byteDecoder = new ByteLevelDecoder({ type: 'ByteLevel' });

interface TokenRange {
  text: string;
  /** The tokens [first, end) leave out the punctuation, to which the attention gives the pauses. */
  first: number;
  end: number;
}

function groupTokens(pieces: string[]): TokenRange[] {
  const words: TokenRange[] = [];
  let hasLetters = false;
  for (let first = 0, end = 1; end <= pieces.length; end++) {
    const decoded = byteDecoder.decode(pieces.slice(first, end));
    if (decoded.endsWith(REPLACEMENT_CHARACTER) && end < pieces.length && end - first < MAX_PARTIAL_TOKEN_COUNT)
      continue;
    const text = decoded.replaceAll(REPLACEMENT_CHARACTER, '');
    // French puts a space before "?" and "!".
    const isBoundary = /^\s(?![?!:;»])/.test(text) || UNSPACED_START.test(text);
    if (words.length === 0 || (hasLetters && isBoundary)) {
      words.push({ text: '', first, end });
      hasLetters = false;
    }
    const word = words[words.length - 1];
    word.text += text;
    if (ALPHANUMERIC.test(text)) {
      if (!hasLetters) word.first = first;
      [word.end, hasLetters] = [end, true];
    }
    first = end;
  }
  return hasLetters ? words : words.slice(0, -1);
}

/** The longest run of adjacent voiced frames in `frames`, so that no word spans a pause or removed audio. */
function findVoicedRun(frames: SpeechWindow): { first: number; count: number } {
  let [best, count] = [{ first: frames[0].index, count: 0 }, 0];
  frames.forEach((frame, i) => {
    count = !isVoiced(frame) ? 0 : frames[i - 1]?.index === frame.index - 1 ? count + 1 : 1;
    if (count > best.count) best = { first: frame.index + 1 - count, count };
  });
  return best;
}

/** Joins `tokens` into words, timed on the video's clock. `textTokens` is the vocabulary. */
export function createTimedWords(tokens: DecodedToken[], window: SpeechWindow, textTokens: string[]): TimedWord[] {
  const ranges = groupTokens(tokens.flatMap(({ id }) => textTokens[id] ?? []));
  if (ranges.length === 0) return [];
  const starts = [...findTokenStartFrames(tokens, window.length), window.length];
  let previousEnd = 0;
  return ranges.map(({ text, first, end }) => {
    const run = findVoicedRun(window.slice(starts[first], Math.max(starts[end], starts[first] + 1)));
    const start = Math.max(run.first * AUDIO_FRAME_MS, previousEnd);
    previousEnd = Math.max((run.first + run.count) * AUDIO_FRAME_MS, start);
    return { text, start, end: previousEnd };
  });
}
