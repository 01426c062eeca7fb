import { readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { addModel } from '../../src-main/models/add-model';
import {
  findTranslator,
  loadAligner,
  installModel,
  listModels,
  loadModel,
  removeModel,
  saveModel,
  activateModel,
} from '../../src-main/models/library';
import { writeSafetensors } from '../../src-main/nn/safetensors';
import { getActiveAlignerName } from '../../src-main/store/model-library';
import { runCli } from '../support/cli';
import { hasSharedData, createTempDirectory } from '../support/files';
import { createGoldenWeights } from '../support/golden';
import { createUniSignFiles } from '../support/published';

const createModel = (name, parts = ['paper']) => ({
  name,
  terms: 'For our team.',
  languages: ['NZSL'],
  sources: [],
  parts: Object.fromEntries(
    parts.map((part) => [part, { config: {}, weights: { w: { data: Float32Array.of(0.1), shape: [1] } } }]),
  ),
});

async function writeModelFile(model) {
  const path = join(createTempDirectory(), 'sent.signcue-model');
  await saveModel(path, model);
  return path;
}

const listInstalledModels = async () => (await listModels()).filter(({ origin }) => origin === 'library');

beforeEach(() => void (process.env.SIGNCUE_HOME = createTempDirectory()));

test("a colleague's model is added, activated, loaded and removed", async () => {
  const model = createModel('Studio 2');
  await addModel(await writeModelFile(model));
  await activateModel('Studio 2');
  expect(await listInstalledModels()).toMatchObject([
    { name: 'Studio 2', terms: 'For our team.', inUse: true, aligns: true },
  ]);
  expect(await loadModel()).toMatchObject(model);
  await removeModel('Studio 2');
  expect(await listInstalledModels()).toEqual([]);
  expect(await getActiveAlignerName()).toBe('default');
});

test('the first translator is active alongside the aligner, until another is activated or it is removed', async () => {
  const inUse = async () => (await listModels()).flatMap(({ name, kind, inUse }) => (inUse ? `${kind} ${name}` : []));
  await installModel(createModel('t5', ['text']));
  expect(await findTranslator()).toBeUndefined();
  await expect(findTranslator('t5')).rejects.toThrow('t5 cannot translate by itself: it is a text model');
  const first = await addModel(await writeModelFile(createModel('first', ['text', 'landmarks'])));
  await installModel(createModel('another', ['signhiera', 'text']));
  expect(await inUse()).toEqual(['aligner default', 'translator first']);
  expect(await findTranslator()).toBe(first.path);
  await expect(loadAligner('first')).rejects.toThrow('it is a translator');
  await activateModel('another');
  expect(await inUse()).toEqual(['aligner default', 'translator another']);
  await removeModel('another');
  expect(await findTranslator()).toBe(first.path);
  await installModel(createModel('first', ['i3d']), { overwrite: true });
  expect(await findTranslator()).toBeUndefined();
});

test('nothing is replaced without overwrite, and the default model never is', async () => {
  const path = await writeModelFile(createModel('mine'));
  await addModel(path);
  await expect(addModel(path)).rejects.toThrow('already a model named mine');
  await addModel(path, { overwrite: true });
  await expect(addModel(path, { name: 'default', overwrite: true })).rejects.toThrow('cannot be added as');
  await expect(removeModel('default')).rejects.toThrow(/default/);
});

test.each(['../outside', 'a/b\\c: 100%', '.hidden', 'Aux', '手話'])(
  'the name %s is escaped in the library path',
  async (name) => {
    await installModel(createModel(name));
    expect(await listInstalledModels()).toMatchObject([{ name }]);
    expect(readdirSync(process.env.SIGNCUE_HOME).filter((entry) => entry !== 'cache')).toEqual(['models']);
  },
);

test('a damaged model is not added; one damaged later is listed with its error and can be removed', async () => {
  const path = await writeModelFile(createModel('mine'));
  const added = await addModel(path);
  truncateSync(path, added.bytes - 1);
  await expect(addModel(path, { name: 'cut' })).rejects.toThrow(`${path} is damaged`);
  writeFileSync(added.path, '');
  expect(await listInstalledModels()).toMatchObject([{ name: 'mine', fault: expect.stringContaining('is damaged') }]);
  await expect(activateModel('mine')).rejects.toThrow('is damaged');
  await removeModel('mine');
});

test('an encoder cannot be activated, and a missing BERT says how to get it', async () => {
  await installModel(createModel('video', ['i3d']));
  await expect(activateModel('video')).rejects.toThrow('cannot align or translate by itself');
  await expect(loadModel('google-bert/bert-base-uncased')).rejects.toMatchObject({
    hint: expect.stringContaining('signcue models add'),
  });
});

test.skipIf(!hasSharedData)('I3D weights are added from their file, without the classifier', async () => {
  const weights = createGoldenWeights('i3d');
  const tensors = Object.fromEntries(Object.entries(weights).map(([name, tensor]) => [`module.${name}`, tensor]));
  const path = join(createTempDirectory(), 'bsl5k.safetensors');
  await writeSafetensors(path, { tensors, metadata: {} });
  expect(await addModel(path)).toMatchObject({ name: 'bsl5k', parts: ['i3d'], aligns: false });
  expect(Object.keys((await loadModel('bsl5k')).parts.i3d.weights)).toHaveLength(Object.keys(weights).length - 2);
});

test('the command line shows terms, and the size and licence of what it can download', async () => {
  expect(runCli(['models', 'add', await writeModelFile(createModel('mine'))]).stdout).toContain('Terms: For our team.');
  expect(runCli(['models', 'use', 'mine']).status).toBe(0);
  const { stdout } = runCli(['models', 'list']);
  expect(stdout).toMatch(/^mine +aligner +in use +1 kB +NZSL +For our team\.$/m);
  expect(stdout).toMatch(
    /^uni-sign-how2sign \* +translator +to download +1\.3 GB +ASL +BLEU 14\.5… +Not for paid work$/m,
  );
  expect(runCli(['models', 'show', 'uni-sign-openasl']).stdout).toMatch(
    /1\.3 GB[^]*Experimental: .*never run[^]*File: https:/,
  );
  expect(runCli(['doctor', '--device', 'cpu']).stdout).toContain('no translator');
  const { directory, ...files } = createUniSignFiles();
  expect(
    runCli(['models', 'add', ...Object.values(files), '--name', 'asl', '--sign-language', 'ASL']).stdout,
  ).toContain('Added asl');
  expect(runCli(['doctor', '--device', 'cpu']).stdout).toContain('asl, in use as the translator');
  expect(runCli(['models', 'remove', 'other'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no model named other'),
  });
});
