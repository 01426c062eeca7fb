import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { probeVideo } from '../../src-main/video/probe';
import { getFixturePath } from '../subtitles/support';
import { readCues } from '../support/cues';
import { copySample, expectPoll } from './support';
import { launchApp } from './app-driver';

let window, files;
const getCueInputValue = () => window.page.locator('#cue-text').inputValue();
const selectOption = (name) => window.page.getByRole('dialog').getByRole('option', { name }).click();
const waitForTitle = (name) => window.page.locator('header', { hasText: name }).waitFor();

beforeAll(async () => {
  files = copySample();
  window = await launchApp([files.subtitles]);
  await window.waitForVideoFrame();
});
afterAll(() => window.close());

it('keeps the edits of subtitles that others replace', async () => {
  await window.press('r');
  await window.dropFiles(getFixturePath('subtitles/14-header-note-style.vtt'));
  await window.page.getByText('Your work on the other subtitles is kept').waitFor();
  await window.dropFiles(files.subtitles);
  await window.page.getByText('Your earlier edits of these subtitles are back').waitFor();
  await window.press('ArrowUp');
  expect(await window.page.getByLabel('End', { exact: true }).inputValue()).toBe('0:02.440');
});

it('stays in the project when a dropped file is bad', async () => {
  writeFileSync(join(files.directory, 'broken.mp4'), 'not a video');
  await window.dropFiles(join(files.directory, 'broken.mp4'));
  expect(await window.page.getByRole('alert').innerText()).toContain('broken.mp4');
  expect(await window.page.locator('#tally').innerText()).toContain('1 of 12');
  expect(await getCueInputValue()).toBe('Welcome to Signcue.');
});

it('accepts a drop after the element under the pointer is removed', async () => {
  const drag = await window.startFileDrag(getFixturePath('subtitles/14-header-note-style.vtt'));
  const overlay = await window.page.evaluateHandle(() =>
    document.body.appendChild(Object.assign(document.createElement('div'), { style: 'position: fixed; inset: 0' })),
  );
  await drag('dragEnter', 'dragOver', 'dragOver');
  await window.page.getByText('Drop to open').waitFor();
  await overlay.evaluate((element) => element.remove());
  await drag('drop');
  await waitForTitle('14-header-note-style.vtt');
  await window.page.getByText('Drop to open').waitFor({ state: 'hidden' });
});

it('names the lines that it cannot read', async () => {
  const path = join(files.directory, 'torn.srt');
  writeFileSync(path, '1\n00:00:01,000 --> 00:00:02,000\nOne\n\n2\n00:00:0x,000 --> never\nTwo\n');
  await window.dropFiles(path);
  await window.page
    .getByRole('status')
    .filter({ hasText: /torn.srt.*line \d/ })
    .waitFor();
});

it('reads the text again in another encoding, and keeps the edits', async () => {
  const path = getFixturePath('subtitles/07-windows-1250.srt');
  await window.dropFiles(path);
  await waitForTitle('07-windows-1250.srt');
  await window.press('u', 'ArrowDown');
  await window.clickMenuItem('chooseEncoding');
  await selectOption('Cyrillic (Windows)');
  const [[, right], [, cyrillic]] = [await readCues(path), await readCues(path, { encoding: 'windows-1251' })];
  expect(cyrillic.text).not.toBe(right.text);
  await expectPoll(getCueInputValue).toBe(cyrillic.text);
  expect(await window.page.locator('#tally').innerText()).toMatch(/^1 of/);
});

it("offers the video's timecode as the start of the programme, and takes another", async () => {
  await window.dropFiles(
    getFixturePath('video/prores-ten-hour.mov'),
    getFixturePath('subtitles/20-ten-hour-start.stl'),
  );
  await waitForTitle('20-ten-hour-start.stl');
  const getStartText = () => window.page.getByLabel('Start', { exact: true }).inputValue();
  expect(await getStartText()).toMatch(/^0:0\d\./);
  await window.clickMenuItem('chooseProgrammeStart');
  await window.page.getByRole('option', { name: "10:00:00:00, the video's own" }).waitFor();
  await selectOption('01:00:00:00');
  await expectPoll(getStartText).toMatch(/^9:00:0\d\./);
});

it('exports copies of a video with a track and burned in', async () => {
  const video = getFixturePath('video/two-subtitle-tracks.mkv');
  await window.dropFiles(video);
  await selectOption(/fra/);
  await waitForTitle('two-subtitle-tracks');

  const [withTrack, burned] = ['track.mkv', 'burned.mp4'].map((name) => join(files.directory, name));
  await window.exportTo(withTrack, { make: /subtitle track/ });
  await window.exportTo(burned, { make: /burned in/ });
  expect((await probeVideo(withTrack)).subtitleTracks).toHaveLength(3);
  expect(await probeVideo(burned)).toMatchObject({
    durationMs: (await probeVideo(video)).durationMs,
    subtitleTracks: [],
  });
});

it.runIf(process.platform === 'linux')(
  'keeps the project intact on a full disk, and saves once there is space',
  async () => {
    // The window shares memory through files, so the limit has to be high, and the project larger still.
    const large = join(files.directory, 'large.vtt');
    writeFileSync(large, `WEBVTT\n\nNOTE ${'long '.repeat(1_600_000)}\n\n00:01.000 --> 00:02.000\nOne\n`);
    await window.dropFiles(files.video, large);
    await waitForTitle('large.vtt');
    await window.saveAs(files.project);
    const before = readFileSync(files.project, 'utf8');
    const limitWrites = (bytes) => execFileSync('prlimit', [`--pid=${window.app.process().pid}`, `--fsize=${bytes}:`]);
    // Unlike a full disk, the limit also sends a signal that would end the process.
    await window.evaluateInMain(() => void process.on('SIGXFSZ', () => {}));
    limitWrites(8_000_000);
    await window.press('r');
    await window.page.getByRole('alert').filter({ hasText: 'Your latest edits are not saved' }).waitFor();
    expect(readFileSync(files.project, 'utf8') === before).toBe(true);

    const promptMessage = window.evaluateInMain(
      ({ dialog }) =>
        new Promise(
          (resolve) => (dialog.showMessageBox = async (_, { message }) => (resolve(message), { response: 0 })),
        ),
    );
    await window.clickMenuItem('close');
    expect(await promptMessage).toBe('Your latest edits could not be saved');
    limitWrites('unlimited');
    expect((await window.readSavedCues(files.project))[0].edited).toEqual({ start: 1000, end: 2040 });
    expect(await window.page.getByRole('alert').count()).toBe(0);
    expect(readdirSync(files.directory).filter((name) => name.startsWith('.'))).toEqual([]);
  },
);

it('does not overwrite an externally modified project, and continues in a copy', async () => {
  const { video, project, directory } = copySample();
  await window.dropFiles(video, getFixturePath('subtitles/15-no-hours-entities.vtt'));
  await waitForTitle('15-no-hours-entities.vtt');
  await window.saveAs(project);
  const modifyExternally = (edited) => {
    const stored = JSON.parse(readFileSync(project, 'utf8'));
    stored.cues[0].text.edited = edited;
    writeFileSync(project, JSON.stringify(stored));
    return JSON.stringify(stored);
  };
  modifyExternally('Theirs');
  // The same video and subtitles lead to the project that was saved beside them.
  await window.dropFiles(video, getFixturePath('subtitles/15-no-hours-entities.vtt'));
  await expectPoll(getCueInputValue).toBe('Theirs');

  const externalContent = modifyExternally('Theirs again');
  await window.page.locator('#cue-text').fill('Mine');
  await window.page.getByRole('alert').filter({ hasText: 'sample (my edits)' }).waitFor();
  expect((await window.readSavedCues(join(directory, 'sample (my edits).signcue')))[0].text.edited).toBe('Mine');
  expect(readFileSync(project, 'utf8')).toBe(externalContent);
});

it('relinks a video that was moved, from the list of recent projects', async () => {
  const { video, project, directory } = copySample();
  await window.dropFiles(video, getFixturePath('subtitles/11-no-indexes.srt'));
  await waitForTitle('11-no-indexes.srt');
  await window.saveAs(project);
  await window.clickMenuItem('close');
  await window.button('Open files').waitFor();
  renameSync(video, join(directory, 'moved.mp4'));
  await window.page.getByTitle(project).click();
  await window.stubDialogs(join(directory, 'moved.mp4'));
  await window.button('Find the video').click();
  await window.waitForVideoFrame();
  await expectPoll(() => JSON.parse(readFileSync(project, 'utf8')).video.relativePath).toBe('moved.mp4');
});

it('opens a video with NAME.live.srt, announces a second project, and resumes the recent one', async () => {
  const { video, subtitles, directory } = copySample();
  const [livePath, otherPath] = ['sample.live.srt', 'other.srt'].map((name) => join(directory, name));
  writeFileSync(livePath, readFileSync(subtitles, 'utf8').replace('Welcome', 'Live welcome'));
  writeFileSync(otherPath, '1\n00:00:01,000 --> 00:00:02,000\nOther\n');
  rmSync(subtitles);
  await window.dropFiles(video);
  await waitForTitle('sample.live.srt');

  await window.dropFiles(otherPath);
  await window.page.getByText('other.srt opened as a separate project').waitFor();
  await window.page.locator('#cue-text').fill('Edited');
  await window.clickMenuItem('close');
  await window.button('Open files').waitFor();
  await window.dropFiles(video);
  await waitForTitle('other.srt');
  await expectPoll(getCueInputValue).toBe('Edited');
});

it('starts the Open dialog beside the project, and otherwise in the directory that was last chosen', async () => {
  const getDefaultPath = async () => {
    await window.evaluateInMain(({ dialog }) => {
      globalThis.defaultPath = new Promise(
        (resolve) => (dialog.showOpenDialog = async (_, options) => (resolve(options.defaultPath), { filePaths: [] })),
      );
    });
    await window.clickMenuItem('open');
    return window.evaluateInMain(() => globalThis.defaultPath);
  };
  const [dropped, chosen] = [copySample(), copySample()];
  writeFileSync(join(dropped.directory, 'dialog.srt'), '1\n00:00:01,000 --> 00:00:02,000\nDialog\n');
  await window.dropFiles(dropped.video, join(dropped.directory, 'dialog.srt'));
  await waitForTitle('dialog.srt');
  expect(await getDefaultPath()).toBe(dropped.directory);
  await window.saveAs(chosen.project);
  await window.clickMenuItem('close');
  await window.button('Open files').waitFor();
  expect(await getDefaultPath()).toBe(chosen.directory);
});
