import { mean } from '../../../src-shared/numbers';
import type { Span } from '../../../src-shared/span';
import { STEP_MS } from '../../../src-shared/track';
import { segmentWords } from '../../encoders/text/language';
import type { FloatTensor } from '../../nn/tensor';
import type { LabelledCue } from '../boundaries/labels';
import type { SignPrototypeModel } from './model';
import { computeUnitDirection, dot, sampleEvenly, computeMeanVector, getTensorRow } from './vectors';

export interface SignTrainingVideo {
  /** The word spotter's embeddings, which describe the hands in any sign language. */
  embeddings: FloatTensor;
  cues: LabelledCue[];
}

/** A multiple-instance learning bag: a cue's words, and the embeddings sampled from its signing. */
interface Bag {
  video: FloatTensor;
  words: Set<string>;
  instances: Float32Array[];
}

const MIN_CUES = 4;
/** Minimum leave-one-out AUC of a prototype, between cues with and without its word. */
const MIN_AUC = 0.8;
const MAX_CUES = 16;
const MAX_NEGATIVE_CUES = 48;
const SEED_CUES = 3;
const MAX_SIGNS = 2000;
const INSTANCE_STRIDE = 2;

function createBag(embeddings: FloatTensor, text: string, { start, end }: Span): Bag {
  const instances = [];
  for (
    let step = Math.ceil(start / STEP_MS);
    step < Math.min(end / STEP_MS, embeddings.shape[0]);
    step += INSTANCE_STRIDE
  ) {
    instances.push(getTensorRow(embeddings, step));
  }
  return { video: embeddings, words: new Set(segmentWords(text)), instances };
}

function findBestMatch({ instances }: Bag, vector: Float32Array) {
  let best = { instance: instances[0], similarity: -Infinity };
  for (const instance of instances) {
    const similarity = dot(instance, vector);
    if (similarity > best.similarity) best = { instance, similarity };
  }
  return best;
}

/** Finds the embedding direction that occurs in the `positives` and not in the `negatives`. */
function findSignPrototype(positives: Bag[], negatives: Bag[], meanEmbedding: Float32Array) {
  const toPrototype = (instances: Float32Array[]) => computeUnitDirection(computeMeanVector(instances), meanEmbedding);
  const getMeanSimilarity = (bags: Bag[], vector: Float32Array) =>
    mean(bags.map((bag) => findBestMatch(bag, vector).similarity));
  const sampledNegatives = sampleEvenly(negatives, MAX_CUES);
  const seeds = sampleEvenly(positives, SEED_CUES).flatMap((bag) =>
    sampleEvenly(bag.instances, 24).map((instance) => {
      const vector = toPrototype([instance]);
      return {
        vector,
        margin:
          getMeanSimilarity(
            positives.filter((other) => other !== bag),
            vector,
          ) - getMeanSimilarity(sampledNegatives, vector),
      };
    }),
  );
  const seed = seeds.reduce((best, next) => (next.margin > best.margin ? next : best)).vector;
  const matches = positives.map((bag) => findBestMatch(bag, seed).instance);
  const vector = toPrototype(matches);

  // Leave-one-out: each positive is scored with the prototype of the others, against the negatives.
  const negativeScores = negatives.map((bag) => findBestMatch(bag, vector).similarity);
  const ranks = positives.map((bag, i) => {
    const { similarity } = findBestMatch(bag, toPrototype(matches.toSpliced(i, 1)));
    return mean(negativeScores.map((other) => Number(similarity > other)));
  });
  return { vector, auc: mean(ranks) };
}

/**
 * Learns a prototype for each word that recurs in cues with ground truth, in any language. `existing` signs are
 * retained.
 */
export function trainSignPrototypes(
  trainingVideos: SignTrainingVideo[],
  existing?: SignPrototypeModel,
): SignPrototypeModel | undefined {
  const bags = trainingVideos
    .flatMap(({ embeddings, cues }) =>
      cues.flatMap(({ text, truth }) => (truth ? createBag(embeddings, text, truth) : [])),
    )
    .filter(({ instances }) => instances.length > 0);
  if (bags.length === 0) return existing;
  const meanEmbedding = computeMeanVector(
    sampleEvenly(
      bags.flatMap(({ instances }) => instances),
      10_000,
    ),
  );
  const bagsByWord = new Map<string, Bag[]>();
  for (const bag of bags) {
    for (const word of bag.words) {
      if (!bagsByWord.has(word)) bagsByWord.set(word, []);
      bagsByWord.get(word)?.push(bag);
    }
  }

  const signs = new Map(existing?.config.words.map((word, i) => [word, getTensorRow(existing.weights.vectors, i)]));
  for (const [word, positives] of [...bagsByWord].sort(([, a], [, b]) => b.length - a.length).slice(0, MAX_SIGNS)) {
    if (positives.length < MIN_CUES) break;
    // Negatives come from the same videos, or the prototype would identify the signer instead of the sign.
    const videos = new Set(positives.map(({ video }) => video));
    const negatives = bags.filter(({ video, words }) => videos.has(video) && !words.has(word));
    if (negatives.length < MIN_CUES) continue;
    const { vector, auc } = findSignPrototype(
      sampleEvenly(positives, MAX_CUES),
      sampleEvenly(negatives, MAX_NEGATIVE_CUES),
      meanEmbedding,
    );
    if (auc >= MIN_AUC) signs.set(word, vector);
  }
  if (signs.size === 0) return undefined;
  const data = Float32Array.from([...signs.values()].flatMap((vector) => [...vector]));
  return {
    config: { words: [...signs.keys()] },
    weights: { vectors: { data, shape: [signs.size, meanEmbedding.length] } },
  };
}
