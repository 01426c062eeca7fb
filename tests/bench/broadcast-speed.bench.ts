// Compares a cold `signcue align` of real television with version 0.2.0, which it builds on first use.
// `--calls` counts inference calls instead, with a GPU's batch size.
import { execFileSync, execSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { GPU_BATCH_SIZE } from '../../src-main/vision/detectors/networks';
import { probeVideo } from '../../src-main/video/probe';
import { CLI_PATH } from '../support/cli';
import { getSharedPath } from '../support/files';
import { runFfmpegSync } from '../video/support';
import { runTimed } from './measure';

const BASELINE_COMMIT = 'dd91502';
const root = resolve(import.meta.dirname, '../..');
const baselineDirectory = join(root, '.bench', BASELINE_COMMIT);
const baselineCli = join(baselineDirectory, 'out/main/signcue.js');
if (!existsSync(baselineCli)) {
  mkdirSync(baselineDirectory, { recursive: true });
  const archive = execFileSync('git', ['archive', BASELINE_COMMIT], { cwd: root, maxBuffer: 2 ** 28 });
  execFileSync('tar', ['-x'], { cwd: baselineDirectory, input: archive });
  execSync('npm run setup && npm run build', { cwd: baselineDirectory, stdio: 'inherit' });
}

const directory = mkdtempSync(join(tmpdir(), 'signcue-broadcast-speed-'));
const getBroadcastPath = (name) => getSharedPath('data/broadcast', name);

/** Re-encodes the second minute of lsp-02 at about a broadcaster's quality. */
function createExcerpt(name, ...args) {
  const path = join(directory, name);
  runFfmpegSync('-ss', '60', '-t', '60', '-i', getBroadcastPath('lsp-02.mp4'), ...args, '-preset', 'veryfast', path);
  return path;
}

/** Only the tracker's time matters for an excerpt, so it takes the whole programme's cues. */
function runAlign(cli, video, env) {
  const home = mkdtempSync(join(directory, 'home-'));
  const subtitles = getBroadcastPath(video.endsWith('lsp-01.mp4') ? 'lsp-01.speech.srt' : 'lsp-02.speech.srt');
  execFileSync(process.execPath, [cli, 'align', video, subtitles, '-o', join(home, 'out.srt'), '--device', 'cpu'], {
    stdio: 'ignore',
    env: { ...process.env, SIGNCUE_HOME: home, ...env },
  });
}

function countCalls(cli, video) {
  const path = join(directory, 'calls');
  rmSync(path, { force: true });
  runAlign(cli, video, {
    NODE_OPTIONS: `--import ${import.meta.resolve('./count-inference-calls.mjs')}`,
    COUNTED_CLI: cli,
    INFERENCE_CALLS: path,
    SIGNCUE_BATCH_SIZE: `${GPU_BATCH_SIZE}`,
  });
  return statSync(path).size;
}

async function compareCalls(video) {
  const minutes = (await probeVideo(video)).durationMs / 60_000;
  const [before, after] = [baselineCli, CLI_PATH].map((cli) => countCalls(cli, video) / minutes);
  return { '0.2.0, a minute': Math.round(before), now: Math.round(after), 'times fewer': (before / after).toFixed(1) };
}

async function compareTimes(video) {
  const [before, after] = [
    await runTimed(() => runAlign(baselineCli, video)),
    await runTimed(() => runAlign(CLI_PATH, video)),
  ];
  return {
    '0.2.0, s': before.seconds.toFixed(1),
    'now, s': after.seconds.toFixed(1),
    'CPU s': `${after.cpu.toFixed(1)} against ${before.cpu.toFixed(1)}`,
    'times faster': (before.seconds / after.seconds).toFixed(1),
  };
}

const table = {};
if (process.argv.includes('--calls')) {
  table['lsp-02'] = await compareCalls(getBroadcastPath('lsp-02.mp4'));
  table['one minute'] = await compareCalls(createExcerpt('720p.mp4'));
} else {
  for (const name of ['lsp-01', 'lsp-02']) table[name] = await compareTimes(getBroadcastPath(`${name}.mp4`));
  table['a minute at 1080p'] = await compareTimes(createExcerpt('1080p.mp4', '-vf', 'scale=1920:1080'));
}
console.table(table);
rmSync(directory, { recursive: true });
