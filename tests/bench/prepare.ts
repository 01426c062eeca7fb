// Fills the caches that the headline benchmarks need, in parts that can run concurrently.
import { readdirSync } from 'node:fs';
import { analyseVideo } from '../../src-main/vision/analyse';
import { getSharedPath } from '../support/files';
import { downloadFlan } from '../support/flan-t5';
import { loadEpisodes } from './episodes';
import { getFoldModel } from './fold-models';
import { getPeerPython } from './python';

const PARTS = {
  async peers() {
    for (const name of ['torch', 'mediapipe', 'deface']) getPeerPython(name);
    await downloadFlan();
  },
  async landmarks() {
    console.error('Tracking the shared videos…');
    const videos = readdirSync(getSharedPath('data'), { recursive: true }).filter((name) => name.endsWith('.mp4'));
    await Promise.all(videos.map((name) => analyseVideo(getSharedPath('data', name))));
  },
  fold: async (fold) => getFoldModel(await loadEpisodes(), Number(fold)),
};

await PARTS[process.argv[2]](process.argv[3]);
