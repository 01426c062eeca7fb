import { getSpanDuration } from '../../../src-shared/span';
import type { ActivityIntegrals } from '../evidence/boundary-evidence';
import type { SentenceWordEvidence } from '../evidence/words';
import { tabulate } from '../global/lag-grid';
import type { CueSentence } from '../sentences';
import { addShifted, FRAME_RATE_SCALES, findBestConstantMap, LONG_PAUSE_MS, searchOffsets } from './offset-search';
import { isIdentityMap, zeroSmallOffsets, type TimeMap } from './time-map';

const CELL_MS = 480;
/** Per second of a span: the gain for signing, and the cost of rest. They are low because the lag blurs every edge. */
const SIGNING_GAIN = 0.35;
const REST_COST = 0.5;
/** Per span outside the video. */
const OUTSIDE_COST = 1;
/** The gain of a sentence that lies on the span which the user fixed, and the distance at which it has halved. */
const FIXED_SPAN = { gain: 12, radiusMs: 3000 };
/** A map is proposed unless it scores this much less than the best. */
const MAX_SCORE_DEFICIT = 4;
/** Offsets in this range are a lag, which the fine alignment finds. */
const PLAIN_LAGS_MS = [-1500, 5000] as const;
/** An offset found from the signing includes the lag. This much of it is left for the fine alignment. */
const TYPICAL_LAG_MS = 1600;
/** Words are searched in the whole video only for as many sentences as take this many steps of the word spotter's output. */
const MAX_WORD_SEARCH_MS = 40 * 600_000;

/** The log-probability cost of a break after a pause of `pauseMs` in the subtitles. */
export const getBreakCost = (pauseMs: number): number => (pauseMs < LONG_PAUSE_MS ? 7 : 1.5);

export interface SigningSyncInput {
  sentences: CueSentence[];
  durationMs: number;
  integrals: ActivityIntegrals;
  words?: SentenceWordEvidence;
}

/**
 * Proposes maps that put `sentences` onto the signing: by rests, by the spans that the user
 * fixed, and by `words` if given. It treats sentences as independent, so each proposal must be verified by the chain.
 */
export function proposeSigningMaps({ sentences, durationMs, integrals, words }: SigningSyncInput): TimeMap[] {
  const cellCount = Math.ceil(durationMs / CELL_MS);
  const inside = tabulate(
    cellCount + 1,
    (cell) =>
      SIGNING_GAIN * integrals.integrateSigning(cell * CELL_MS) - REST_COST * integrals.integrateRest(cell * CELL_MS),
  );
  const wordStride = Math.ceil((sentences.length * durationMs) / MAX_WORD_SEARCH_MS);
  const wordScores = sentences.map((sentence, i) =>
    i % wordStride === 0 ? words?.scoreEveryStart(sentence.text, getSpanDuration(sentence.prior), CELL_MS) : undefined,
  );
  const results = FRAME_RATE_SCALES.slice(0, 3).map((scale) =>
    searchOffsets({
      spans: sentences.map(({ prior }) => prior),
      scale,
      cellMs: CELL_MS,
      cellCount,
      getBreakCost,
      cutCost: Infinity,
      addScores(index, startCell, endCell, scores) {
        addShifted(scores, inside, startCell, -1);
        addShifted(scores, inside, endCell, 1);
        if (wordScores[index]) addShifted(scores, wordScores[index], startCell + 1, 1);
        for (let i = 0; i < scores.length; i++)
          if (endCell + i < 0 || startCell + i > cellCount) scores[i] -= OUTSIDE_COST;
        const { fixed } = sentences[index];
        if (!fixed) return;
        for (let i = 0; i < scores.length; i++)
          scores[i] += FIXED_SPAN.gain / (1 + (((startCell + i) * CELL_MS - fixed.start) / FIXED_SPAN.radiusMs) ** 2);
      },
    }),
  );
  const proposals = results.flatMap((result) => [
    result,
    findBestConstantMap(result),
    findBestConstantMap(result, ...PLAIN_LAGS_MS),
  ]);
  const maxScore = Math.max(...proposals.map(({ score }) => score));
  return proposals
    .filter(({ score }) => score >= maxScore - MAX_SCORE_DEFICIT)
    .map(({ map }) => zeroSmallOffsets(map, ...PLAIN_LAGS_MS, -TYPICAL_LAG_MS))
    .filter((map) => !isIdentityMap(map));
}
