import { UserError } from '../../../src-shared/errors';
import type { JobControl } from '../../../src-shared/progress';
import { openInferenceSession, type InferenceOptions } from '../../nn/inference';
import type { ModelPart } from '../../nn/model-file';
import type { NetBuilder } from '../../nn/net-builder';
import { affine, DYNAMIC, exp, logSumExp, slice, sub, sum } from '../../nn/ops';
import type { OnnxSession } from '../../nn/session';
import type { NormalizedPoseSequence } from '../normalize-poses';
import { WordPosteriors } from './posteriors';
import { extractPoseFeatures } from './features';
import { getHandPoses } from './hands';
import { SignLexicon } from './lexicon';
import {
  buildSignEmbeddings,
  getReceptiveRadius,
  l2Normalise,
  wordSpotterConfigSchema,
  getClassWeights,
  type WordSpotterConfig,
} from './network';

const CHUNK_STEPS = 512;

/**
 * The input is a chunk with `getReceptiveRadius(config)` context steps at each end. The outputs exclude that context.
 */
function buildSpotterGraph(net: NetBuilder, config: WordSpotterConfig) {
  const radius = getReceptiveRadius(config);
  const embeddings = l2Normalise(slice(buildSignEmbeddings(net, config, DYNAMIC), 0, radius, -radius));
  const vectors = getClassWeights(net, config);
  const logits = affine(embeddings, vectors); // [steps, words + 1]
  const logTotals = logSumExp(logits, -1, { keepDims: true });
  return { embeddings, vectors, logTotals, chanceSums: sum(exp(sub(logits, logTotals)), 0) };
}

/** Recognises ASL signs in continuous signing. */
export class WordSpotter {
  private constructor(
    readonly config: WordSpotterConfig,
    readonly lexicon: SignLexicon,
    private readonly session: OnnxSession,
  ) {}

  static async open(part: ModelPart, { threads }: Pick<InferenceOptions, 'threads'> = {}): Promise<WordSpotter> {
    const { data: config } = wordSpotterConfigSchema.safeParse(part.config);
    if (!config) throw new UserError("The settings of the model's word spotter are damaged.");
    const session = await openInferenceSession((net) => buildSpotterGraph(net, config), part.weights, { threads });
    return new WordSpotter(config, new SignLexicon(config.vocabulary), session);
  }

  async computePosteriors(poses: NormalizedPoseSequence, { signal }: JobControl = {}): Promise<WordPosteriors> {
    const { embeddingWidth, vocabulary } = this.config;
    const contextSteps = getReceptiveRadius(this.config);
    const embeddings = { data: new Float32Array(poses.steps * embeddingWidth), shape: [poses.steps, embeddingWidth] };
    const logNormalizers = new Float32Array(poses.steps);
    const meanProbabilities = new Float32Array(vocabulary.length);
    let classWeights: Float32Array = new Float32Array();
    for (let from = 0; from < poses.steps; from += CHUNK_STEPS) {
      signal?.throwIfAborted();
      const to = Math.min(poses.steps, from + CHUNK_STEPS);
      const outputs = await this.session.run(
        extractPoseFeatures(getHandPoses(poses, from - contextSteps, to + contextSteps)),
      );
      embeddings.data.set(outputs.embeddings.data, from * embeddingWidth);
      logNormalizers.set(outputs.logTotals.data, from);
      meanProbabilities.forEach((_, sign) => (meanProbabilities[sign] += outputs.chanceSums.data[sign] / poses.steps));
      classWeights = outputs.vectors.data;
    }
    return new WordPosteriors(embeddings, classWeights, logNormalizers, meanProbabilities);
  }

  release(): Promise<void> {
    return this.session.release();
  }
}
