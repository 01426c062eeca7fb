import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { addCatalogueModel, addModel } from '../../src-main/models/add-model';
import { findCatalogueEntry, MODEL_CATALOGUE } from '../../src-main/models/catalogue';
import { toCatalogueModelInfo, listModels, loadModel } from '../../src-main/models/library';
import { openVisualEncoder } from '../../src-main/features/registry';
import { Translator } from '../../src-main/jobs/translation/translator';
import { hasIncompleteEncoder } from '../../src-main/encoders/signhiera/model';
import { readPyTorchCheckpoint } from '../../src-main/nn/pytorch-checkpoint';
import { writeSafetensors } from '../../src-main/nn/safetensors';
import { selectTensorRows } from '../../src-main/nn/stored-tensor';
import { getCachePath } from '../../src-main/store/paths';
import { TextGenerator } from '../../src-main/translate/text/generator';
import { probeVideo } from '../../src-main/video/probe';
import { createTempDirectory } from '../support/files';
import { downloadFlan } from '../support/flan-t5';
import { expectWithin } from '../support/golden';
import {
  createStubDetector,
  startLocalServer,
  createStubPoseNetwork,
  copyPublishedFile,
  readExpectedOutputs,
  hashSha256,
  createUniSignFiles,
} from '../support/published';
import { createSilentMp4, SAMPLE } from '../support/videos';
import { scoreTokenIds } from '../support/score-text';

const home = createTempDirectory();
beforeEach(() => {
  rmSync(home, { recursive: true });
  mkdirSync((process.env.SIGNCUE_HOME = home));
});

const listInstalledModels = async () => (await listModels()).filter(({ origin }) => origin === 'library');

/** The log probabilities of a sentence's tokens, for the input features recorded with transformers. */
async function computeLogProbs(name, inputDim) {
  const generator = await TextGenerator.open((await loadModel(name)).parts.text, { threads: 1 });
  const features = { data: new Float32Array(5 * inputDim).map((_, index) => Math.sin(index)), shape: [5, inputDim] };
  return scoreTokenIds(generator, features, generator.tokeniser.encode(readExpectedOutputs().sentence));
}

/** The start of the sample, with an empty signer track. */
async function createShortVideo() {
  const path = createSilentMp4('-t', '0.4', '-i', SAMPLE.video);
  const track = { durationMs: 400, aspect: 16 / 9, times: new Int32Array(), points: new Float32Array() };
  return { path, info: await probeVideo(path), durationMs: 400, track };
}

async function writeCheckpoint(tensors, name = 'weights.safetensors') {
  const path = join(createTempDirectory(), name);
  await writeSafetensors(path, { tensors, metadata: {} });
  return path;
}

const tinyTensor = { data: Float32Array.of(1), shape: [1] };

describe('from the catalogue', () => {
  /** A real entry's card, with files on a local server. `intercept` returns true if it has handled the request. */
  async function serveCatalogueEntry(name, paths, { intercept = () => false } = {}) {
    const requests = [];
    const server = await startLocalServer((request, response, start) => {
      const content = readFileSync(paths.find((path) => request.url === `/${basename(path)}`));
      requests.push(`${request.url} ${start > 0 ? 'rest' : 'whole'}`);
      if (!intercept(request.url, response, content))
        response.writeHead(start ? 206 : 200).end(content.subarray(start));
    });
    onTestFinished(server.close);
    const files = paths.map((path) => ({
      url: `${server.url}/${basename(path)}`,
      bytes: readFileSync(path).length,
      sha256: hashSha256(readFileSync(path)),
    }));
    return { entry: { ...findCatalogueEntry(name), files }, requests };
  }
  const flipBit = (content) => content.with(content.length >> 1, content[content.length >> 1] ^ 1);

  test('Uni-Sign is interrupted, resumed, rejected for a bad hash, fetched again, and then translates', async () => {
    const { tokeniser, detector, pose, weights } = createUniSignFiles();
    const faultyResponses = [
      (response, content) =>
        response.write(content.subarray(0, 50_000), () => setTimeout(() => response.destroy(), 200)),
      (response, content) => response.writeHead(206).end(flipBit(content).subarray(50_000)),
    ];
    const intercept = (url, ...args) =>
      url.endsWith('.pth') && faultyResponses.length > 0 && (faultyResponses.shift()(...args), true);
    const { entry, requests } = await serveCatalogueEntry('uni-sign-how2sign', [tokeniser, detector, pose, weights], {
      intercept,
    });

    await expect(addCatalogueModel(entry)).rejects.toThrow('it will carry on');
    expect(toCatalogueModelInfo(entry).download.downloadedBytes).toBeGreaterThan(50_000);
    await expect(addCatalogueModel(entry)).rejects.toThrow('its checksum differs');
    expect(await listInstalledModels()).toEqual([]);
    const progress = [];
    const added = await addCatalogueModel(entry, {}, { onProgress: (update) => progress.push(update) });
    expect(requests.slice(3).map((request) => request.split(' ')[1])).toEqual(['whole', 'rest', 'whole']);
    const { bytes } = toCatalogueModelInfo(entry);
    expect(progress).toContainEqual(expect.objectContaining({ done: bytes, total: bytes }));
    expect(added).toMatchObject({ ...entry.card, kind: 'translator', parts: entry.parts, inUse: true });
    expect(readdirSync(getCachePath('downloads'))).toEqual([]);

    expectWithin(await computeLogProbs(added.name, 16), readExpectedOutputs().uniSign, 1e-3);
    const translator = await Translator.load({ device: 'cpu', threads: 1 });
    const video = await createShortVideo();
    expect((await translator.translate(video, { start: 0, end: 400 })).text).not.toBe('');
    const visualEncoder = await openVisualEncoder(await loadModel(added.name), { device: 'cpu', threads: 1 });
    expect((await visualEncoder.encode(video, { start: 0, end: 400 })).shape).toEqual([10, 16]);
    expect((await visualEncoder.encode(video, { start: 1, end: 2 })).shape).toEqual([1, 16]);
  });

  test('every file that is offered has a SHA-256', () => {
    const files = MODEL_CATALOGUE.flatMap((entry) => entry.files);
    expect(files.filter(({ sha256 }) => !/^[0-9a-f]{64}$/.test(sha256))).toEqual([]);
  });
});

describe('from files', () => {
  test('a Kinetics Hiera becomes an incomplete encoder with non-commercial terms', async () => {
    const added = await addModel(copyPublishedFile('kinetics.pth'));
    expect(added.terms).toContain('CC BY-NC');
    expect(hasIncompleteEncoder((await loadModel(added.name)).parts.signhiera)).toBe(true);
  });

  test('the missing Uni-Sign files are listed with their URLs', async () => {
    const { weights, pose, tokeniser } = createUniSignFiles();
    const { message } = await addModel([weights, pose]).catch((error) => error);
    expect(message).toMatch(
      /needs more files.*\n- mT5's tokeniser: https:.*spiece.model\n- The person detector: https:.*zip$/,
    );
    await expect(addModel([pose, tokeniser])).rejects.toThrow('no weights that Signcue knows');
    expect(await listInstalledModels()).toEqual([]);
  });

  test('a directory of renamed, unpacked and unrelated files gives a self-contained model', async () => {
    const { directory, weights, detector, pose, tokeniser } = createUniSignFiles();
    for (const [zip, network] of [
      [detector, createStubDetector()],
      [pose, createStubPoseNetwork()],
    ]) {
      rmSync(zip);
      mkdirSync(join(zip, '2023'), { recursive: true });
      writeFileSync(join(zip, '2023/end2end.onnx'), network);
    }
    renameSync(tokeniser, join(directory, 'download (1)'));
    writeFileSync(join(directory, 'README.md'), '# Uni-Sign');
    writeFileSync(join(directory, 'copy.pth'), readFileSync(weights));
    await expect(addModel(directory)).rejects.toThrow('several models');
    rmSync(weights);
    expect(await addModel(directory, { signLanguage: 'ASL' })).toMatchObject({
      name: 'copy',
      languages: ['ASL'],
      kind: 'translator',
      terms: expect.stringContaining('CC BY-NC'),
    });
    rmSync(directory, { recursive: true });
    expectWithin(await computeLogProbs('copy', 16), readExpectedOutputs().uniSign, 1e-3);
  });

  test("Uni-Sign's output language is the stated one, whatever its file name", async () => {
    const { directory, weights } = createUniSignFiles();
    renameSync(weights, join(directory, 'csl_daily.pth'));
    await expect(addModel(directory)).rejects.toThrow('does not record which languages');
    const getPrompt = async (name, languages) => {
      await addModel(directory, { name, ...languages });
      return (await loadModel(name)).parts.text.config.prompt;
    };
    const englishPrompt = await getPrompt('asl', { signLanguage: 'ASL' });
    expect(await getPrompt('bsl', { signLanguage: 'BSL', outputLanguage: 'English' })).toEqual(englishPrompt);
    expect(await getPrompt('csl', { signLanguage: 'CSL' })).not.toEqual(englishPrompt);
  });

  test('a checkpoint that is truncated, lacks a tensor or needs RGB input is rejected', async () => {
    const { directory, weights, ...others } = createUniSignFiles();
    const { 'mt5_model.decoder.final_layer_norm.weight': norm, ...incomplete } = await readPyTorchCheckpoint(weights);
    const addTensors = async (tensors) =>
      addModel([await writeCheckpoint(tensors), ...Object.values(others)], { signLanguage: 'ASL' });
    await expect(addTensors(incomplete)).rejects.toThrow(
      /weights.safetensors.*no weights named decoder.final_layer_norm/,
    );
    await expect(addTensors({ ...incomplete, 'rgb_proj.weight': norm })).rejects.toThrow('pose-only');
    writeFileSync(weights, readFileSync(weights).subarray(0, 60_000));
    await expect(addModel(directory)).rejects.toThrow(`${weights} is damaged`);
    expect(await listInstalledModels()).toEqual([]);
  });

  test("SSVP-SLT's translators are joined with a SignHiera and a tokeniser", async () => {
    const [tokeniser, hiera] = ['spiece.model', 'signhiera.pth'].map((name) => copyPublishedFile(name));
    await expect(addModel([copyPublishedFile('t5.pth'), tokeniser])).rejects.toThrow('- The SignHiera whose features');
    expect(await addModel(hiera)).toMatchObject({ name: 'signhiera', kind: 'encoder' });
    await addModel([hiera, tokeniser, copyPublishedFile('t5.pth')]);
    await addModel([copyPublishedFile('older-t5.pth'), tokeniser, 'signhiera']);
    for (const name of ['t5', 'older-t5'])
      expectWithin(await computeLogProbs(name, 768), readExpectedOutputs().t5, 1e-3);
    const translator = await Translator.load({ model: 't5', device: 'cpu' });
    expect((await translator.translate(await createShortVideo(), { start: 0, end: 200 })).text).not.toBe('');
    const kinetics = [copyPublishedFile('t5.pth'), tokeniser, copyPublishedFile('kinetics.pth')];
    await expect(addModel(kinetics, { name: 'other' })).rejects.toThrow('has not been trained on signing');
    const narrow = await readPyTorchCheckpoint(copyPublishedFile('older-t5.pth'));
    narrow['encoder.feature_proj.weight'] = { data: new Float32Array(16 * 512), shape: [16, 512] };
    await expect(addModel([await writeCheckpoint(narrow), tokeniser, hiera])).rejects.toThrow('features of width 512');

    const transformer = copyPublishedFile('transformer.pt');
    await expect(addModel([transformer, tokeniser, hiera])).rejects.toThrow('Add the dictionary');
    const added = await addModel([transformer, copyPublishedFile('fairseq.model'), hiera]);
    expect(added).toMatchObject({ kind: 'translator', parts: ['signhiera', 'text'] });
    expect((await loadModel('transformer')).parts.text.config.tokeniser).toMatchObject({ startId: 2, endId: 2 });
    expect(Math.max(...(await computeLogProbs('transformer', 768)))).toBeLessThan(0);

    const dictionary = join(createTempDirectory(), 'dict.txt');
    writeFileSync(dictionary, Array.from({ length: 40 }, (_, index) => `▁w${index} 1\n`).join(''));
    await addModel([transformer, tokeniser, dictionary, hiera], { overwrite: true });
    expect((await loadModel('transformer')).parts.text.config.tokeniser.pieces.slice(3, 5)).toEqual(['<unk>', '▁w0']);
  });

  test.each([
    ['BART', ['model.encoder.layers.0.self_attn.k_proj.weight', 'model.encoder.feature_proj.weight']],
    ['SONAR', ['encoder.block.0.layer.0.layer_norm.weight', 'encoder.feature_proj.weight', 'projection_out.weight']],
    ['SONAR', ['decoder_frontend.embed.weight']],
  ])('%s is recognised and rejected', async (name, names) => {
    const path = await writeCheckpoint(Object.fromEntries(names.map((tensorName) => [tensorName, tinyTensor])));
    await expect(addModel(path)).rejects.toThrow(`Signcue does not support ${name}.`);
  });

  test("the real Flan-T5's directory matches the catalogue entry, and generates text once installed", async () => {
    const added = await addModel(await downloadFlan());
    expect(added).toMatchObject({ ...findCatalogueEntry('google/flan-t5-small').card, kind: 'text', inUse: false });
    const { text } = (await loadModel(added.name)).parts;
    const generator = await TextGenerator.open(text, { threads: 1 });
    const question = selectTensorRows(
      text.weights['shared.weight'],
      generator.tokeniser.encode('translate English to German: Thank you.'),
    );
    expect((await generator.generateText(question))[0].text).toMatch(/Dank/i);
  });

  test('unrecognised files are reported with the cause', async () => {
    const path = join(createTempDirectory(), 'model.pth');
    await expect(addModel(path)).rejects.toThrow('there is no such file');
    for (const [content, cause] of [
      ['', 'is not a Signcue model'],
      ['<html>Log in</html>', 'is not a Signcue model'],
      ['version https://git-lfs.github.com/spec/v1\n', 'Git LFS pointer'],
      [createStubDetector({ side: 640 }), 'neither YOLOX for 416'],
    ]) {
      writeFileSync(path, content);
      await expect(addModel(path)).rejects.toThrow(new RegExp(`model.pth .*${cause}`));
    }
    await expect(addModel(join(import.meta.dirname, '../fixtures/paper/legacy.pth.tar'))).rejects.toThrow(
      'no weights that',
    );
    expect(existsSync('made-by-checkpoint')).toBe(false);
  });
});
