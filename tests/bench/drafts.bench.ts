// The real window while drafts arrive for two hours of signing. The video is tracked first if it is not in the cache.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { getCachePath } from '../../src-main/store/paths';
import { median, quantile } from '../../src-shared/numbers';
import { launchApp } from '../e2e/app-driver';
import { runCli } from '../support/cli';
import { trainSampleTranslator } from '../support/translator';
import { createLongEpisode } from './long-episode';

const home = mkdtempSync(join(tmpdir(), 'signcue-bench-'));
const { video, subtitles } = await createLongEpisode(1500);
mkdirSync(join(home, 'cache'));
symlinkSync(getCachePath('landmarks'), join(home, 'cache', 'landmarks'));
runCli(['models', 'add', await trainSampleTranslator(join(home, 'tiny.signcue-model'))], {
  env: { ...process.env, SIGNCUE_HOME: home },
});

const window = await launchApp([video, subtitles], { home });
const { page } = window;
await window.waitForVideoFrame();
await window.press('ControlOrMeta+t');
await window.dialogButton('Translate').click();
await page.locator('#tally', { hasText: 'drafts' }).waitFor({ timeout: 3_600_000 });

// A message that is posted from an animation frame arrives once that frame is painted.
await page.evaluate(`{
  window.times = [];
  addEventListener('keydown', ({ timeStamp }) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => times.push(performance.now() - timeStamp);
    port2.postMessage(0);
  }), true);
}`);

async function measureLatency(name, shouldContinue) {
  await page.evaluate('times.length = 0');
  for (let count = 0; await shouldContinue(count); count++) {
    await window.press(count % 2 ? 'a' : 'ArrowDown');
    await page.waitForTimeout(250);
  }
  const ms = await page.evaluate('times');
  console.log(`| ${name} | ${median(ms).toFixed(0)} ms | ${quantile(ms, 0.95).toFixed(0)} ms | ${ms.length} |`);
}

console.log('| From a key to the screen | Median | 95th percentile | Samples |\n|---|---|---|---|');
await measureLatency('While drafts arrive', () => window.button('Stop: Translating').isVisible());
await measureLatency('After the last', (count) => count < 60);
console.log(
  `\n${(await page.locator('#tally').innerText()).replaceAll('\n', ', ')}. The load average was ${loadavg()[0].toFixed(1)}.`,
);
await window.close();
rmSync(home, { recursive: true });
