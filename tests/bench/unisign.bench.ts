// Uni-Sign at its full size, with made-up weights: its peak memory, and its time for a minute of signing.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { analyseVideo } from '../../src-main/vision/analyse';
import { loadModel } from '../../src-main/models/library';
import { openVisualEncoder } from '../../src-main/features/registry';
import { TextGenerator } from '../../src-main/translate/text/generator';
import { probeVideo } from '../../src-main/video/probe';
import { launchApp } from '../e2e/app-driver';
import { getSharedPath } from '../support/files';
import { runTimed } from './measure';
import { createFullSizeUniSign } from './unisign-files';

const MEASURED_CLI = join(import.meta.dirname, 'measured-cli.mjs');
const MAX_RSS_BYTES = 4e9;
const [PHRASES, PHRASE_MS, TOKENS] = [15, 4000, 24];

const files = createFullSizeUniSign();
const path = getSharedPath('data/episodes/asl-12.mp4');
const video = { path, info: await probeVideo(path), track: (await analyseVideo(path)).track };
const home = mkdtempSync(join(tmpdir(), 'signcue-unisign-'));
const env = { ...process.env, SIGNCUE_HOME: home, USAGE: join(home, 'usage.json') };
const model = join(home, 'models/filled.signcue-model');

const runInNode = (args, env) => execFileSync(process.execPath, [MEASURED_CLI, ...args], { env, stdio: 'pipe' });

async function runInElectron(args, env) {
  const window = await launchApp([], { home });
  const run = ({ utilityProcess }, [program, args, env]) =>
    new Promise((resolve) => utilityProcess.fork(program, args, { env }).once('exit', resolve));
  const status = await window.evaluateInMain(run, [MEASURED_CLI, args, env]).finally(() => window.close());
  if (status !== 0) throw new Error(`The utility process ended with ${status}.`);
}

async function measureMemory() {
  // Longer than the 256 frames that Uni-Sign reads.
  writeFileSync(join(home, 'long.srt'), '1\n00:00:05,000 --> 00:00:17,000\nA long cue\n');
  const translate = ['translate', path, join(home, 'long.srt'), '-o', join(home, 'out.srt'), '--model', model];
  translate.push('--sign-language', 'ASL');
  const rows = {};
  for (const [runtime, run] of Object.entries({ Node: runInNode, 'utility process': runInElectron })) {
    for (const [job, args, jobEnv] of [
      ['import', ['models', 'add', files, '--sign-language', 'ASL'], env],
      ['load, and the longest cue', translate, { ...env, SIGNCUE_HOME: process.env.SIGNCUE_HOME }],
    ]) {
      await run([...args, '--overwrite'], jobEnv);
      const { maxRSS, userCPUTime, systemCPUTime, wall } = JSON.parse(readFileSync(env.USAGE, 'utf8'));
      if (maxRSS * 1024 >= MAX_RSS_BYTES) process.exitCode = 1;
      rows[`${job}, ${runtime}`] = {
        'peak GB': +((maxRSS * 1024) / 1e9).toFixed(2),
        'wall s': +wall.toFixed(1),
        'CPU s': +((userCPUTime + systemCPUTime) / 1e6).toFixed(1),
      };
    }
  }
  console.table(rows);
}

async function measureTime() {
  const rows = {};
  async function timeStage(name, task) {
    const { result, seconds, cpu } = await runTimed(async () => ({ result: await task() }));
    const { 'wall s': wall = 0, 'CPU s': used = 0 } = rows[name] ?? {};
    rows[name] = { 'wall s': +(wall + seconds).toFixed(2), 'CPU s': +(used + cpu).toFixed(2) };
    return result;
  }
  const [generator, visualEncoder] = await timeStage('load, once', async () => {
    const loaded = await loadModel(model);
    return [await TextGenerator.open(loaded.parts.text), await openVisualEncoder(loaded, {})];
  });
  for (let phrase = 0; phrase < PHRASES; phrase++) {
    const start = 2000 * phrase;
    const features = await timeStage('poses and their encoder', () =>
      visualEncoder.encode(video, { start, end: start + PHRASE_MS }),
    );
    // Random weights never emit the end token, so limit each output to a typical length.
    await timeStage('mT5, 4 beams', () => generator.generateText(features, { maxTokens: TOKENS, stopLoops: false }));
  }
  console.log(`A minute at 25 frames a second: ${PHRASES} phrases of ${TOKENS} tokens.`);
  console.table(rows);
  console.log(`Peak of this process: ${((process.resourceUsage().maxRSS * 1024) / 1e9).toFixed(2)} GB`);
}

try {
  await measureMemory();
  await measureTime();
} finally {
  rmSync(home, { recursive: true });
}
