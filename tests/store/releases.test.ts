// Opens the files that earlier releases wrote. Expected values come from the raw JSON, so no rename can change them.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { readModel } from '../../src-main/nn/model-file';
import { BatchRecordStore } from '../../src-main/store/batch-record';
import { hasConsent } from '../../src-main/store/consent';
import { readProject, writeProject } from '../../src-main/store/projects';
import { openSettings } from '../../src-main/store/settings';
import { COMMANDS, getCommandKeys } from '../../src-shared/commands';
import { runCli } from '../support/cli';

const FIXTURES = join(import.meta.dirname, '../fixtures/releases');
const HOME = process.env.SIGNCUE_HOME;
const VIDEOS = join(HOME, 'videos');
const CLIP = join(VIDEOS, 'clip.mp4');
const BATCH_OUTPUT = join(VIDEOS, 'batch');
const RECORD_SUFFIXES = { align: 'signed', translate: 'draft', blur: 'blurred' };

const RELEASES = [
  { release: '0.1.0', projects: ['edited.signcue'], modelNames: ['aligner'], batchSteps: ['align'], batchFlags: [] },
  {
    release: '0.2.0',
    projects: ['edited.signcue', 'drafts.signcue', 'batch/.signcue-batch/clip.draft/drafts.signcue'],
    modelNames: ['aligner', 'translator'],
    batchSteps: ['align', 'translate', 'blur'],
    batchFlags: ['--translate'],
  },
];

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const getStepStatuses = (rows) => rows.filter((row) => row.step).map((row) => `${row.step} ${row.status}`);

function runJsonCommand(...args) {
  const { status, stdout, stderr } = runCli([...args, '--device', 'cpu', '--json']);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Replaces the user data in HOME with that of `release`. The cache stays, so the clip is tracked only once. */
function installRelease(release) {
  for (const name of ['videos', 'models', 'consent']) rmSync(join(HOME, name), { recursive: true, force: true });
  cpSync(join(FIXTURES, release, 'home'), HOME, { recursive: true });
  cpSync(join(FIXTURES, release, 'videos'), VIDEOS, { recursive: true });
}

describe.each(RELEASES)('files written by $release', ({ release, projects, modelNames, batchSteps, batchFlags }) => {
  beforeAll(() => installRelease(release));

  test.each(projects)('%s opens and is saved again with nothing dropped', async (name) => {
    const path = join(VIDEOS, name);
    const stored = readJson(path);
    const expected = { ...stored, video: { ...stored.video, path: CLIP } };
    const project = await readProject(path);
    expect(project).toEqual(expected);
    const copyPath = join(dirname(path), 'copy.signcue');
    await writeProject(copyPath, project, { overwrite: true });
    expect(readJson(copyPath)).toEqual(expected);
  });

  test('every setting and every rebound key is retained', async () => {
    const path = join(HOME, 'settings.json');
    const stored = readJson(path);
    const settings = openSettings();
    expect(settings.values).toMatchObject(stored);
    const bindings = Object.fromEntries(
      COMMANDS.map((command) => [command.id, getCommandKeys(command, settings.values.keys)]),
    );
    expect(bindings).toMatchObject(stored.keys);
    await settings.update({});
    expect(readJson(path)).toMatchObject(stored);
  });

  test.each(modelNames)('the %s opens with its card, configs and tensors', async (name) => {
    const path = join(HOME, 'models', `${name}.signcue-model`);
    const bytes = readFileSync(path);
    const { __metadata__, ...tensors } = JSON.parse(bytes.toString('utf8', 8, 8 + bytes.readUInt32LE(0)));
    const { version, parts: storedConfigs, ...storedCard } = JSON.parse(__metadata__.signcue);
    const { parts, ...card } = await readModel(path);
    expect(card).toEqual(storedCard);
    expect(Object.fromEntries(Object.entries(parts).map(([part, { config }]) => [part, config]))).toEqual(
      storedConfigs,
    );
    const tensorNames = Object.entries(parts).flatMap(([part, { weights }]) =>
      Object.keys(weights).map((key) => `${part}/${key}`),
    );
    expect(tensorNames.sort()).toEqual(Object.keys(tensors).sort());
  });

  test.each(batchSteps)('the batch record of the %s step opens whole', async (step) => {
    const stored = readJson(join(BATCH_OUTPUT, '.signcue-batch', `clip.${RECORD_SUFFIXES[step]}`, 'record.json'));
    // `size` and `modified` only served to skip hashing the video, so they are not read any more.
    const { size, modified, ...video } = stored.video;
    const expected = { ...stored, video };
    expect(await new BatchRecordStore(BATCH_OUTPUT, { name: 'clip.mp4', step }).read()).toEqual(expected);
  });

  test('a finished batch is not redone', () => {
    const readingFlags = ['--encoding', 'utf-8', '--programme-start', '00:00:00:00'];
    const rows = runJsonCommand('batch', VIDEOS, '-o', BATCH_OUTPUT, ...readingFlags, ...batchFlags);
    const expectedSteps = batchSteps.filter((step) => step !== 'blur');
    expect(getStepStatuses(rows)).toEqual(expectedSteps.map((step) => `${step} unchanged`));
  });

  test('the aligner in use gives the times that it gave in that release', () => {
    const { cues } = runJsonCommand('align', CLIP, join(VIDEOS, 'clip.srt'), '-o', join(HOME, `${release}.srt`));
    const expectedCues = readJson(join(FIXTURES, release, 'align-output.json')).cues;
    expect(cues).toHaveLength(expectedCues.length);
    for (const [index, cue] of cues.entries())
      for (const edge of ['start', 'end']) expect(Math.abs(cue[edge] - expectedCues[index][edge])).toBeLessThan(500);
  });
});

describe('files that only 0.2.0 wrote', () => {
  beforeAll(() => installRelease('0.2.0'));

  test('the translator in use drafts text', () => {
    const result = runJsonCommand('translate', CLIP, join(VIDEOS, 'clip.srt'), '-o', join(HOME, 'clip.draft.srt'));
    expect(result.translator).toBe('translator');
    expect(result.cues.filter((cue) => cue.text).length).toBeGreaterThan(3);
  });

  test('the consent mark applies to its video only', async () => {
    expect(await hasConsent(CLIP)).toBe(true);
    expect(await hasConsent(join(BATCH_OUTPUT, 'clip.blurred.mp4'))).toBe(false);
  });

  test('a blurred copy from an earlier face detector is queued for replacement', () => {
    const rows = runJsonCommand('batch', VIDEOS, '-o', BATCH_OUTPUT, '--no-align', '--keep-signer', '--dry-run');
    expect(getStepStatuses(rows)).toEqual(['blur waiting']);
  });
});
