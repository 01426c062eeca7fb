import { clamp } from '../../src-shared/numbers';
import { splitIntoBatches } from '../nn/batch-size';
import { describeProvider } from '../nn/devices';
import { openBatchedSession, type BatchedSession, type InferenceOptions } from '../nn/inference';
import type { ModelPart } from '../nn/model-file';
import type { InputFeeds } from '../nn/session';
import { createZeroTensor } from '../nn/tensor';
import { findRepetitionCutoff } from '../nn/repetition';
import { SAMPLES_PER_FRAME, WINDOW_SAMPLE_COUNT } from '../encoders/whisper/audio-format';
import type { SpeechWindow } from './speech-windows';
import { HEAD_DIM, MAX_TOKEN_COUNT, type WhisperConfig } from '../encoders/whisper/config';
import { createBlankAudioState, DecoderState, getAudioStateBytes, MASKED_SCORE } from './decoder-state';
import { defineDecoderStep, defineEncoder } from '../encoders/whisper/network';

/** A batch shares each read of the decoder's weights, at the cost of this much memory. */
const DECODER_BATCH_LIMITS = { cpu: { byteCount: 256e6, windowCount: 8 }, gpu: { byteCount: 1e9, windowCount: 16 } };
/** The attention heads of all windows in an encoder batch on a GPU. Each head's scores take 9 MB. */
const GPU_ENCODER_HEAD_COUNT = 32;
/** The start, language, task and no-timestamps tokens. */
const PROMPT_LENGTH = 4;

export interface DecodedToken {
  id: number;
  probability: number;
  /** [alignmentHeads, 1500]: the cross-attention at the step that predicted this token. */
  attention: Float32Array;
}

export interface DecodedWindow {
  language: string;
  noSpeechProbability: number;
  /** The last is the end token, unless decoding was stopped in a loop or at `MAX_TOKEN_COUNT`. */
  tokens: DecodedToken[];
}

export interface DecodeOptions {
  task: 'transcribe' | 'translate';
  /** Gives each window's language code, from each window's probabilities by language code. */
  selectLanguages: (probabilities: Record<string, number>[]) => string[];
  signal?: AbortSignal;
  onEncoded?: (window: SpeechWindow) => void;
}

function argmax(values: Float32Array): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

function createEncoderFeeds(windows: SpeechWindow[]): InputFeeds {
  const samples = createZeroTensor([windows.length, 1, WINDOW_SAMPLE_COUNT]);
  for (const [row, window] of windows.entries()) {
    window.forEach((frame, index) =>
      samples.data.set(frame.samples, row * WINDOW_SAMPLE_COUNT + index * SAMPLES_PER_FRAME),
    );
  }
  return { samples };
}

function openDecoderSession(
  { config, weights }: ModelPart<WhisperConfig>,
  options: InferenceOptions,
): Promise<BatchedSession> {
  const [cpuBatchSize, gpuBatchSize] = [DECODER_BATCH_LIMITS.cpu, DECODER_BATCH_LIMITS.gpu].map(
    ({ byteCount, windowCount }) => clamp(Math.floor(byteCount / getAudioStateBytes(config)), 1, windowCount),
  );
  return openBatchedSession((net) => defineDecoderStep(net, config), weights, {
    ...options,
    cpuBatchSize,
    gpuBatchSize,
    residentInputs: Object.keys(createBlankAudioState(config, 0)),
    createSample(batchSize) {
      const state = new DecoderState(config, batchSize);
      state.addRows(createBlankAudioState(config, batchSize));
      const tokens = new Array<number>(batchSize).fill(config.specialIds.start);
      return { ...state.createFeeds(tokens), logitBias: createZeroTensor([config.vocabularySize]) };
    },
  });
}

/** Batched greedy decoding. The encoder and the decoder each run on their fastest device. */
export class WhisperDecoder {
  readonly maxBatchSize: number;
  private readonly state: DecoderState;
  private readonly textBias: Float32Array;

  private constructor(
    readonly config: WhisperConfig,
    private readonly encoder: BatchedSession,
    private readonly decoder: BatchedSession,
  ) {
    this.maxBatchSize = decoder.batchSize;
    this.state = new DecoderState(config, this.maxBatchSize);
    this.textBias = new Float32Array(config.vocabularySize).fill(MASKED_SCORE, config.specialIds.end + 1);
    for (const id of config.suppressedIds) this.textBias[id] = MASKED_SCORE;
  }

  static async open(
    whisper: ModelPart<WhisperConfig>,
    { device, threads }: InferenceOptions = {},
  ): Promise<WhisperDecoder> {
    const { config, weights } = whisper;
    const encoder = await openBatchedSession((net) => defineEncoder(net, config), weights, {
      device,
      threads,
      gpuBatchSize: clamp(Math.floor((GPU_ENCODER_HEAD_COUNT * HEAD_DIM) / config.hiddenSize), 1, 8),
      createSample: (batchSize) => createEncoderFeeds(new Array(batchSize).fill([])),
    });
    return new WhisperDecoder(config, encoder, await openDecoderSession(whisper, { device, threads }));
  }

  /** Names the devices of the encoder and the decoder. */
  get device(): string {
    return [...new Set([this.encoder, this.decoder].map(({ session }) => describeProvider(session.provider)))].join(
      ' and ',
    );
  }

  /** Decodes at most `maxBatchSize` windows. */
  async decodeWindows(
    windows: SpeechWindow[],
    { task, selectLanguages, signal, onEncoded }: DecodeOptions,
  ): Promise<DecodedWindow[]> {
    const { specialIds, languageIds, vocabularySize } = this.config;
    this.state.reset();
    for (const batch of splitIntoBatches(windows, this.encoder.batchSize)) {
      signal?.throwIfAborted();
      this.state.addRows(await this.encoder.session.run(createEncoderFeeds(batch)));
      for (const window of batch) onEncoded?.(window);
    }
    await this.decoder.session.uploadTensors(this.state.audioTensors);

    const first = await this.runStep(
      windows.map(() => specialIds.start),
      new Float32Array(vocabularySize),
    );
    const languages = selectLanguages(
      first.map(({ probabilities }) =>
        Object.fromEntries(Object.entries(languageIds).map(([code, id]) => [code, probabilities[id]])),
      ),
    );
    await this.runStep(languages.map((code) => languageIds[code]));
    await this.runStep(windows.map(() => specialIds[task]));
    const decoded = first.map(({ probabilities }, row) => ({
      language: languages[row],
      noSpeechProbability: probabilities[specialIds.noSpeech],
      tokens: [],
    }));
    await this.generateTokens(decoded, signal);
    return decoded;
  }

  async release(): Promise<void> {
    this.state.reset();
    await Promise.all([this.encoder.session.release(), this.decoder.session.release()]);
  }

  private async generateTokens(windows: DecodedWindow[], signal?: AbortSignal): Promise<void> {
    const { end, noTimestamps } = this.config.specialIds;
    /** By row. A finished row that is still in the batch is undefined. */
    const active: (DecodedToken[] | undefined)[] = windows.map(({ tokens }) => tokens);
    for (let position = PROMPT_LENGTH; position <= MAX_TOKEN_COUNT && active.some(Boolean); position++) {
      signal?.throwIfAborted();
      const rows = await this.runStep(active.map((tokens) => tokens?.at(-1)?.id ?? noTimestamps));
      for (let row = active.length - 1; row >= 0; row--) {
        const [tokens, { probabilities, attention }] = [active[row], rows[row]];
        if (!tokens) continue;
        const id = argmax(probabilities);
        tokens.push({ id, probability: probabilities[id], attention });
        const cutoff = findRepetitionCutoff(tokens.map((token) => token.id));
        if (id !== end && cutoff === undefined) continue;
        tokens.length = cutoff ?? tokens.length;
        active[row] = undefined;
        // On a GPU, a finished row costs less than a new upload of the other rows.
        if (this.decoder.session.hasResidentTensors) continue;
        this.state.removeRow(row);
        active[row] = active[active.length - 1];
        active.pop();
      }
    }
  }

  private async runStep(
    tokens: number[],
    logitBias = this.textBias,
  ): Promise<{ probabilities: Float32Array; attention: Float32Array }[]> {
    const feeds = { ...this.state.createFeeds(tokens), logitBias: { data: logitBias, shape: [logitBias.length] } };
    const outputs = await this.decoder.session.run(feeds);
    this.state.advancePosition(outputs);
    const getRow = (name: string, row: number): Float32Array => {
      const rowLength = outputs[name].data.length / tokens.length;
      return outputs[name].data.subarray(row * rowLength, (row + 1) * rowLength);
    };
    return tokens.map((_, row) => ({
      probabilities: getRow('probabilities', row),
      attention: getRow('attention', row),
    }));
  }
}
