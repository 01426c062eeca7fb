import type { SpottedWord } from '../../../src-shared/alignment';
import { STEP_MS } from '../../../src-shared/track';
import type { FloatTensor } from '../../nn/tensor';
import type { LexiconEntry } from './lexicon';

/** Non-maximum suppression radius: closer peaks are one sign. */
const NMS_RADIUS_STEPS = 8;
/** A detection extends while its probability exceeds this fraction of its peak. */
const EDGE_THRESHOLD_RATIO = 0.25;
const MIN_SCORE = 0.002;
/** Minimum ratio of a peak to the word's mean probability. */
const MIN_LIFT = 2;
const BLOCK_STEPS = 64;
const PAGE_BLOCKS = 4096;
/** 64 MB, enough for more than two hours of cues. */
const MAX_BLOCKS = 64 * PAGE_BLOCKS;

/** The word spotter's output for one video. Per-word probabilities are computed lazily, in cached blocks of steps. */
export class WordPosteriors {
  /** Blocks are packed into pages, because one array per block causes heavy garbage collection. */
  private readonly pages: Float32Array[] = [];
  private readonly blockIndices = new Map<number, number>();

  constructor(
    /** [steps, embeddingDim], L2-normalised rows. */
    readonly embeddings: FloatTensor,
    /** [signs, embeddingDim] */
    readonly vectors: Float32Array,
    /** [steps]: log-sum-exp of the logits. */
    readonly logTotals: Float32Array,
    /** [signs]: mean probability over the video. */
    readonly meanChances: Float32Array,
  ) {}

  /** Returns the probability of the entry's signs at steps [from, to), and 0 outside the video. */
  getProbabilities({ signs }: LexiconEntry, from = 0, to = this.logTotals.length): Float32Array {
    const probabilities = new Float32Array(to - from);
    const end = Math.min(this.logTotals.length, to);
    for (const sign of signs) {
      for (let step = Math.max(0, from); step < end;) {
        const first = step - (step % BLOCK_STEPS);
        const blockIndex = this.getBlockIndex(sign, first);
        const page = this.pages[Math.floor(blockIndex / PAGE_BLOCKS)];
        const offset = (blockIndex % PAGE_BLOCKS) * BLOCK_STEPS - first;
        for (; step < end && step < first + BLOCK_STEPS; step++) probabilities[step - from] += page[offset + step];
      }
    }
    return probabilities;
  }

  /** Returns the entry's mean probability over the video: the baseline against which a step counts as evidence. */
  getMeanProbability({ signs }: LexiconEntry): number {
    return signs.reduce((total, sign) => total + this.meanChances[sign], 0);
  }

  /** Returns the detections of `entry` in steps [from, to), by descending score. */
  findOccurrences(entry: LexiconEntry, from = 0, to = this.logTotals.length): SpottedWord[] {
    const probabilities = this.getProbabilities(entry, from, to);
    const threshold = Math.max(MIN_SCORE, MIN_LIFT * this.getMeanProbability(entry));
    const candidates = [...probabilities.keys()].filter((step) => probabilities[step] >= threshold);
    const suppressed = new Uint8Array(probabilities.length);
    return candidates
      .sort((a, b) => probabilities[b] - probabilities[a])
      .flatMap((peak) => {
        if (suppressed[peak]) return [];
        const isAboveEdge = (step: number) =>
          !suppressed[step] && probabilities[step] > EDGE_THRESHOLD_RATIO * probabilities[peak];
        let [first, last] = [peak, peak];
        while (isAboveEdge(first - 1)) first--;
        while (isAboveEdge(last + 1)) last++;
        suppressed.fill(
          1,
          Math.max(0, Math.min(first, peak - NMS_RADIUS_STEPS)),
          Math.max(last, peak + NMS_RADIUS_STEPS) + 1,
        );
        const [start, end] = [first, last + 1].map((step) => (from + step) * STEP_MS);
        return { word: entry.word, start, end, score: Math.min(1, probabilities[peak]) };
      });
  }

  /**
   * Returns the cache index of the BLOCK_STEPS probabilities of `sign` from step `first`. Neighbouring cues share words
   * and letters.
   */
  private getBlockIndex(sign: number, first: number): number {
    const { pages, blockIndices } = this;
    const key = sign * this.logTotals.length + first;
    const cached = blockIndices.get(key);
    if (cached !== undefined) return cached;
    if (blockIndices.size === MAX_BLOCKS) blockIndices.clear();
    const blockIndex = blockIndices.size;
    const page = (pages[Math.floor(blockIndex / PAGE_BLOCKS)] ??= new Float32Array(PAGE_BLOCKS * BLOCK_STEPS));
    this.computeBlock(sign, first, page.subarray((blockIndex % PAGE_BLOCKS) * BLOCK_STEPS));
    blockIndices.set(key, blockIndex);
    return blockIndex;
  }

  private computeBlock(sign: number, first: number, block: Float32Array): void {
    const { vectors, logTotals } = this;
    const {
      data,
      shape: [steps, embeddingDim],
    } = this.embeddings;
    const last = Math.min(steps, first + BLOCK_STEPS) - 1;
    // Unrolled by 4: the accumulators are independent, and share each load of the weight.
    for (let step = first; step <= last; step += 4) {
      const rowA = step * embeddingDim;
      const rowB = Math.min(step + 1, last) * embeddingDim;
      const rowC = Math.min(step + 2, last) * embeddingDim;
      const rowD = Math.min(step + 3, last) * embeddingDim;
      let a = 0,
        b = 0,
        c = 0,
        d = 0;
      for (let i = 0, offset = sign * embeddingDim; i < embeddingDim; i++) {
        const weight = vectors[offset + i];
        a += weight * data[rowA + i];
        b += weight * data[rowB + i];
        c += weight * data[rowC + i];
        d += weight * data[rowD + i];
      }
      block[step - first] = a;
      block[step - first + 1] = b;
      block[step - first + 2] = c;
      block[step - first + 3] = d;
    }
    for (let step = first; step <= last; step++) block[step - first] = Math.exp(block[step - first] - logTotals[step]);
  }
}
