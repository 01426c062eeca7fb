// A two-hour video with 1,500 cues: memory from the first frame to the output, then realigning. Linux only, for /proc.
import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { openAligner } from '../../src-main/jobs/align';
import { hasCachedLandmarks } from '../../src-main/vision/analyse';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { getCachePath } from '../../src-main/store/paths';
import { median } from '../../src-shared/numbers';
import { CLI_PATH } from '../support/cli';
import { toPriors } from './fold-models';
import { createLongEpisode } from './long-episode';
import { getResidentMegabytes } from './measure';

const { video, subtitles } = await createLongEpisode(1500);

async function runAlign(method) {
  const output = join(dirname(video), 'output.srt');
  const started = performance.now();
  const child = spawn(
    process.execPath,
    [CLI_PATH, 'align', video, subtitles, '-o', output, '--overwrite', '--method', method],
    { stdio: 'ignore' },
  );
  let peak = 0;
  for (; child.exitCode === null && child.signalCode === null; await setTimeout(50))
    peak = Math.max(peak, getResidentMegabytes(child.pid));
  if (child.exitCode !== 0) throw new Error('signcue align failed');
  return `${((performance.now() - started) / 1000).toFixed(1)} s, at most ${peak.toFixed(0)} MB with ffmpeg`;
}

async function measureMs(run) {
  const started = performance.now();
  await run();
  return Math.round(performance.now() - started);
}

if (await hasCachedLandmarks(video))
  console.log('The landmarks are cached. Delete .bench/home to measure the first run.');
else console.log(`The first signcue align: ${await runAlign('best')}`);

const table = {};
for (const method of ['motion', 'best']) {
  rmSync(getCachePath('evidence'), { recursive: true, force: true });
  const [command, again] = [await runAlign(method), await runAlign(method)];
  const aligner = await openAligner(video, { method });
  const priors = toPriors((await loadSubtitles({ subtitles })).cues);
  const predictions = await aligner.alignCues(priors);
  const cues = priors.map((cue, i) => ({
    ...cue,
    predicted: predictions[i],
    fixed: i % 100 === 50 ? predictions[i] : undefined,
  }));
  const realignTimes = [];
  for (let index = 50; index < cues.length; index += 100)
    realignTimes.push(await measureMs(() => aligner.realignAround(cues, index)));
  table[method] = {
    'signcue align, landmarks cached': command,
    'once more': again,
    'all cues again, ms': await measureMs(() => aligner.alignCues(cues)),
    'around one edit, ms': median(realignTimes),
  };
}
console.table(table);
