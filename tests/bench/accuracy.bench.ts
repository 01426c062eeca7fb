// Accuracy and calibration on episodes that the model did not train on. `--fit` also prints the calibration that fits them.
import { CALIBRATIONS } from '../../src-main/align/calibration';
import { scoreAlignment } from '../../src-main/align/metrics';
import { isLowConfidenceSpan } from '../../src-shared/alignment';
import { mean, quantile } from '../../src-shared/numbers';
import { SeededRandom } from '../../src-shared/random';
import { shiftSpan } from '../../src-shared/span';
import { scoreTestSets } from './episodes';
import { fitPlattScaling } from './platt-scaling';
import { loadHeldOutEpisodes, loadOrTrainModel, openEpisodeAligner, toPriors } from './fold-models';

const isFitting = process.argv.includes('--fit');
if (isFitting)
  for (const calibration of Object.values(CALIBRATIONS)) Object.assign(calibration, { slope: 1, intercept: 0 });

const episodes = await loadHeldOutEpisodes();
const createPredictor =
  (method, getModel = (episode) => episode.model) =>
  async (episode, priors) =>
    (await openEpisodeAligner(method, getModel(episode), episode)).alignCues(toPriors(priors));

/** Two broadcasts are too few to resample, so their intervals come from resampling runs of ten cues. */
function computeCueInterval(counts) {
  const runs = counts.flatMap(({ cues }) => Object.values(Object.groupBy(cues, (_, i) => Math.floor(i / 10))));
  const random = new SeededRandom(1);
  const samples = Array.from(
    { length: 1000 },
    () => 100 * mean(runs.flatMap(() => random.pick(runs)).map(({ missed }) => Number(!missed))),
  );
  return [quantile(samples, 0.025), quantile(samples, 0.975)];
}

const formatScore = ({ f1At50, withinTolerancePercent }, interval) =>
  `${f1At50.toFixed(1)} (${interval.map(Math.round).join('-')}), ${withinTolerancePercent.toFixed(0)}%`;

const table = {};
async function addRow(name, predict, subset = episodes) {
  const results = await scoreTestSets(subset, predict);
  const row = (table[name] = {});
  for (const result of results) {
    const isBroadcast = result.column === 'broadcast';
    row[result.column] = formatScore(result, isBroadcast ? computeCueInterval(result.counts) : result.interval);
    if (isBroadcast)
      result.counts.forEach(
        (counts, i) => (row[`lsp-0${i + 1}`] = formatScore(scoreAlignment([counts]), computeCueInterval([counts]))),
      );
  }
  return results.map(({ column, counts, predictions }) => ({
    column,
    episodes: counts.map(({ cues }, i) =>
      cues.map(({ index, missed }) => ({ missed, confidence: predictions[i][index].confidence })),
    ),
  }));
}

function describeConfidence(cues) {
  const sorted = cues.toSorted((a, b) => a.confidence - b.confidence);
  const countMisses = (subset) => subset.filter(({ missed }) => missed).length;
  const doubtful = cues.filter(isLowConfidenceSpan);
  return {
    'mean confidence': mean(cues.map(({ confidence }) => confidence)).toFixed(2),
    right: (1 - countMisses(cues) / cues.length).toFixed(2),
    misses: countMisses(cues),
    'in the least confident third': countMisses(sorted.slice(0, Math.round(cues.length / 3))),
    'marked doubtful': countMisses(doubtful),
    'doubtful cues': `${doubtful.length} of ${cues.length}`,
  };
}

await addRow('as given', (_, priors) => priors);
await addRow('shifted 1.5 s', (_, priors) => priors.map((prior) => shiftSpan(prior, 1500)));
const outcomes = {};
for (const method of process.env.BENCH_HEADLINE ? ['motion', 'best'] : ['motion', 'best', 'paper'])
  outcomes[method] = await addRow(method, createPredictor(method));
if (process.argv.includes('--ablations')) {
  for (const part of ['words', 'signs', 'boundaries']) {
    const ablated = new Map(
      episodes.map(({ model }) => [model, { ...model, parts: { ...model.parts, [part]: undefined } }]),
    );
    await addRow(
      `best, without ${part}`,
      createPredictor('best', ({ model }) => ablated.get(model)),
    );
  }
  const [asl, lsn] = ['asl', 'lsn'].map((name) => episodes.filter(({ language }) => language === name));
  const aslOnly = await loadOrTrainModel('without-lsn', asl);
  await addRow(
    'best, never saw lsn',
    createPredictor('best', () => aslOnly),
    lsn,
  );
}
console.log('F1@.50 (95% interval), and cues with both edges within 0.5 s');
console.table(table);
console.table(
  Object.fromEntries(
    Object.entries(outcomes).flatMap(([method, sets]) =>
      sets.map(({ column, episodes }) => [`${method}, ${column}`, describeConfidence(episodes.flat())]),
    ),
  ),
);

if (isFitting) {
  // The second broadcast is left out, so that it can test the result. Where words apply, `best` has its own calibration.
  const getSets = (method) =>
    outcomes[method].map(({ column, episodes }) => (column === 'broadcast' ? episodes[0] : episodes.flat()));
  console.log({
    motion: fitPlattScaling(getSets('motion')),
    words: fitPlattScaling(getSets('best').slice(1)),
    paper: outcomes.paper && fitPlattScaling(getSets('paper')),
  });
}
