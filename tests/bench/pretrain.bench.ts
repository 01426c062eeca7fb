// Both stages at the compact size, on the lsn episodes. Fold 0 is held out, and no stage trains on it.
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { extractAutoencoder } from '../../src-main/encoders/signhiera/model';
import { HIERA_CONFIGS } from '../../src-main/encoders/signhiera/config';
import { loadModel, saveModel } from '../../src-main/models/library';
import { extractTrainingClips } from '../../src-main/jobs/train/clips';
import { pretrainOnDirectory } from '../../src-main/jobs/train/train-pretrain';
import { trainTranslatorOnDirectory } from '../../src-main/jobs/train/train-translate';
import { Translator } from '../../src-main/jobs/translation/translator';
import { getCachePath } from '../../src-main/store/paths';
import { sum, countOccurrences } from '../../src-shared/numbers';
import { createUntrainedHiera } from '../encoders/signhiera/tiny';
import { runTimed } from './measure';
import { scoreCaptionRetrieval, computeMaskedLosses } from './pretraining-scores';
import { loadCaptionedEpisodes, scoreChrf, translateEpisodes, shuffleHypotheses } from './translation-scores';

const HELD_OUT_FOLD = 0;
const config = HIERA_CONFIGS.compact;
const options = { device: 'cpu', threads: 1, overwrite: true };

const episodes = await loadCaptionedEpisodes('lsn');
const heldOut = episodes.filter(({ fold }) => fold === HELD_OUT_FOLD);
const directory = getCachePath('pretrain-bench');
rmSync(directory, { recursive: true, force: true });
mkdirSync(directory, { recursive: true });
for (const { video } of episodes.filter((episode) => !heldOut.includes(episode))) {
  for (const file of [video.path, video.path.replace(/mp4$/, 'truth.srt')])
    symlinkSync(file, join(directory, basename(file)));
}

const heldOutClips = [];
for (const episode of episodes) {
  const episodeClips = await extractTrainingClips(episode, config, options);
  if (heldOut.includes(episode)) heldOutClips.push(...episodeClips.filter(({ caption }) => caption));
}

const output = join(directory, 'both.signcue-model');
const { clips, captions, stages, text, previewPath, seconds, cpu } = await runTimed(() =>
  pretrainOnDirectory(directory, { ...options, output }),
);
console.log(`Pretrained on ${clips} clips, ${captions} with captions, on one thread:`);
console.log(`${seconds.toFixed(0)} s, ${cpu.toFixed(0)} s of CPU. See ${previewPath}`);

const encoders = {
  'not pretrained': createUntrainedHiera(config).weights,
  'masked only': stages[0].weights,
  both: stages[1].weights,
};
const card = await loadModel(output);
for (const name of ['not pretrained', 'masked only']) {
  const signhiera = extractAutoencoder({ config, weights: encoders[name] });
  await saveModel(join(directory, `${name}.signcue-model`), { ...card, name, parts: { signhiera } });
}

const roundScores = (scores, digits) =>
  Object.fromEntries(Object.entries(scores).map(([name, value]) => [name, +value.toFixed(digits)]));

console.log(`\nMasked loss on ${heldOutClips.length} unseen clips`);
const losses = {};
for (const [name, weights] of Object.entries(encoders))
  losses[name] = roundScores(await computeMaskedLosses({ config, weights }, heldOutClips), 3);
console.table(losses);

console.log('Unseen clips matched to their caption, in percent');
const scoreRetrieval = async (transformClip) =>
  roundScores(await scoreCaptionRetrieval({ config, weights: encoders.both }, text, heldOutClips, transformClip), 1);
const matched = await scoreRetrieval();
const counts = [...countOccurrences(heldOutClips.map(({ caption }) => caption)).values()].sort((a, b) => b - a);
const getMajorityBaseline = (topK) => (100 * sum(counts.slice(0, topK))) / heldOutClips.length;
console.table({
  'the clip': matched,
  'its first frame, held as long': await scoreRetrieval((clip) => clip.map(() => clip[0])),
  'the commonest captions': roundScores({ first: getMajorityBaseline(1), firstFive: getMajorityBaseline(5) }, 1),
  chance: roundScores({ first: 100 / matched.captions, firstFive: 500 / matched.captions }, 1),
});

console.log('Translators on the true spans of the unseen episodes');
const translators = {};
for (const name of [...Object.keys(encoders), 'landmarks']) {
  const model = join(directory, `translator, ${name}.signcue-model`);
  const encoder = name in encoders ? join(directory, `${name}.signcue-model`) : undefined;
  await trainTranslatorOnDirectory(directory, { ...options, encoder, output: model });
  const rows = await translateEpisodes(await Translator.open(await loadModel(model), options), heldOut);
  const exact = (100 * rows.filter(({ text, reference }) => text === reference).length) / rows.length;
  translators[name] = roundScores(
    { chrF: scoreChrf(rows), 'with shuffled video': scoreChrf(shuffleHypotheses(rows)), 'exact, %': exact },
    1,
  );
}
console.table(translators);
