import { LRUCache } from 'lru-cache';
import { createLruLimit, clamp } from '../../../src-shared/numbers';
import { isEnglish } from '../../encoders/text/language';
import type { PaperNetwork } from '../paper/curves';
import type { PaperVideo } from '../paper/model';
import { toCueQueries } from '../paper/queries';
import { createInputWindow } from '../paper/input-windows';
import { getSpanMidpoint, ROW_MS } from '../paper/window';
import { getSentenceKey, type CueSentence } from '../sentences';
import {
  cumulativeSum,
  interpolateAtTime,
  type EvidenceProvider,
  type RoughlyAlignedSentence,
  type ScoreTableCache,
  type TextEvidenceProvider,
} from './evidence';

const MAX_PROBABILITY = 0.95;

function logit(probability: number): number {
  const clamped = clamp(probability, 1 - MAX_PROBABILITY, MAX_PROBABILITY);
  return Math.log(clamped / (1 - clamped));
}

/**
 * Evidence from the paper network's probability curves. Each sentence needs an approximate span to centre its window.
 */
export class PaperCurveEvidence implements TextEvidenceProvider {
  private readonly curvesBySentence = new LRUCache<string, { windowStart: number; cumulativeLogits: Float64Array }>(
    createLruLimit(100_000),
  );

  constructor(
    private readonly network: PaperNetwork,
    private readonly video: PaperVideo,
    private readonly cache: ScoreTableCache,
    /** Weight of the network's logits, per second of a span. */
    private readonly weight = 0.5,
  ) {}

  async prepare(sentences: CueSentence[], alignRoughly: () => Promise<RoughlyAlignedSentence[]>): Promise<void> {
    if (sentences.some((sentence) => this.isMissingCurve(sentence))) await this.computeCurves(await alignRoughly());
  }

  private isMissingCurve(sentence: CueSentence): boolean {
    return !sentence.fixed && !this.curvesBySentence.has(getSentenceKey(sentence));
  }

  private async computeCurves(sentences: RoughlyAlignedSentence[]): Promise<void> {
    const { network, video, cache } = this;
    const english = isEnglish(sentences.map(({ text }) => text));
    const requests = sentences
      .filter((sentence) => this.isMissingCurve(sentence))
      .map((sentence) => {
        const { text, decision } = sentence;
        const cacheKey = JSON.stringify(['curve', text, decision.span, english, Boolean(video.wordOdds)]);
        return { sentence, cacheKey, prior: decision.span, probabilities: cache.get(cacheKey) };
      });
    const uncached = requests.filter(({ probabilities }) => !probabilities);
    const queries = toCueQueries(
      uncached.map(({ sentence }) => sentence.text),
      video,
      network.config,
      english,
    );
    const curves = await network.predictCurves(
      video,
      uncached.map(({ prior }, i) => ({ ...queries[i], prior })),
      0,
    );
    uncached.forEach((request, i) =>
      cache.set(request.cacheKey, (request.probabilities = Float32Array.from(curves[i].probabilities))),
    );
    for (const { sentence, prior, probabilities = new Float32Array() } of requests) {
      const windowStart = createInputWindow(video, prior, getSpanMidpoint(prior)).start;
      this.curvesBySentence.set(getSentenceKey(sentence), {
        windowStart,
        cumulativeLogits: cumulativeSum(probabilities.map(logit)),
      });
    }
  }

  readonly evidence: EvidenceProvider = (sentence) => {
    const { windowStart = 0, cumulativeLogits = [0] } = this.curvesBySentence.get(getSentenceKey(sentence)) ?? {};
    const integrateLogits = (time: number) =>
      (this.weight * interpolateAtTime(cumulativeLogits, time - windowStart, ROW_MS) * ROW_MS) / 1000;
    return { start: (time) => -integrateLogits(time), end: integrateLogits };
  };
}
