import { z } from 'zod';
import { UserError } from '../../../src-shared/errors';
import { mean } from '../../../src-shared/numbers';
import { segmentWords } from '../../encoders/text/language';
import { createWordIndex } from '../../encoders/text/word-hash';
import { WordPosteriors } from '../../encoders/words/posteriors';
import type { LexiconEntry } from '../../encoders/words/lexicon';
import type { ModelPart } from '../../nn/model-file';
import type { FloatTensor } from '../../nn/tensor';
import { getOrCompute, type ScoreTableCache } from '../evidence/evidence';
import { SentenceWordEvidence, type LexiconLookup } from '../evidence/words';
import { dot, sampleEvenly, getTensorRow } from './vectors';

const signsConfigSchema = z.object({ words: z.array(z.string()) });

/** Signs learned from cues: one prototype direction per word, in the word spotter's embedding space. */
export type SignPrototypeModel = ModelPart<z.infer<typeof signsConfigSchema>>;

const LOGIT_SCALE = 9;
const SIGNED_PROBABILITY = 0.5;
/** Co-occurring words learn the same prototype, so the evidence is weighted down. */
const EVIDENCE_WEIGHT = 0.5;
const BASELINE_SAMPLE_COUNT = 2000;

export function parseSignPrototypeModel(part: ModelPart, modelName: string): SignPrototypeModel {
  const config = signsConfigSchema.safeParse(part.config).data;
  if (config && part.weights.vectors?.shape[0] === config.words.length) return { config, weights: part.weights };
  throw new UserError(`The model ${modelName} is damaged: its learned signs do not match their words.`);
}

export function createPrototypeLexicon({ config }: SignPrototypeModel): LexiconLookup {
  const getSign = createWordIndex(config.words);
  const entries = new Map<string, LexiconEntry>();
  function findTerm(word: string): LexiconEntry | undefined {
    const sign = getSign(word);
    if (sign !== undefined && !entries.has(word))
      entries.set(word, { word, signs: [sign], signedProbability: SIGNED_PROBABILITY });
    return entries.get(word);
  }
  return {
    findEntries: (text) => segmentWords(text).flatMap((word) => findTerm(word) ?? []),
    findEntry: (query) => findTerm(segmentWords(query).join(' ')),
  };
}

export function createPrototypeEvidence(
  model: SignPrototypeModel,
  embeddings: FloatTensor,
  cache: ScoreTableCache,
): SentenceWordEvidence {
  const [steps] = embeddings.shape;
  const { data, shape } = model.weights.vectors;
  const vectors = { data: data.map((value) => value * LOGIT_SCALE), shape };
  const meanProbabilities = getOrCompute(cache, 'learned usually', () => {
    const sampled = sampleEvenly([...Array(steps).keys()], BASELINE_SAMPLE_COUNT).map((step) =>
      getTensorRow(embeddings, step),
    );
    return model.config.words.map((_, sign) => {
      const vector = getTensorRow(vectors, sign);
      return mean(sampled.map((embedding) => Math.exp(dot(embedding, vector) - LOGIT_SCALE)));
    });
  });
  const logNormalizers = new Float32Array(steps).fill(LOGIT_SCALE);
  return new SentenceWordEvidence(
    'learned',
    createPrototypeLexicon(model),
    new WordPosteriors(embeddings, vectors.data, logNormalizers, meanProbabilities),
    cache,
    EVIDENCE_WEIGHT,
  );
}
