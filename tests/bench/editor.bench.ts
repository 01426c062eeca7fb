// The real window on a project of 3,000 cues over two hours. The video is tracked first if it is not in the cache.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { alignFile } from '../../src-main/jobs/align-file';
import { loadAligner } from '../../src-main/models/library';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { getCachePath } from '../../src-main/store/paths';
import { readProject } from '../../src-main/store/projects';
import { median, quantile } from '../../src-shared/numbers';
import { launchApp } from '../e2e/app-driver';
import { createLongEpisode } from './long-episode';

const LAUNCHES = 5;
const MOVES = 120;
const EDITS = 30;

const home = mkdtempSync(join(tmpdir(), 'signcue-bench-'));
const project = join(home, 'long.signcue');
const { video, subtitles } = await createLongEpisode(3000);
await alignFile({ video, subtitles: await loadSubtitles({ subtitles }), output: project, method: 'best' });
const { cues } = await readProject(project);
mkdirSync(join(home, 'cache'));
symlinkSync(getCachePath('landmarks'), join(home, 'cache', 'landmarks'));
writeFileSync(join(home, 'settings.json'), JSON.stringify({ acceptedTerms: [(await loadAligner()).terms] }));

const results = {};
const recordSamples = (name, ms) => (results[name] ??= []).push(...[ms].flat());

let window;
for (let run = 0; run < LAUNCHES; run++) {
  await window?.close();
  let started = performance.now();
  window = await launchApp([], { home });
  await window.page.waitForFunction(() => document.querySelector('main button'));
  recordSamples('Launch to the first screen', performance.now() - started);
  started = performance.now();
  await window.dropFiles(project);
  await window.page.waitForFunction(() => document.querySelector('[role=option]'));
  recordSamples('Open: cues and timeline', performance.now() - started);
  await window.waitForVideoFrame();
  recordSamples('Open: the picture too', performance.now() - started);
  if (run < LAUNCHES - 1) continue;
  await window.page.locator('[aria-label=Landmarks]:enabled').waitFor({ timeout: 120_000 });
  recordSamples('Open: hand motion too', performance.now() - started);
  await window.page.getByText('Getting ready').waitFor({ state: 'detached', timeout: 600_000 });
  recordSamples('Open: ready to realign', performance.now() - started);
}
const { page } = window;

// A message that is posted from an animation frame arrives once that frame is painted.
await page.evaluate(`{
  window.times = [];
  const timeUntilPainted = (from) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => times.push(performance.now() - from);
    port2.postMessage(0);
  });
  for (const type of ['pointermove', 'wheel', 'scroll'])
    addEventListener(type, () => window.timed === type && timeUntilPainted(performance.now()), true);

  let pressedAt, isRealigning;
  addEventListener('keydown', () => (pressedAt = performance.now()), true);
  const post = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (message) {
    if (message.m === 'applyDocumentPatch' && isRealigning && window.timed === 'realign') timeUntilPainted(pressedAt);
    if (message.m === 'applyDocumentPatch' || message.m === 'realignAround') isRealigning = message.m === 'realignAround';
    post.call(this, message);
  };
}`);

async function measureLatency(name, event, count, step) {
  await page.waitForTimeout(1500);
  await page.evaluate(`times.length = 0, timed = '${event}'`);
  for (let index = 0; index < count; index++) await step(index);
  await page.waitForTimeout(100);
  recordSamples(name, await page.evaluate('timed = undefined, times'));
}

async function dragAndScroll(zoom) {
  const { start, end } = cues[3].predicted;
  await window.press('Home');
  const [x, y] = await window.getTimelinePoint((start + end) / 2, 'predicted');
  await page.mouse.move(x, y);
  await page.mouse.down();
  await measureLatency(`Drag a cue, ${zoom}`, 'pointermove', MOVES, (index) => page.mouse.move(x + 4 + 2 * index, y));
  await window.press('Escape');
  await page.mouse.up();
  await measureLatency(`Scroll the timeline, ${zoom}`, 'wheel', MOVES, () => page.mouse.wheel(0, 5));
}

await page.locator('#cue-3').click();
await dragAndScroll('36 s in view');
await window.press('0', '=');
await dragAndScroll('75 min in view');
await page.locator('#cue-list').hover();
await measureLatency('Scroll the cue list', 'scroll', MOVES, () => page.mouse.wheel(0, 100));

await window.press('1');
await measureLatency('Edit to realigned neighbours on screen', 'realign', EDITS, async (index) => {
  await window.press('n', 'Space');
  await page.waitForTimeout(1500);
  await window.press('r');
  await page.waitForFunction((done) => globalThis.times.length > done, index, { polling: 200 });
});
await window.close();
rmSync(home, { recursive: true });

console.log('| | Median | 95th percentile | Samples |\n|---|---|---|---|');
for (const [name, ms] of Object.entries(results)) {
  const [p50, p95] = [median(ms), quantile(ms, 0.95)].map((value) => `${value.toFixed(value < 30 ? 1 : 0)} ms`);
  console.log(`| ${name} | ${p50} | ${p95} | ${ms.length} |`);
}
console.log(`\nThe load average was ${loadavg()[0].toFixed(1)}.`);
