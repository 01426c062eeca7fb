// How many cues a user must correct to reach an F1@.50 of 97.
import { computeAlignmentCounts, isScoredCue, scoreAlignment } from '../../src-main/align/metrics';
import { TEST_SETS } from './episodes';
import { loadHeldOutEpisodes, openEpisodeAligner, toPriors } from './fold-models';

const TARGET_F1 = 97;

const episodes = await loadHeldOutEpisodes();

async function countCorrections(testSets, { isWorstFirst, isRealigning }) {
  const documents = [];
  for (const { language, prior } of testSets) {
    for (const episode of episodes.filter((episode) => episode.language === language)) {
      const aligner = await openEpisodeAligner('best', episode.model, episode);
      const cues = toPriors(episode[prior]);
      const predictions = await aligner.alignCues(cues);
      documents.push({
        truth: episode.truth,
        aligner,
        cues,
        predictions,
        counts: computeAlignmentCounts(episode.truth, predictions),
      });
    }
  }
  const unchecked = documents.flatMap((document) =>
    document.truth.flatMap((cue, index) => (isScoredCue(cue) ? { document, index } : [])),
  );
  const getConfidence = ({ document, index }) => document.predictions[index].confidence;
  let correctionCount = 0;
  for (
    ;
    unchecked.length > 0 && scoreAlignment(documents.map(({ counts }) => counts)).f1At50 < TARGET_F1;
    correctionCount++
  ) {
    if (isWorstFirst) unchecked.sort((a, b) => getConfidence(a) - getConfidence(b));
    const { document, index } = unchecked.shift();
    const { start, end } = document.truth[index];
    document.cues[index].fixed = { start, end };
    if (isRealigning) document.predictions = await document.aligner.alignCues(document.cues);
    document.counts = computeAlignmentCounts(
      document.truth,
      document.cues.map(({ fixed }, i) => fixed ?? document.predictions[i]),
    );
  }
  return `${correctionCount} of ${correctionCount + unchecked.length}`;
}

const table = {};
for (const [name, options] of Object.entries({
  'in order, no realigning': {},
  'worst first, no realigning': { isWorstFirst: true },
  'worst first, realigning': { isWorstFirst: true, isRealigning: true },
})) {
  table[name] = {
    broadcast: await countCorrections(TEST_SETS.slice(0, 1), options),
    ...(!process.argv.includes('--broadcast') && {
      'asl and lsn': await countCorrections(TEST_SETS.slice(1), options),
    }),
  };
}
console.table(table);
