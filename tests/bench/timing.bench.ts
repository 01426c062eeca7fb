// Every feature through the command line and the window, on 10 seconds and on two hours of ASL. Linux only, for /proc.
// `--rows=PATTERN` chooses among rows such as "spot: 2 hours, window". Those that read all of the two hours, or
// translate them, run only with `--costly`.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { loadAligner } from '../../src-main/models/library';
import { exportSubtitles, loadSubtitles } from '../../src-main/jobs/subtitles';
import { getCachePath } from '../../src-main/store/paths';
import { launchApp } from '../e2e/app-driver';
import { runCli } from '../support/cli';
import { getSharedPath } from '../support/files';
import { trainSampleTranslator } from '../support/translator';
import { runFfmpegSync } from '../video/support';
import { createLongEpisode } from './long-episode';
import { runTimed } from './measure';
import { TIMED_FEATURES } from './timing-features';

const { rows = '', costly } = parseArgs({ options: { rows: { type: 'string' }, costly: { type: 'boolean' } } }).values;
const tempDirectory = mkdtempSync(join(tmpdir(), 'signcue-timing-'));
const { terms } = await loadAligner();

function runCommand(args, home = process.env.SIGNCUE_HOME) {
  const { status, stderr } = runCli(args, { env: { ...process.env, SIGNCUE_HOME: home } });
  assert.equal(status, 0, stderr);
}

async function createShortClip() {
  const [source, video, subtitles] = [
    getSharedPath('data/episodes/asl-09'),
    join(tempDirectory, 'clip.mp4'),
    join(tempDirectory, 'clip.srt'),
  ];
  runFfmpegSync('-ss', '27', '-t', '10', '-i', `${source}.mp4`, '-preset', 'veryfast', video);
  const { text } = (await loadSubtitles({ subtitles: `${source}.live.srt` })).cues[1];
  await exportSubtitles({ cues: [{ start: 500, end: 6500, text }], output: subtitles });
  return { video, subtitles };
}

/** Creates the input files, and fills the benchmark cache by aligning them. */
async function prepareFiles(source) {
  const input = await source();
  const [folder, otherDirectory] = [0, 1].map(() => mkdtempSync(join(tempDirectory, 'files-')));
  const [video, subtitles] = ['episode.mp4', 'episode.srt'].map((name) => join(folder, name));
  const [bare, project] = ['bare.mp4', 'aligned.signcue'].map((name) => join(otherDirectory, name));
  for (const link of [video, bare]) symlinkSync(input.video, link);
  symlinkSync(input.subtitles, subtitles);
  runCommand(['align', video, '-o', project]);
  return { folder, video, subtitles, bare, project };
}

let translator;

async function createHome({ cached = [], hasTranslator }) {
  const home = mkdtempSync(join(tempDirectory, 'home-'));
  mkdirSync(join(home, 'cache'));
  for (const kind of cached) {
    mkdirSync(getCachePath(kind), { recursive: true });
    symlinkSync(getCachePath(kind), join(home, 'cache', kind));
  }
  writeFileSync(join(home, 'settings.json'), JSON.stringify({ acceptedTerms: [terms] }));
  if (hasTranslator)
    runCommand(
      ['models', 'add', (translator ??= await trainSampleTranslator(join(tempDirectory, 'small.signcue-model')))],
      home,
    );
  return home;
}

async function timeInWindow({ opens, steps }, files) {
  const window = await launchApp(opens?.(files), { home: files.home });
  try {
    window.page.setDefaultTimeout(3_600_000);
    await (opens ? window.waitForVideoFrame() : window.button('Open files').waitFor());
    // Wait for background loading to finish. It is timed in a separate row.
    while ((await runTimed(() => setTimeout(1000))).cpu > 0.1);
    return await runTimed(() => steps(window, files));
  } finally {
    await window.close();
  }
}

const LENGTHS = { '10 s': createShortClip, '2 hours': () => createLongEpisode(1500) };
const INTERFACES = {
  command: {
    needs: 'command',
    time: (feature, files) => runTimed(() => runCommand(feature.command(files), files.home)),
  },
  window: { needs: 'steps', time: timeInWindow },
};

const table = {};
try {
  for (const [length, source] of Object.entries(LENGTHS)) {
    let files;
    for (const [name, feature] of Object.entries(TIMED_FEATURES)) {
      for (const [interfaceName, { needs, time }] of Object.entries(INTERFACES)) {
        const isTooCostly = feature.isCostly && source !== createShortClip && !costly;
        if (!feature[needs] || isTooCostly || !new RegExp(rows).test(`${name}: ${length}, ${interfaceName}`)) continue;
        files ??= await prepareFiles(source);
        const home = await createHome(feature);
        const { seconds, cpu } = await time(feature, { ...files, home, out: (suffix) => join(home, `out.${suffix}`) });
        const figure = `${seconds.toFixed(1)} (${cpu.toFixed(1)})`;
        table[name] = { ...table[name], [`${length}, ${interfaceName}`]: figure };
        console.error(`${name}: ${length}, ${interfaceName}: ${figure}`);
        rmSync(home, { recursive: true });
      }
    }
  }
} finally {
  rmSync(tempDirectory, { recursive: true });
}
console.log(`Seconds by the clock (and of CPU). The load average was ${loadavg()[0].toFixed(1)}.`);
console.table(
  table,
  Object.keys(LENGTHS).flatMap((length) =>
    Object.keys(INTERFACES).map((interfaceName) => `${length}, ${interfaceName}`),
  ),
);
