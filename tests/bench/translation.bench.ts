// Trains a translator on two folds of the lsn episodes, and scores it on the third.
import { loadPretrainedComponents } from '../../src-main/jobs/train/init-translator';
import { trainTranslatorOnVideos } from '../../src-main/jobs/train/train-translate';
import { Translator } from '../../src-main/jobs/translation/translator';
import { computeSentenceChrf } from '../../src-main/translate/metrics/chrf';
import { LOW_CONFIDENCE_THRESHOLD } from '../../src-shared/alignment';
import { NO_ENCODER } from '../../src-shared/training-api';
import { FOLDS } from './episodes';
import { scoreBleu, loadCaptionedEpisodes, bootstrapChrfInterval, scoreChrf } from './translation-scores';
import { translateEpisodes, shuffleHypotheses } from './translation-scores';

const MIN_CORRECT_CHRF = 40;

async function crossValidate(episodes, options = {}, outOfDomainEpisodes = []) {
  const [rows, outOfDomainRows, seconds] = [[], [], []];
  for (const fold of FOLDS) {
    const training = episodes.filter((episode) => episode.fold !== fold);
    const isInFold = (episode) => episode.fold === fold;
    const start = performance.now();
    const { model } = await trainTranslatorOnVideos('fold', training, await loadPretrainedComponents(options), {
      ...options,
      device: 'cpu',
    });
    seconds.push((performance.now() - start) / 1000);
    const trainingTexts = new Set(training.flatMap(({ captions }) => captions.map(({ text }) => text)));
    const nearest = (reference) =>
      [...trainingTexts].reduce((a, b) =>
        computeSentenceChrf(b, reference) > computeSentenceChrf(a, reference) ? b : a,
      );
    const translator = await Translator.open(model);
    for (const row of await translateEpisodes(translator, episodes.filter(isInFold))) {
      rows.push({ ...row, isNew: !trainingTexts.has(row.reference), nearest: () => nearest(row.reference) });
    }
    outOfDomainRows.push(...(await translateEpisodes(translator, outOfDomainEpisodes.filter(isInFold))));
  }
  return { rows, outOfDomainRows, seconds };
}

function printScore(label, rows) {
  const [low, high] = bootstrapChrfInterval(rows).map((bound) => bound.toFixed(0));
  const scores = `chrF ${scoreChrf(rows).toFixed(1)} (${low}-${high}), BLEU ${scoreBleu(rows).toFixed(1)}`;
  console.log(`${label.padEnd(36)}${String(rows.length).padStart(4)} cues  ${scores}`);
}

function printLowConfidenceCount(label, rows) {
  const lowConfidence = rows.filter(({ confidence }) => confidence < LOW_CONFIDENCE_THRESHOLD);
  console.log(`Shown as doubtful, ${label}: ${lowConfidence.length} of ${rows.length}`);
}

const [lsn, asl] = [await loadCaptionedEpisodes('lsn'), await loadCaptionedEpisodes('asl')];
const { rows, outOfDomainRows, seconds } = await crossValidate(lsn, {}, asl);
printScore('lsn, true spans', rows);
printScore('  with shuffled video', shuffleHypotheses(rows));
printScore(
  '  text that was not in training',
  rows.filter(({ isNew }) => isNew),
);
console.log(`Training took ${seconds.map((time) => time.toFixed(0)).join(', ')} s.`);

if (!process.env.BENCH_HEADLINE) {
  printScore(
    'The best training caption for each',
    rows.map((row) => ({ ...row, text: row.nearest() })),
  );
  const isWrong = ({ text, reference }) => computeSentenceChrf(text, reference) < MIN_CORRECT_CHRF;
  printLowConfidenceCount(`drafts under chrF ${MIN_CORRECT_CHRF}`, rows.filter(isWrong));
  printLowConfidenceCount(
    'exact drafts',
    rows.filter(({ text, reference }) => text === reference),
  );
  printLowConfidenceCount('asl video given to the lsn models', outOfDomainRows);
  printScore('lsn, bare landmarks', (await crossValidate(lsn, { encoder: NO_ENCODER })).rows);
  const aslRows = (await crossValidate(asl)).rows;
  printScore('asl, true spans', aslRows);
  printScore('  with shuffled video', shuffleHypotheses(aslRows));
  printLowConfidenceCount('asl', aslRows);
}
