// Takes the screenshots for the README and the guide from the built app, on the drawn sample: npm run screenshots
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { _electron, type Locator, type Page } from 'playwright-core';

const ROOT = resolve(import.meta.dirname, '..');
const IMAGE_DIRECTORY = join(ROOT, 'docs', 'images');
const THUMBNAIL_DELAY_MS = 15_000;
const RENDER_DELAY_MS = 1000;
const TIMEOUT_MS = 300_000;

const tempDirectory = mkdtempSync(join(tmpdir(), 'signcue-'));
const app = await _electron.launch({ args: [ROOT], env: { ...process.env, SIGNCUE_HOME: tempDirectory } });
const page = await app.firstWindow();
page.setDefaultTimeout(TIMEOUT_MS);
const dialog = page.getByRole('dialog');

const clickButton = (name: string): Promise<void> => page.getByRole('button', { name, exact: true }).click();

async function pressKeys(...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key, { delay: 250 });
}

async function saveScreenshot(name: string, target: Page | Locator = page): Promise<void> {
  await page.mouse.move(0, 0);
  await page.waitForTimeout(RENDER_DELAY_MS);
  await target.screenshot({ path: join(IMAGE_DIRECTORY, `${name}.png`) });
}

/** Opens a dialog with `shortcut`, captures it once it shows `expectedText`, and closes it. */
async function captureDialog(name: string, shortcut: string, expectedText: string): Promise<void> {
  await pressKeys(shortcut);
  await dialog.getByText(expectedText).first().waitFor();
  await saveScreenshot(name, dialog);
  await pressKeys('Escape');
}

async function captureAlignment(): Promise<void> {
  await clickButton('Try the sample');
  await clickButton('Align');
  await page.locator('#terms').waitFor();
  await saveScreenshot('align', dialog);
  await clickButton('Agree and align');
  await page.locator('#message', { hasText: 'Aligned' }).waitFor();
}

async function captureEditor(): Promise<void> {
  await page.getByRole('option', { name: /Welcome/ }).click();
  await pressKeys('Enter', 'Space');
  await page.getByRole('option', { name: /only a drawing/ }).click();
  await pressKeys('r', 'r', 'r', 'r', 'ArrowDown', 'q', 'ArrowDown', 'ArrowDown', 'ArrowRight', '.', 'v');
  await page.waitForTimeout(THUMBNAIL_DELAY_MS);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await saveScreenshot(`editor-${colorScheme}`);
  }
  await saveScreenshot('timeline', page.locator('.editor > .lower'));
  await pressKeys('v');
}

async function captureBlur(): Promise<void> {
  await clickButton('Blur');
  await page.getByText('Stretches to check').waitFor();
  await page.locator('#blur-preview[data-time]').waitFor();
  await saveScreenshot('blur');
  await clickButton('Back to the cues');
}

/** Shows the plan for a directory of copies of the sample. The system's directory dialog is stubbed. */
async function captureBatch(): Promise<void> {
  const videoDirectory = join(tempDirectory, 'Lessons');
  mkdirSync(videoDirectory);
  for (const name of ['Lesson 1', 'Lesson 2', 'Lesson 3'])
    for (const extension of ['.mp4', '.srt'])
      copyFileSync(join(ROOT, 'resources', 'sample', `sample${extension}`), join(videoDirectory, name + extension));
  await app.evaluate((electron, path) => {
    electron.dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
  }, videoDirectory);
  await clickButton('Folders');
  await clickButton('Choose a folder');
  await page.locator('#folder-summary', { hasText: '3 to do' }).waitFor();
  await saveScreenshot('folders');
}

try {
  await page.getByText('Try the sample').waitFor();
  await saveScreenshot('start');
  await captureAlignment();
  await captureEditor();
  await captureDialog('quality', 'Shift+F4', 'Quality rules');
  await captureDialog('export', 'ControlOrMeta+E', 'A subtitle file');
  await captureDialog('translate', 'ControlOrMeta+T', 'No translator is installed');
  await captureDialog('learn', 'ControlOrMeta+Shift+L', 'Projects');
  await captureDialog('train', 'ControlOrMeta+Alt+L', 'Terms of the model');
  await captureBlur();
  await captureDialog('cache', 'ControlOrMeta+Alt+C', 'Points of the body');
  await captureBatch();
  await clickButton('Models');
  await page.getByRole('heading', { name: 'default', exact: true }).waitFor();
  await saveScreenshot('models');
} finally {
  await app.close();
  rmSync(tempDirectory, { recursive: true });
}
