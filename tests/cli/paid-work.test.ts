import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { NeuralAligner } from '../../src-main/align/neural-aligner';
import { loadPretrainedComponents } from '../../src-main/jobs/train/init-translator';
import { trainAlignerOnDirectory } from '../../src-main/jobs/train/train-align';
import { MODEL_CATALOGUE } from '../../src-main/models/catalogue';
import { findTranslator, installModel, listModels, loadModel } from '../../src-main/models/library';
import { getDataPath } from '../../src-main/store/paths';
import { openSettings } from '../../src-main/store/settings';
import { isRestrictedModel, mergeLicenseTerms, TRAINING_DATA_TERMS } from '../../src-shared/models';
import { getRestrictedUseNotice } from '../../src-shared/restricted-use';
import { runCli } from '../support/cli';
import { copyToTempDirectory, createTempDirectory } from '../support/files';
import { SAMPLE } from '../support/videos';
import { cacheLandmarks } from '../support/shared-fixtures';

const setPaidWork = (paidWork) => openSettings().update({ paidWork });
const getActiveNames = async () => (await listModels()).filter(({ inUse }) => inUse).map(({ name }) => name);

beforeAll(() => cacheLandmarks(SAMPLE.video));
beforeEach(async () => {
  await setPaidWork(false);
  rmSync(getDataPath('models'), { recursive: true, force: true });
});

test('non-commercial terms are recognised in the default model, the catalogue and derived models', async () => {
  const { terms } = await loadModel('default');
  expect(isRestrictedModel({ terms: mergeLicenseTerms(TRAINING_DATA_TERMS, terms) })).toBe(true);
  expect(isRestrictedModel({ terms: TRAINING_DATA_TERMS })).toBe(false);
  for (const { card } of MODEL_CATALOGUE) expect(isRestrictedModel(card), card.name).toBe(card.terms.includes('-NC'));
});

test('with paid work on, align uses motion, and a named restricted model is refused', () => {
  const directory = copyToTempDirectory({ 'a.mp4': SAMPLE.video, 'a.srt': SAMPLE.subtitles });
  const [video, project] = ['a.mp4', 'a.signcue'].map((name) => join(directory, name));
  expect(JSON.parse(runCli(['models', 'paid-work', 'on', '--json']).stdout)).toEqual({ paidWork: true });

  const refused = runCli(['align', video, '--model', 'default']);
  expect([refused.status, existsSync(join(directory, 'a.signed.srt'))]).toEqual([1, false]);
  expect(refused.stderr).toContain('The model default is not for paid work');

  const aligned = runCli(['align', video, '-o', project, '--json']);
  expect(JSON.parse(aligned.stdout).method).toBe('motion');
  expect(aligned.stderr).toContain('Using --method motion');
  expect(JSON.parse(readFileSync(project, 'utf8')).method).toBe('motion');
  for (const command of [
    ['batch', directory, '-o', createTempDirectory()],
    ['translate', video, '-o', join(directory, 'drafts.signcue')],
  ]) {
    const { status, stderr } = runCli(command);
    expect(status, stderr).toBe(0);
    expect(stderr).not.toContain("The model's terms");
  }
});

test('a restricted model is refused even if it was loaded before the setting changed', async () => {
  await NeuralAligner.load({ model: 'default' });
  await setPaidWork(true);
  await expect(NeuralAligner.load({ model: 'default' })).rejects.toThrow('not for paid work');
  await expect(loadPretrainedComponents({ encoder: 'default' })).rejects.toThrow('not for paid work');
  expect((await loadPretrainedComponents({})).baseModels).toEqual([]);
});

test('an unrestricted aligner replaces the restricted selection only while paid work is on', async () => {
  const restricted = await loadModel('default');
  const emptyPart = { config: {}, weights: {} };
  await installModel({ ...restricted, name: 'drafter', parts: { text: emptyPart, landmarks: emptyPart } });
  await setPaidWork(true);
  expect([await getActiveNames(), await findTranslator()]).toEqual([[], undefined]);
  await installModel({ ...restricted, name: 'ours', terms: TRAINING_DATA_TERMS });
  expect([await getActiveNames(), (await loadModel()).name]).toEqual([['ours'], 'ours']);
  await setPaidWork(false);
  expect(await getActiveNames()).toEqual(['default', 'drafter']);
});

test('for paid work, training starts from scratch, and the installed result is in use', async () => {
  await setPaidWork(true);
  const directory = copyToTempDirectory({ 'a.mp4': SAMPLE.video, 'a.srt': SAMPLE.subtitles });
  const { terms } = await trainAlignerOnDirectory(directory, { name: 'ours', effort: 0.002, device: 'cpu' });
  expect([terms, await getActiveNames()]).toEqual([TRAINING_DATA_TERMS, ['ours']]);
});

test('an export is labelled if a restricted model aligned its project', () => {
  const project = join(createTempDirectory(), 'a.signcue');
  expect(runCli(['align', SAMPLE.video, SAMPLE.subtitles, '-o', project]).stderr).toContain('Not for paid work');
  const { stderr } = runCli(['convert', project, '-o', `${project}.srt`]);
  expect(stderr).toContain('Not for paid work: this was made with the model “default”');
  expect(getRestrictedUseNotice({ method: 'best', restrictedModels: [] })).toBeUndefined();
  expect(getRestrictedUseNotice({ method: 'motion' })).toBeUndefined();
  expect(getRestrictedUseNotice({ method: 'best' })).toContain('Not for paid work, if');
});

test('an open window does not undo a setting that the command line changed', async () => {
  const windowSettings = openSettings();
  await setPaidWork(true);
  await windowSettings.update({ theme: 'dark' });
  expect(openSettings().values).toMatchObject({ paidWork: true, theme: 'dark' });
});
