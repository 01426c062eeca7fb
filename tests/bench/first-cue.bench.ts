// The time from dropping an hour of television on the real window until its first cue can be reviewed, with an empty home.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadAligner } from '../../src-main/models/library';
import { launchApp } from '../e2e/app-driver';
import { createLongBroadcast } from './long-episode';
import { runTimed } from './measure';

const TIMEOUT_MS = 300_000;
const CASES = {
  'First use, so motion': {},
  'Terms accepted, so best': { acceptedTerms: [(await loadAligner()).terms] },
};

const { video, subtitles } = await createLongBroadcast();
const table = {};
for (const [name, settings] of Object.entries(CASES)) {
  const home = mkdtempSync(join(tmpdir(), 'signcue-bench-'));
  writeFileSync(join(home, 'settings.json'), JSON.stringify(settings));
  const window = await launchApp([], { home, alignsOnOpen: true });
  await window.button('Open files').waitFor();
  const { seconds, cpu } = await runTimed(async () => {
    await window.dropFiles(video, subtitles);
    await window.waitForVideoFrame();
    await window.rows.first().locator('[aria-label$="sure"]').waitFor({ timeout: TIMEOUT_MS });
    await window.press('n');
    await window.page.waitForFunction(() => !document.querySelector('video').paused);
  });
  const status = (await window.page.locator('#tally').innerText()).replaceAll('\n', ', ');
  table[name] = { seconds: seconds.toFixed(1), 'CPU seconds': cpu.toFixed(1), status, load: loadavg()[0].toFixed(1) };
  await window.close();
  rmSync(home, { recursive: true });
}
console.table(table);
