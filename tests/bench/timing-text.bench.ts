// The features that need no landmarks, through the command line and the window, on 10 seconds and on two hours with 3,000
// cues. Linux only, for /proc. It prints CPU seconds.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createProjectForVideo } from '../../src-main/jobs/project';
import { exportSubtitles, loadSubtitles } from '../../src-main/jobs/subtitles';
import { writeProject } from '../../src-main/store/projects';
import { shiftSpan } from '../../src-shared/span';
import { launchApp } from '../e2e/app-driver';
import { runCli } from '../support/cli';
import { runFfmpegSync } from '../video/support';
import { createLongEpisode } from './long-episode';
import { runTimed } from './measure';

const COMMANDS = {
  check: ({ project }) => ['check', project],
  'write SCC': ({ project, getPath }) => ['convert', project, '-o', getPath('cues.scc')],
  'read SCC': ({ getPath }) => ['convert', getPath('cues.scc'), '-o', getPath('from-scc.srt')],
  'write SAMI': ({ project, getPath }) => ['convert', project, '-o', getPath('cues.smi')],
  'read SAMI': ({ getPath }) => ['convert', getPath('cues.smi'), '-o', getPath('from-sami.srt')],
  'change the frame rate': ({ subtitles, getPath }) => [
    ...['convert', subtitles, '-o', getPath('retimed.srt')],
    ...['--from-fps', '25', '--to-fps', '24'],
  ],
};

const waitForMessage = ({ page }, text) => page.locator('#message', { hasText: text }).waitFor();
const waitForPaint = ({ page }) =>
  page.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done)))');

/** They run in this order in one window. */
const WINDOW_STEPS = {
  async open(window, { project }) {
    await window.dropFiles(project);
    await window.waitForVideoFrame();
  },
  async check(window) {
    await window.clickMenuItem('export');
    await window.page.locator('#export-checklist').waitFor();
  },
  async 'preview burned-in subtitles'(window) {
    await window.page.getByRole('radio', { name: /burned in/ }).check();
    await window.page.locator('#burn-in-preview').waitFor();
    await window.press('Escape');
  },
  'write SCC': (window, { getPath }) => window.exportTo(getPath('window.scc'), { format: 'scc' }),
  async 'check the spelling'(window) {
    await window.clickMenuItem('checkSpelling');
    await window.page.locator('mark').or(window.page.getByText('No spelling mistakes')).waitFor();
    await window.press('Escape');
  },
  async 'type 20 letters'(window) {
    await window.page.locator('#cue-text').pressSequentially('twenty letters typed');
    await window.press('Escape');
  },
  async 'make every cue bold'(window) {
    await window.clickMenuItem('selectAll');
    await window.clickMenuItem('bold');
  },
  async 'add a language from subtitles'(window, { translation }) {
    await window.stubDialogs(translation);
    await window.clickMenuItem('languages');
    await window.dialogButton('From subtitles or a script…').click();
    await waitForMessage(window, 'Added');
    await window.press('Escape');
  },
  async 'open a script'(window, { video, script }) {
    await window.dropFiles(video, script);
    await window.page
      .getByText('The times of this script are only rough')
      .or(window.button(/^Show all \d/))
      .first()
      .waitFor();
  },
  async 'read SCC'(window, { video, getPath }) {
    await window.dropFiles(video, getPath('cues.scc'));
    await window.page.locator('header', { hasText: 'cues.scc' }).waitFor();
  },
};

async function createFiles(directory, video, cues) {
  const getPath = (name) => join(directory, name);
  const [subtitles, translation, script, project] = ['cues.srt', 'es.srt', 'script.txt', 'cues.signcue'].map(getPath);
  await exportSubtitles({ cues, output: subtitles });
  const translatedCues = cues.map((cue) => ({
    ...cue,
    text: 'Los subtítulos siguen a la voz, y las señas llegan después.',
  }));
  await exportSubtitles({ cues: translatedCues, output: translation });
  writeFileSync(script, cues.map(({ text }) => text).join('\n'));
  const predictions = cues.map((cue) => ({ ...shiftSpan({ start: cue.start, end: cue.end }, 500), confidence: 0.8 }));
  const contents = { subtitles: await loadSubtitles({ subtitles }), predictions, method: 'motion' };
  await writeProject(project, await createProjectForVideo(video, contents));
  return { video, subtitles, translation, script, project, getPath };
}

/** Includes the work that goes on after `task`, such as saving and drawing. */
const measureCpuUntilIdle = (task) =>
  runTimed(async () => {
    await task();
    while ((await runTimed(() => setTimeout(1000))).cpu > 0.05);
  });

const long = await createLongEpisode(3000);
const { cues } = await loadSubtitles({ subtitles: long.subtitles });
const table = {};
for (const length of ['10 s', '2 hours']) {
  const directory = mkdtempSync(join(tmpdir(), 'signcue-timing-'));
  const [home, clip] = [join(directory, 'home'), join(directory, 'clip.mp4')];
  runFfmpegSync('-t', '10', '-i', long.video, '-c', 'copy', clip);
  const files = await (length === '10 s'
    ? createFiles(directory, clip, cues.slice(0, 3))
    : createFiles(directory, long.video, cues));
  const record = (name, column, { cpu }) =>
    (table[name] = { ...table[name], [`${length}, ${column}`]: cpu.toFixed(1) });
  for (const [name, getArgs] of Object.entries(COMMANDS)) {
    const result = await runTimed(() => runCli(getArgs(files), { env: { ...process.env, SIGNCUE_HOME: home } }));
    assert.equal(result.status, name === 'check' ? 1 : 0, result.stderr);
    record(name, 'command', result);
  }
  const window = await launchApp([], { home });
  window.page.setDefaultTimeout(120_000);
  await measureCpuUntilIdle(() => window.button('Open files').waitFor());
  for (const [name, runStep] of Object.entries(WINDOW_STEPS))
    record(name, 'window', await measureCpuUntilIdle(() => runStep(window, files).then(() => waitForPaint(window))));
  await window.close();
  rmSync(directory, { recursive: true });
}
console.table(table);
