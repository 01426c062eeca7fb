import { spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProjectForVideo } from '../../src-main/jobs/project';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { writeProject } from '../../src-main/store/projects';
import { serializeCues, createTextCue, getFixturePath, shiftTextCues } from '../subtitles/support';
import { CLI_PATH, runCli } from '../support/cli';
import { createTempDirectory } from '../support/files';

const CUES = [createTextCue(1000, 1500, 'One'), createTextCue(1600, 1900, 'Two')];

function createWorkspace() {
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, 'in.srt'), serializeCues('srt', CUES));
  const runConvert = (...args) => runCli(['convert', ...args], { cwd });
  return { cwd, runConvert, readJson: (name) => JSON.parse(readFileSync(join(cwd, name), 'utf8')) };
}

test('it converts and shifts, and replaces nothing without --overwrite', () => {
  const { runConvert, readJson } = createWorkspace();
  expect(JSON.parse(runConvert('in.srt', '-o', 'out.JSON', '--shift', '-0.25', '--json').stdout)).toMatchObject({
    cues: 2,
    warnings: [],
  });
  expect(runConvert('in.srt', '-o', 'out.JSON')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--overwrite'),
  });
  expect(readJson('out.JSON')).toEqual(shiftTextCues(CUES, -250));
  expect(runConvert('in.srt', '-o', 'out.JSON', '--shift', '-1.2', '--overwrite').stderr).toContain('now begin at 0');
  expect(readJson('out.JSON')).toEqual([createTextCue(0, 300, 'One'), createTextCue(400, 700, 'Two')]);
});

test('it adds subtitles to a video and extracts them again', () => {
  const { cwd, runConvert, readJson } = createWorkspace();
  copyFileSync(getFixturePath('video/late-start.mp4'), join(cwd, '-a: é.mp4'));
  expect(runConvert('in.srt', '--video=-a: é.mp4', '-o', 'in.mkv', '--shift', '0.1').status).toBe(0);
  expect(runConvert('in.mkv', '-o', 'out.json').status).toBe(0);
  expect(readJson('out.json')).toEqual(shiftTextCues(CUES, 100));
});

test('it exports a project at its predicted times', async () => {
  const { cwd, runConvert, readJson } = createWorkspace();
  const subtitles = await loadSubtitles({ subtitles: join(cwd, 'in.srt') });
  const predictions = shiftTextCues(CUES, 80).map(({ start, end }) => ({ start, end, confidence: 1 }));
  await writeProject(
    join(cwd, 'in.signcue'),
    await createProjectForVideo(getFixturePath('video/no-audio.mp4'), { subtitles, predictions }),
  );
  expect(runConvert('in.signcue', '-o', 'out.json').status).toBe(0);
  expect(readJson('out.json')).toEqual(shiftTextCues(CUES, 80));
});

test.each([
  [['gone.srt', '-o', 'out.vtt'], 1, 'Cannot read gone.srt: there is no such file.'],
  [['in.srt', '-o', 'out.doc'], 1, 'Cannot tell the format of out.doc'],
  [['in.srt', '-o', 'out.mp4'], 1, '--video'],
  [['in.srt', '-o', 'out.vtt', '--shift', 'soon'], 2, 'Give seconds'],
])('%j fails clearly and writes nothing', (args, status, message) => {
  const { cwd, runConvert } = createWorkspace();
  expect(runConvert(...args)).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
  expect(readdirSync(cwd)).toEqual(['in.srt']);
});

test.runIf(process.platform === 'linux')('a read-only directory is reported', () => {
  const { cwd } = createWorkspace();
  chmodSync(cwd, 0o555);
  // Root ignores permissions unless it drops CAP_DAC_OVERRIDE.
  const asUser = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-all'] : [];
  const [command, ...args] = [...asUser, process.execPath, CLI_PATH, 'convert', 'in.srt', '-o', 'out.vtt'];
  const { stderr } = spawnSync(command, args, { cwd, encoding: 'utf8' });
  chmodSync(cwd, 0o755);
  expect(stderr).toBe('signcue: Cannot write out.vtt: the file or its folder is read-only.\n');
});
