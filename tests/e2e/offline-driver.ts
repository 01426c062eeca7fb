// Starts the command in its arguments, which must open the window on a video with subtitles, and uses that window.
// Playwright's own launcher is avoided because its switches turn off Chromium's background fetches.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chromium } from 'playwright-core';

const [program, ...args] = process.argv.slice(2);
const child = spawn(program, [...args, '--remote-debugging-port=0'], { stdio: ['ignore', 'ignore', 'pipe'] });
const exited = once(child, 'exit');
process.on('exit', () => child.kill());
const endpoint = await new Promise((resolve, reject) => {
  let log = '';
  child.stderr.on('data', (chunk) => {
    const [url] = /ws:\/\/\S+(?=\n)/.exec((log += chunk)) ?? [];
    if (url) resolve(url);
  });
  void exited.then(() => reject(new Error(`The window exited before it opened:\n${log}`)));
});

const [context] = (await chromium.connectOverCDP(endpoint, { timeout: 120_000 })).contexts();
context.setDefaultTimeout(120_000);
const page = context.pages()[0] ?? (await context.waitForEvent('page'));
await page.getByRole('button', { name: 'Align', exact: true }).click();
await page.getByRole('radio', { name: /^Motion/ }).check();
await page
  .getByRole('dialog')
  .getByRole('button', { name: /align$/i })
  .click();
await page.locator('#message', { hasText: 'Aligned' }).waitFor();
// Typing is what would start a spell checker.
await page.locator('#cue-list [role=option]').first().click();
await page.keyboard.press('F2');
await page.locator('textarea:focus').pressSequentially('Speling ');
await page.evaluate(() => void setTimeout(() => window.close()));
const [status] = await exited;
process.exit(status ?? 1);
