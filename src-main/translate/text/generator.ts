import { UserError } from '../../../src-shared/errors';
import { splitIntoBatches } from '../../nn/batch-size';
import { releaseDeviceBuffers } from '../../nn/device-tensor';
import { openBatchedSession, openInferenceSession, type InferenceOptions } from '../../nn/inference';
import type { ModelPart } from '../../nn/model-file';
import { RequestBatcher } from '../../nn/request-batcher';
import type { InputFeeds, OnnxSession } from '../../nn/session';
import { createZeroTensor, type FloatTensor } from '../../nn/tensor';
import { runBeamSearch, type BeamSuccessors, type FinishedBeam } from './beam-search';
import { textModelConfigSchema, type TextModelConfig } from '../../encoders/seq2seq/config';
import { buildEncoderGraph, buildDecoderStepGraph } from '../../encoders/seq2seq/decoding-graphs';
import {
  createBlankMemory,
  createDecoderFeeds,
  createKvCache,
  packMemories,
  type DecoderToken,
  type PackedMemory,
} from './decoder-feeds';
import { lookUpEmbeddings } from './embedding-lookup';
import { createArchitecture } from '../../encoders/seq2seq/network';
import { createTokeniser, type Tokeniser } from '../../encoders/seq2seq/tokeniser';

const GPU_BATCH_SIZE = 8;
/** The input length on which the devices are timed. */
const SAMPLE_STEP_COUNT = 64;

export interface TextHypothesis extends FinishedBeam {
  text: string;
}

export interface GenerationOptions {
  /** Defaults to the model's config. */
  beams?: number;
  maxTokens?: number;
  /** False gives the plain beam search of Hugging Face, for comparison with it. */
  stopLoops?: boolean;
  signal?: AbortSignal;
}

export interface TextGeneratorOptions extends InferenceOptions {
  /** Defaults to 1, so that each text is ready as early as possible. */
  cpuBatchSize?: number;
}

function createSampleFeeds(config: TextModelConfig, embeddings: FloatTensor, batchSize: number): InputFeeds {
  const memory = packMemories(new Array(batchSize).fill(createBlankMemory(config, SAMPLE_STEP_COUNT)));
  const tokens = Array.from({ length: batchSize * config.beams }, (_, row) => ({
    id: config.tokeniser.startId,
    slots: [],
    inputIndex: row % batchSize,
  }));
  return createDecoderFeeds({ memory, cache: createKvCache(config), embeddings }, tokens, 1);
}

/** The text model of a translator: generates text from features [steps, featureDim]. */
export class TextGenerator {
  readonly tokeniser: Tokeniser;

  private constructor(
    readonly config: TextModelConfig,
    private readonly embeddings: FloatTensor,
    private readonly encoder: OnnxSession,
    private readonly decoder: OnnxSession,
    /** The number of inputs that share each decoder step. */
    readonly batchSize: number,
  ) {
    this.tokeniser = createTokeniser(config.tokeniser);
  }

  static async open(
    { config: stored, weights }: ModelPart,
    options: TextGeneratorOptions = {},
  ): Promise<TextGenerator> {
    const { data: config } = textModelConfigSchema.safeParse(stored);
    if (!config) throw new UserError("The model's text part is damaged, or is from a newer version of Signcue.");
    const { network, prompt, inputWidth = network.width } = config;
    const { name } = createArchitecture(network).embeddings;
    const embeddings = weights[name];
    if (`${embeddings?.shape}` !== `${[network.vocabulary, network.width]}`) {
      throw new UserError(
        `The model has no weights named ${name} of the shape [${network.vocabulary},${network.width}].`,
      );
    }
    const { device = 'auto', threads, cpuBatchSize } = options;
    const decoder = await openBatchedSession((net) => buildDecoderStepGraph(net, config), weights, {
      device,
      threads,
      cpuBatchSize,
      gpuBatchSize: GPU_BATCH_SIZE,
      residentInputs: Object.keys(createBlankMemory(config, 0)),
      createSample: (batchSize) => createSampleFeeds(config, embeddings, batchSize),
    });
    const embeddedPrompt = lookUpEmbeddings(embeddings, prompt);
    const encoder = await openInferenceSession((net) => buildEncoderGraph(net, config, embeddedPrompt), weights, {
      device,
      threads,
      sample: { vectors: createZeroTensor([1, SAMPLE_STEP_COUNT, inputWidth]) },
    });
    return new TextGenerator(config, embeddings, encoder, decoder.session, decoder.batchSize);
  }

  /** Returns the distinct hypotheses, best first, or none if `features` is empty. */
  async generateText(features: FloatTensor, options: GenerationOptions = {}): Promise<TextHypothesis[]> {
    return (await this.generateTexts([features], options))[0];
  }

  /** `generateText` for each of `inputs`, of which `batchSize` are decoded together. */
  async generateTexts(inputs: FloatTensor[], options: GenerationOptions = {}): Promise<TextHypothesis[][]> {
    const results: TextHypothesis[][] = inputs.map(() => []);
    const nonEmptyIndices = [...inputs.keys()].filter((index) => inputs[index].shape[0] > 0);
    for (const indices of splitIntoBatches(nonEmptyIndices, this.batchSize)) {
      const memories = [];
      for (const index of indices) memories.push(await this.runEncoder(inputs[index]));
      const memory = packMemories(memories);
      try {
        await this.decoder.uploadTensors(Object.values(memory.tensors));
        const searches = await this.runBeamSearches(memory, options);
        indices.forEach((index, inputIndex) => (results[index] = this.toHypotheses(searches[inputIndex])));
      } finally {
        releaseDeviceBuffers(Object.values(memory.tensors));
      }
    }
    return results;
  }

  async release(): Promise<void> {
    await Promise.all([this.encoder.release(), this.decoder.release()]);
  }

  private toHypotheses(finishedBeams: FinishedBeam[]): TextHypothesis[] {
    const hypotheses = finishedBeams.map((finished) => ({ ...finished, text: this.tokeniser.decode(finished.ids) }));
    return hypotheses.filter(({ text }, index) => hypotheses.findIndex((other) => other.text === text) === index);
  }

  private runEncoder({ data, shape }: FloatTensor): Promise<Record<string, FloatTensor>> {
    const { network, inputWidth = network.width } = this.config;
    if (shape[1] !== inputWidth) {
      throw new UserError(
        `The model's parts do not fit: its text part reads vectors of ${inputWidth}, not ${shape[1]}.`,
      );
    }
    return this.encoder.run({ vectors: { data, shape: [1, ...shape] } });
  }

  /**
   * Runs one search for each input of `memory`. Every unfinished search is in every decoder step, which the shared
   * cache relies on: it reuses the slots that a step does not name.
   */
  private runBeamSearches(memory: PackedMemory, options: GenerationOptions): Promise<FinishedBeam[][]> {
    const { config, embeddings } = this;
    const { beams = config.beams, maxTokens = config.maxTokens, stopLoops = true, signal } = options;
    const { startId, endId } = config.tokeniser;
    const cache = createKvCache(config);
    const inputCount = memory.offsets.length - 1;

    const runStep = async (
      requests: { tokens: DecoderToken[]; count: number }[],
    ): Promise<BeamSuccessors<number[]>[][]> => {
      signal?.throwIfAborted();
      const tokens = requests.flatMap((request) => request.tokens);
      const count = Math.min(requests[0].count, config.network.vocabulary);
      const outputs = await this.decoder.run(createDecoderFeeds({ memory, cache, embeddings }, tokens, count));
      const getRow = ({ data }: FloatTensor, row: number) => data.subarray(row * count, (row + 1) * count);
      const successors = cache
        .appendTokens(
          tokens.map(({ slots }) => slots),
          outputs,
        )
        .map((state, row) => ({ state, ids: getRow(outputs.topIds, row), logProbs: getRow(outputs.topLogProbs, row) }));
      return requests.map((request) => successors.splice(0, request.tokens.length));
    };
    const batcher = new RequestBatcher(runStep, inputCount);
    const searches = Array.from({ length: inputCount }, (_, inputIndex) =>
      runBeamSearch<number[]>({
        beams,
        maxTokens,
        endId,
        stopLoops,
        initialState: [],
        step: (running, count) =>
          batcher.run({
            count,
            tokens: running.map(({ ids, state }) => ({ id: ids.at(-1) ?? startId, slots: state, inputIndex })),
          }),
      }),
    );
    return Promise.all(searches);
  }
}
