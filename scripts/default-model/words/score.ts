import { mean } from '../../../src-shared/numbers';
import { openInferenceSession } from '../../../src-main/nn/inference';
import { affine, DYNAMIC, logSoftmax, mean as meanOver, slice } from '../../../src-main/nn/ops';
import { extractPoseFeatures } from '../../../src-main/encoders/words/features';
import {
  buildSignEmbeddings,
  l2Normalise,
  getClassWeights,
  type WordSpotterModel,
} from '../../../src-main/encoders/words/network';
import type { SignClip } from './clip';
import { resampleSignClip } from './clip-augment';

export interface WordSpotterMetrics {
  top1: number;
  top5: number;
  /** The mean, over the words that occur, of the average precision of ranking all clips for that word. */
  meanAveragePrecision: number;
}

const SPEEDUP = 1.8;

/** Classifies each isolated clip by its mean embedding, sped up to the rate of continuous signing. */
export async function evaluateWordSpotter(
  { config, weights }: WordSpotterModel,
  clips: SignClip[],
  threads?: number,
): Promise<WordSpotterMetrics> {
  const session = await openInferenceSession(
    (net) => {
      const sign = meanOver(buildSignEmbeddings(net, config, DYNAMIC), 0, { keepDims: true });
      return { scores: logSoftmax(affine(l2Normalise(sign), slice(getClassWeights(net, config), 0, 0, -1))) };
    },
    weights,
    { threads },
  );
  const rows: { label: number; scores: Float32Array }[] = [];
  for (const clip of clips) {
    const { scores } = await session.run(
      extractPoseFeatures(resampleSignClip(clip, Math.max(4, Math.round(clip.frames / SPEEDUP)))),
    );
    rows.push({ label: config.vocabulary.indexOf(clip.word), scores: scores.data });
  }
  await session.release();

  const ranks = rows.map(({ label, scores }) =>
    label < 0 ? Infinity : scores.filter((score) => score >= scores[label]).length,
  );
  const precisions = [...new Set(rows.map(({ label }) => label))].map((label) => {
    if (label < 0) return 0;
    const ranked = rows.toSorted((a, b) => b.scores[label] - a.scores[label]);
    const hitRanks = ranked.flatMap((row, position) => (row.label === label ? position + 1 : []));
    return mean(hitRanks.map((position, hitIndex) => (hitIndex + 1) / position));
  });
  const getTopKAccuracy = (k: number) => mean(ranks.map((rank) => Number(rank <= k)));
  return { top1: getTopKAccuracy(1), top5: getTopKAccuracy(5), meanAveragePrecision: mean(precisions) };
}
