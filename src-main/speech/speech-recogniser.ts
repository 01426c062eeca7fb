import { z } from 'zod';
import { mean } from '../../src-shared/numbers';
import { timedWordSchema, type TimedWord } from '../../src-shared/speech';
import type { SpeechModel } from '../encoders/whisper/checkpoint';
import type { InferenceOptions } from '../nn/inference';
import { OnnxSession } from '../nn/session';
import { AUDIO_FRAME_MS, SAMPLE_RATE } from '../encoders/whisper/audio-format';
import { suppressOpeningJingles } from './jingles';
import { detectLanguages, type LanguageScores } from './language-detector';
import { packSpeechWindows, type SpeechWindow } from './speech-windows';
import {
  detectVoiceActivity,
  isVoiced,
  VAD_BLOCK_FRAME_COUNT,
  VAD_BLOCK_SAMPLE_COUNT,
  type AudioFrame,
} from './voice-activity';
import { findAttentionPeak } from './token-times';
import { WhisperDecoder, type DecodedWindow, type DecodeOptions } from './whisper-decoder';
import { createTimedWords } from './timed-words';

/** Whisper's own thresholds for text that was invented over audio without speech. */
const NO_SPEECH = { minProbability: 0.6, maxMeanLogProbability: -1 };
/** Whisper may stop early or loop. Speech of this length after its last word is decoded again, by itself. */
const MIN_REMAINDER_FRAME_COUNT = 150;
const MAX_RETRY_COUNT = 3;
/** From the last token's attention peak to the end of its word. */
const WORD_TAIL_FRAME_COUNT = 15;
/** The blocks before a resumed position that its voice activity depends on. */
const CONTEXT_BLOCK_COUNT = 1;

/** Progress follows the windows, or where speech is sparse the audio that was read this long before. */
const MAX_PROGRESS_LAG_MS = 240_000;

/** The words of one batch of windows, with the state from which recognition can resume after it. */
export const recognitionChunkSchema = z.object({
  words: z.array(timedWordSchema),
  endMs: z.int(),
  languageTotals: z.record(z.string(), z.number()),
});

export type RecognitionChunk = z.infer<typeof recognitionChunkSchema>;

export interface RecognitionRequest {
  /** Mono audio from the video's first frame, in blocks of `blockLength` samples, of which the last may be shorter. */
  readAudio: (sampleRate: number, blockLength: number) => AsyncIterable<Float32Array>;
  task: DecodeOptions['task'];
  /** A key of the model's `languageIds`. */
  language?: string;
  resumeAfter?: RecognitionChunk;
  signal?: AbortSignal;
  /** Takes the time up to which the audio has been processed. */
  onPosition?: (positionMs: number) => void;
}

async function* readFrames(
  voiceDetector: OnnxSession,
  request: RecognitionRequest,
  startIndex: number,
): AsyncGenerator<AudioFrame[]> {
  let index = 0;
  for await (const block of request.readAudio(SAMPLE_RATE, VAD_BLOCK_SAMPLE_COUNT)) {
    request.signal?.throwIfAborted();
    if (index + (1 + CONTEXT_BLOCK_COUNT) * VAD_BLOCK_FRAME_COUNT > startIndex) {
      yield await detectVoiceActivity(voiceDetector, block, index);
    }
    index += VAD_BLOCK_FRAME_COUNT;
    request.onPosition?.(index * AUDIO_FRAME_MS - MAX_PROGRESS_LAG_MS);
  }
}

const isHallucination = ({ noSpeechProbability, tokens }: DecodedWindow): boolean =>
  noSpeechProbability > NO_SPEECH.minProbability &&
  mean(tokens.map(({ probability }) => Math.log(probability))) < NO_SPEECH.maxMeanLogProbability;

/** The number of frames of `window` that its text covers. */
function countCoveredFrames({ tokens }: DecodedWindow, window: SpeechWindow, endId: number): number {
  const peaks = tokens
    .filter(({ id }) => id !== endId)
    .slice(-4)
    .map((token) => findAttentionPeak(token, window.length));
  const coveredCount = Math.max(0, ...peaks) + WORD_TAIL_FRAME_COUNT;
  return window.slice(coveredCount).filter(isVoiced).length < MIN_REMAINDER_FRAME_COUNT ? window.length : coveredCount;
}

async function recogniseWindows(
  whisper: WhisperDecoder,
  windows: SpeechWindow[],
  options: DecodeOptions,
  retryCount = MAX_RETRY_COUNT,
): Promise<TimedWord[]> {
  const { textTokens, specialIds } = whisper.config;
  const words: TimedWord[] = [];
  for (const [index, decoded] of (await whisper.decodeWindows(windows, options)).entries()) {
    if (isHallucination(decoded)) continue;
    const window = windows[index];
    const coveredCount = countCoveredFrames(decoded, window, specialIds.end);
    words.push(...createTimedWords(decoded.tokens, window.slice(0, coveredCount), textTokens));
    if (coveredCount === window.length || retryCount === 0) continue;
    const sameLanguage = { ...options, selectLanguages: () => [decoded.language], onEncoded: undefined };
    words.push(...(await recogniseWindows(whisper, [window.slice(coveredCount)], sameLanguage, retryCount - 1)));
  }
  return words;
}

const getEndMs = (window: SpeechWindow): number => (window[window.length - 1].index + 1) * AUDIO_FRAME_MS;

/** Streams audio through voice activity detection and Whisper. Memory does not grow with the audio's length. */
export class SpeechRecogniser {
  private constructor(
    private readonly whisper: WhisperDecoder,
    private readonly voiceDetector: OnnxSession,
  ) {}

  /** The voice detector is a small recurrent network, and always runs on the CPU. */
  static async open(
    { whisper, voiceDetector }: SpeechModel,
    options: InferenceOptions = {},
  ): Promise<SpeechRecogniser> {
    return new SpeechRecogniser(await WhisperDecoder.open(whisper, options), await OnnxSession.open(voiceDetector));
  }

  get device(): string {
    return this.whisper.device;
  }

  async *recogniseAudio(request: RecognitionRequest): AsyncGenerator<RecognitionChunk> {
    const { task, language, resumeAfter, signal } = request;
    let positionMs = resumeAfter?.endMs ?? 0;
    const onPosition = (reachedMs: number): void => {
      if (reachedMs > positionMs) request.onPosition?.((positionMs = reachedMs));
    };
    const languageTotals: LanguageScores = { ...resumeAfter?.languageTotals };
    const onEncoded = (window: SpeechWindow): void => onPosition(getEndMs(window));
    const recogniseBatch = async (windows: SpeechWindow[]): Promise<RecognitionChunk> => {
      const selectLanguages = (detected: LanguageScores[]): string[] => {
        const observations = windows.map((window, index) => ({
          probabilities: language ? { [language]: 1 } : detected[index],
          durationMs: window.length * AUDIO_FRAME_MS,
        }));
        return detectLanguages(observations, languageTotals);
      };
      const words = await recogniseWindows(this.whisper, windows, { task, selectLanguages, signal, onEncoded });
      return { words, endMs: getEndMs(windows[windows.length - 1]), languageTotals: { ...languageTotals } };
    };

    const startIndex = (resumeAfter?.endMs ?? 0) / AUDIO_FRAME_MS;
    const frames = readFrames(this.voiceDetector, { ...request, onPosition }, startIndex);
    const blocks = resumeAfter ? frames : suppressOpeningJingles(frames);
    const batch: SpeechWindow[] = [];
    for await (const window of packSpeechWindows(blocks, startIndex)) {
      if (batch.push(window) === this.whisper.maxBatchSize) yield await recogniseBatch(batch.splice(0));
    }
    if (batch.length > 0) yield await recogniseBatch(batch);
  }

  async release(): Promise<void> {
    await Promise.all([this.whisper.release(), this.voiceDetector.release()]);
  }
}
