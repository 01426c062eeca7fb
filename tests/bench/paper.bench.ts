// Ablations of `--method paper`, scored out of fold with shortened training.
import { alignWithPaper } from '../../src-main/align/paper/align';
import { PaperNetwork } from '../../src-main/align/paper/curves';
import { trainPaperModel } from '../../src-main/align/paper/train';
import { PAPER_SHIFT_MS } from '../../src-main/align/paper/window';
import { WordSpotter } from '../../src-main/encoders/words/spotter';
import { loadModel } from '../../src-main/models/library';
import { loadPaperVideo, createPaperModel } from '../../src-main/align/paper-inputs';
import { pairWithGroundTruth } from '../../src-main/jobs/train/dataset';
import { DEFAULT_MODEL } from '../../src-shared/models';
import { FOLDS, loadEpisodes, scoreTestSets } from './episodes';
import { toPriors } from './fold-models';

const TRAINING = { device: 'cpu', threads: 1, effort: 0.4 };

const spotter = await WordSpotter.open((await loadModel(DEFAULT_MODEL)).parts.words, TRAINING);
const episodes = await loadEpisodes();
for (const episode of episodes) {
  const words = episode.language === 'asl' && {
    lexicon: spotter.lexicon,
    evidence: await spotter.computePosteriors(episode.poses),
  };
  episode.seen = await loadPaperVideo(await createPaperModel(), { ...episode, words: words || undefined });
}

const getPaperVideo = ({ seen }, { spotter = true }) => (spotter ? seen : { ...seen, wordOdds: undefined });

async function trainNetwork(subset, settings) {
  const { hasGroundTruth = () => true } = settings;
  const dataset = subset.map((episode, index) => ({
    video: getPaperVideo(episode, settings),
    cues: pairWithGroundTruth(episode.truth, episode.live).map((cue) =>
      hasGroundTruth(index) ? cue : { ...cue, truth: undefined },
    ),
  }));
  const { model } = await trainPaperModel(await createPaperModel(settings), dataset, { ...TRAINING, ...settings });
  return PaperNetwork.open(model, TRAINING);
}

async function printRow(name, getNetwork, settings = {}) {
  const results = await scoreTestSets(episodes, async (episode, priors) => {
    const aligned = await alignWithPaper(
      getNetwork(episode),
      getPaperVideo(episode, settings),
      toPriors(priors),
      settings,
    );
    return aligned.predictions;
  });
  const cells = results.map(({ f1At50, interval }) => `${f1At50.toFixed(1)} (${interval.map(Math.round).join('–')})`);
  console.log(`| ${[name, ...cells].join(' | ')} |`);
}

async function crossValidate(name, settings) {
  const networks = [];
  for (const heldOut of FOLDS)
    networks.push(
      await trainNetwork(
        episodes.filter(({ fold }) => fold !== heldOut),
        settings,
      ),
    );
  const getNetwork = ({ fold }) => networks[fold];
  await printRow(name, getNetwork, settings);
  return getNetwork;
}

console.log('| F1@.50 (95% interval) | asl speech | asl live | lsn live |');
const getBaselineNetwork = await crossValidate('Everything', {});
await printRow("The paper's fixed 2.7 s, in place of the lag search", getBaselineNetwork, { shiftMs: PAPER_SHIFT_MS });
await crossValidate('Everything, with another seed', { seed: 1 });
await crossValidate('Without the word spotter', { spotter: false });
await crossValidate('Without the text rules', { textRules: false });
await crossValidate('Without the selective loss', { selectiveLoss: false });
await crossValidate('Without word pre-training', { wordPretraining: false });

const isEveryThird = (index) => index % 3 === 0;
await crossValidate('No true times', { hasGroundTruth: () => false });
await crossValidate('True times for a third of the episodes', { hasGroundTruth: isEveryThird, selfTraining: false });
await crossValidate('The same, with self-training', { hasGroundTruth: isEveryThird });

const crossSignerNetworks = {};
for (const heldOut of ['asl', 'lsn'])
  crossSignerNetworks[heldOut] = await trainNetwork(
    episodes.filter(({ language }) => language !== heldOut),
    {},
  );
await printRow('Trained only on the other signer', ({ language }) => crossSignerNetworks[language]);

const before = process.cpuUsage();
let cues = 0;
for (const episode of episodes) {
  cues += (await alignWithPaper(getBaselineNetwork(episode), episode.seen, toPriors(episode.live), { shiftMs: 0 }))
    .curves.length;
}
const { user, system } = process.cpuUsage(before);
console.log(`\nCurves and DTW: ${((user + system) / 1e4 / cues).toFixed(2)} s of CPU for 100 cues`);
