// Trains the model that comes with Signcue: `npm run train-default -- DATA [--keep-words]`.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { runWithProgressBar } from '../src-main/cli/progress-bar';
import { trainWordSpotter } from './default-model/words/train';
import { loadModel, saveModel } from '../src-main/models/library';
import { loadDataset, trackDataset } from '../src-main/jobs/train/dataset';
import { getModelPath } from '../src-main/store/model-library';
import { getCachePath } from '../src-main/store/paths';
import { DEFAULT_MODEL } from '../src-shared/models';
import { trainDefaultModel } from './default-model/train';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { 'keep-words': { type: 'boolean' } } });
const [dataDirectory = '../shared/data'] = positionals;

await runWithProgressBar(async (control) => {
  const trainingVideos = await trackDataset(await loadDataset(join(dataDirectory, 'episodes')), {}, control);
  const words = values['keep-words']
    ? (await loadModel(DEFAULT_MODEL)).parts.words
    : await trainWordSpotter(join(dataDirectory, 'words'), { checkpoint: getCachePath('training', 'words') }, control);
  const model = await trainDefaultModel(dataDirectory, words, trainingVideos, {}, control);
  await saveModel(getModelPath(DEFAULT_MODEL), model, { overwrite: true, createDirectory: true, precision: 'float16' });
});
