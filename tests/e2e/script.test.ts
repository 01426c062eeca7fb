import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { computeSpanIou } from '../../src-main/align/metrics';
import { getCueSpan } from '../../src-shared/cue';
import { readCues } from '../support/cues';
import { cacheLandmarks } from '../support/shared-fixtures';
import { SAMPLE } from '../support/videos';
import { launchApp } from './app-driver';
import { copySample, expectPoll } from './support';

let window, files, reference;
const readSpans = async () => (await window.readSavedCues(files.project)).map(getCueSpan);
const countHits = (spans) => spans.filter((span, i) => i !== 6 && computeSpanIou(span, reference[i]) >= 0.5).length;

beforeAll(async () => {
  files = copySample();
  rmSync(files.subtitles);
  reference = await readCues(SAMPLE.truth);
  await cacheLandmarks(SAMPLE.video);
  window = await launchApp();
});
afterAll(() => window.close());

it('opens a dropped script as cues without a prior', async () => {
  const script = join(files.directory, 'from the client.txt');
  writeFileSync(script, `ANA:\n${reference.map(({ text }) => text).join('\r\n\r\n')}`);
  await window.button('Open files').waitFor();
  await window.dropFiles(files.video, script);
  await window.page.getByText('No speech model is installed').waitFor();
  await window.saveAs(files.project);
  const cues = await window.readSavedCues(files.project);
  expect(cues.map(({ text }) => text.prior)).toEqual(reference.map(({ text }, i) => (i === 0 ? `ANA: ${text}` : text)));
  expect(cues.filter(({ prior }) => prior)).toEqual([]);
});

it('aligns every signed cue', async () => {
  await window.align();
  expect(countHits(await readSpans())).toBe(11);
});

it('moves the later cues at once when one is fixed', async () => {
  const before = await readSpans();
  await window.rows.nth(2).click();
  await window.clickMenuItem('zoomToFit');
  const getCenter = ({ start, end }) => (start + end) / 2;
  await window.drag(getCenter(before[2]), getCenter(before[4]), 'predicted');
  await expectPoll(async () => (await readSpans())[3].start).toBeGreaterThan(getCenter(before[4]));
  await window.press('ControlOrMeta+Z');
  await expectPoll(readSpans).toEqual(before);
});

it('opens pasted text as a separate project, split by the quality rules', async () => {
  const text = reference
    .slice(0, 4)
    .map(({ text }) => text)
    .join(' ');
  await window.evaluateInMain(({ clipboard }, text) => clipboard.writeText(text), text);
  await window.press('ControlOrMeta+V');
  await expectPoll(() => window.page.getByRole('dialog').getByRole('textbox').inputValue()).toBe(text);
  expect(await window.getAxeViolations()).toEqual([]);
  await window.dialogButton('Use this script').click();
  await expectPoll(() => window.rows.count()).toBe(4);
  await window.page.getByRole('button', { name: /^Show all/ }).click();
  const notes = await window.page.getByRole('textbox', { name: 'Notes' }).inputValue();
  expect(notes).toContain('Pasted text opened as a separate project');
});
