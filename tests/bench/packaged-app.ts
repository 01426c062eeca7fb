import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchApp } from '../e2e/app-driver';

/** Starts an installed app with an empty home, and with a PATH on which only the packaged ffmpeg can be found. */
export async function launchPackagedApp(program, files) {
  const home = mkdtempSync(join(process.env.SIGNCUE_HOME ?? tmpdir(), 'home-'));
  const window = await launchApp(files, { program, home, cwd: home, env: { PATH: home, SIGNCUE_FFMPEG: undefined } });
  window.page.setDefaultTimeout(180_000);
  await window.waitForVideoFrame();
  return window;
}
