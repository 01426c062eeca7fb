import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { describeVideo } from '../../src-main/jobs/project';
import { createProject } from '../../src-shared/project';
import { createCue } from '../shared/cues';
import { launchApp } from './app-driver';
import { copySample } from './support';

/** The page of a 1280×720 window, below its menu bar. */
const PAGE_SIZE = [1280, 693];
const { directory, video, project } = copySample();
let window;

async function setZoom(zoomFactor) {
  await window.evaluateInMain(
    ({ BrowserWindow }, [size, zoomFactor]) => {
      const [browserWindow] = BrowserWindow.getAllWindows();
      browserWindow.setContentSize(...size);
      browserWindow.webContents.setZoomFactor(zoomFactor);
    },
    [PAGE_SIZE, zoomFactor],
  );
  await window.page.waitForFunction((width) => innerWidth === width, PAGE_SIZE[0] / zoomFactor);
}

/** The controls that a pointer cannot hit after scrolling as a user can, or that show no text and have no tooltip. */
const findUnusableControls = () =>
  window.page.evaluate(() => {
    const root = document.querySelector('dialog[open]') ?? document;
    const isUsable = (control) => {
      control.scrollIntoView({ block: 'center', inline: 'center' });
      const { x, y, width, height } = control.getBoundingClientRect();
      const isHit = control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      const isPageScrolled = [document.body, document.documentElement].some(
        (node) => node.scrollTop + node.scrollLeft > 0,
      );
      return isHit && !isPageScrolled && (control.tagName !== 'BUTTON' || control.textContent.trim() || control.title);
    };
    return [...root.querySelectorAll('button, input, select, textarea, summary')]
      .filter((control) => control.checkVisibility() && !isUsable(control))
      .map((control) => control.outerHTML.slice(0, 200));
  });

beforeAll(async () => {
  const cues = Array.from({ length: 14 }, (_, id) => ({
    ...createCue(id, 3000 * id, 3000 * id + 2500, 'Signcue watches the hands, and moves\neach cue to its signs.'),
    sourceIndex: undefined,
    predicted: { start: 3000 * id, end: 3000 * id + (id === 8 ? 7000 : 2800), confidence: id % 4 ? 0.9 : 0.3 },
  }));
  writeFileSync(project, JSON.stringify({ ...createProject(await describeVideo(video), { method: 'motion' }), cues }));
  window = await launchApp([project]);
  await window.waitForVideoFrame();
});
afterAll(() => window.close());

it('at 1280×720 shows eight cues of two lines, and gives the video half the height', async () => {
  await setZoom(1);
  const list = await window.page.locator('#cue-list').boundingBox();
  const row = await window.rows.first().boundingBox();
  expect(list.height / row.height).toBeGreaterThanOrEqual(8);
  expect((await window.page.locator('video').boundingBox()).height).toBeGreaterThanOrEqual(360);
});

it('goes from the export checklist to a cue in one click, and reopens the project at that cue', async () => {
  await window.button('Export').click();
  await window.page.getByRole('button', { name: /^Cue 11 .*Overlaps cue 9$/ }).click();
  await window.page.locator('#cue-10[aria-selected=true]').waitFor();
  await window.clickMenuItem('close');
  await window.page.getByRole('button', { name: /^sample / }).click();
  await window.page.locator('#cue-10[aria-selected=true]').waitFor();
});

describe('at 200% zoom every control is usable, and axe-core finds no violation', () => {
  beforeAll(() => setZoom(2));

  async function expectUsable() {
    expect(await findUnusableControls()).toEqual([]);
    expect(await window.getAxeViolations()).toEqual([]);
  }

  it('in the editor and the export dialog', async () => {
    await expectUsable();
    await window.button('Export').click();
    await window.page.getByRole('radio', { name: /burned in/ }).check();
    await window.page.locator('#burn-in-preview').waitFor();
    await expectUsable();
    await window.dialogButton('Cancel').click();
  });

  it('in Models', async () => {
    await window.button('Models').click();
    await window.page.getByRole('listitem').first().getByText('Paid work: no').waitFor();
    await expectUsable();
  });

  it('in Folders', async () => {
    await window.button('Folders').click();
    await expectUsable();
    copyFileSync(video, join(directory, 'second.mp4'));
    await window.stubDialogs(directory);
    await window.button('Choose a folder').click();
    await window.page.locator('#folder-summary', { hasText: '1 failed, 1 to do' }).waitFor();
    await expectUsable();
  });
});
