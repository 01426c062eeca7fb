// Subtitles from another cut, incomplete ones, and those of another video.
import { computeAlignmentCounts, isScoredCue, scoreAlignment } from '../../src-main/align/metrics';
import { isLowConfidenceSpan } from '../../src-shared/alignment';
import { TEST_SETS } from './episodes';
import { loadHeldOutEpisodes, openEpisodeAligner, toPriors } from './fold-models';
import { addUnsignedCues, RETIMED_VARIANTS } from './subtitle-variants';

const WRONG_PAIRINGS_PER_EPISODE = 3;

const episodes = await loadHeldOutEpisodes();
const getPriors = (episode) => episode.speech ?? episode.live;
const keepEverySecond = (cues) => cues.filter((_, i) => i % 2 === 0);

/** Two other episodes of the same language, where there are two, and the rest from other languages. */
function findOtherEpisodes(episode) {
  const index = episodes.indexOf(episode);
  const others = [...episodes.slice(index + 1), ...episodes.slice(0, index)];
  const sameLanguage = others.filter(({ language }) => language === episode.language).slice(0, 2);
  const otherLanguages = others.filter(({ language }) => language !== episode.language);
  const rest = [0, 1].map((i) => otherLanguages[(index + i) % otherLanguages.length]);
  return [...sameLanguage, ...rest].slice(0, WRONG_PAIRINGS_PER_EPISODE);
}

for (const method of ['best', 'motion']) {
  const table = {};
  const pairings = { wrong: 0, wrongReported: 0, right: 0, rightReported: 0 };
  for (const { name, language, prior } of TEST_SETS) {
    const counts = {};
    const unsigned = { count: 0, doubtful: 0 };
    for (const episode of episodes.filter((episode) => episode.language === language)) {
      const aligner = await openEpisodeAligner(method, episode.model, episode);
      const score = async (row, cues, truth, select = (predictions) => predictions) => {
        const { predictions, isMismatch } = await aligner.alignEpisode(toPriors(cues));
        pairings.right++;
        if (isMismatch) pairings.rightReported++;
        (counts[row] ??= []).push(computeAlignmentCounts(truth, select(predictions)));
        return predictions;
      };
      const { truth } = episode;
      const others = findOtherEpisodes(episode);
      for (const [row, retime] of Object.entries(RETIMED_VARIANTS)) await score(row, retime(episode[prior]), truth);

      const { cues, signed } = addUnsignedCues(
        episode[prior],
        getPriors(others[0]).map(({ text }) => text),
      );
      const predictions = await score('a third never signed', cues, truth, (all) => signed.map((i) => all[i]));
      const added = predictions.filter((_, i) => !signed.includes(i));
      unsigned.count += added.length;
      unsigned.doubtful += added.filter(isLowConfidenceSpan).length;

      if (episode[prior] !== getPriors(episode)) continue;
      // In a broadcast, a cue that is not scored has its speech time in place of a true one.
      const hasTrueTime = (_, i) => language !== 'lsp' || isScoredCue(truth[i]);
      const trueTimes = truth.map((cue, i) => ({ ...cue, text: episode[prior][i].text })).filter(hasTrueTime);
      const known = truth.filter(hasTrueTime);
      await score('true times', trueTimes, known);
      await score('true times, every second cue', keepEverySecond(trueTimes), keepEverySecond(known));
      for (const other of others) {
        pairings.wrong++;
        if ((await aligner.alignEpisode(toPriors(getPriors(other)))).isMismatch) pairings.wrongReported++;
      }
    }
    for (const [row, rowCounts] of Object.entries(counts))
      (table[row] ??= {})[name] = scoreAlignment(rowCounts).f1At50.toFixed(1);
    (table['never signed, and doubtful'] ??= {})[name] = `${unsigned.doubtful} of ${unsigned.count}`;
  }
  console.log(`F1@.50 with --method ${method}`);
  console.table(table);
  console.log(
    `Reported as a mismatch: ${pairings.wrongReported} of ${pairings.wrong} wrong pairings, and ${pairings.rightReported} of ${pairings.right} right ones.\n`,
  );
}
