// The word spotter on WLASL's test split, in running signing, and its speed.
import { existsSync } from 'node:fs';
import { WordSpotter } from '../../src-main/encoders/words/spotter';
import { evaluateWordSpotter } from '../../scripts/default-model/words/score';
import { trainSpotterWithoutTestSplit } from '../../scripts/default-model/words/train';
import { readHandClips } from '../../scripts/default-model/words/wlasl';
import { loadAligner } from '../../src-main/models/library';
import { readSafetensors, writeSafetensors } from '../../src-main/nn/safetensors';
import { getCachePath } from '../../src-main/store/paths';
import { sum } from '../../src-shared/numbers';
import { STEP_MS } from '../../src-shared/track';
import { getSharedPath } from '../support/files';
import { loadEpisodes } from './episodes';
import { scoreRunningWords } from './running-words';

const WORDS_DIRECTORY = getSharedPath('data/words');
const FIRST_STAGE = getCachePath('training', 'words-without-test-split.safetensors');
const HOUR_MS = 3_600_000;

const formatPercent = (fraction) => `${(100 * fraction).toFixed(1)}%`;

// The shipped spotter has seen the test split, so its first stage is trained again here, once.
if (!existsSync(FIRST_STAGE)) {
  console.error('Training without the test split…');
  const { config, weights } = await trainSpotterWithoutTestSplit(WORDS_DIRECTORY, {
    checkpoint: `${FIRST_STAGE}.checkpoint`,
  });
  await writeSafetensors(FIRST_STAGE, { tensors: weights, metadata: { config: JSON.stringify(config) } }, 'float16');
}
const { tensors, metadata } = await readSafetensors(FIRST_STAGE);
const firstStage = { config: JSON.parse(metadata.config), weights: tensors };
const clips = (await readHandClips(WORDS_DIRECTORY)).filter(({ split }) => split === 'test');
const { top1, top5, meanAveragePrecision } = await evaluateWordSpotter(firstStage, clips);
console.log(`WLASL's test split, ${clips.length} clips, ${firstStage.config.vocabulary.length} words:`);
console.log(`top-1 ${formatPercent(top1)}, top-5 ${formatPercent(top5)}, mAP ${formatPercent(meanAveragePrecision)}\n`);

const episodes = (await loadEpisodes()).filter(({ language }) => language === 'asl');
const shipped = await WordSpotter.open((await loadAligner()).parts.words, { threads: 1 });
const roundScores = (scores) =>
  Object.fromEntries(Object.entries(scores).map(([name, value]) => [name, +value.toFixed(3)]));
console.log('Running ASL by a signer whom neither model has seen:');
console.table({
  'first stage': roundScores(await scoreRunningWords(await WordSpotter.open(firstStage), episodes)),
  shipped: roundScores(await scoreRunningWords(shipped, episodes)),
});

const before = process.cpuUsage();
for (const { poses } of episodes) await shipped.computePosteriors(poses);
const { user, system } = process.cpuUsage(before);
const hours = (sum(episodes.map(({ poses }) => poses.steps)) * STEP_MS) / HOUR_MS;
console.log(`${((user + system) / 1e6 / hours).toFixed(1)} CPU-seconds for an hour of video`);
