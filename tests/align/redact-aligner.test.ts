import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { createQueryTokeniser } from '../../src-main/align/paper/queries';
import { createPrototypeLexicon } from '../../src-main/align/signs/model';
import { getTensorRow } from '../../src-main/align/signs/vectors';
import { exportModel } from '../../src-main/jobs/export-model';
import { installModel, loadModel } from '../../src-main/models/library';
import { redactAligner } from '../../src-main/align/redact-aligner';
import { trainAlignerOnDirectory } from '../../src-main/jobs/train/train-align';
import { trainTranslatorOnDirectory } from '../../src-main/jobs/train/train-translate';
import { copyToTempDirectory, createTempDirectory } from '../support/files';
import { writeFiles } from '../support/batch';
import { SAMPLE } from '../support/videos';
import { cacheLandmarks } from '../support/shared-fixtures';

const TRAINING_OPTIONS = { device: 'cpu', threads: 1, effort: 0.02 };

function createDataset() {
  const captions = readFileSync(SAMPLE.truth, 'utf8').replace(/^[A-Za-z].*$/gm, 'The biopsy of Zbigniew is here.');
  return writeFiles({ 'a.truth.srt': captions }, copyToTempDirectory({ 'a.mp4': SAMPLE.video }));
}

const createOutputPath = () => join(createTempDirectory(), 'mine.signcue-model');
const createSigns = (...words) => ({
  config: { words },
  weights: { vectors: { data: Float32Array.from(words.keys()), shape: [words.length, 1] } },
});

beforeAll(() => cacheLandmarks(SAMPLE.video));

test('a trained aligner lists no word, has nothing for a name, and still knows the other words', async () => {
  const output = createOutputPath();
  await trainAlignerOnDirectory(createDataset(), { ...TRAINING_OPTIONS, output, fromScratch: true });
  expect(readFileSync(output, 'latin1')).not.toMatch(/zbigniew|biopsy/i);
  const [, nameId, wordId, unknownId] = createQueryTokeniser((await loadModel(output)).parts.paper.config)([
    'zbigniew',
    'biopsy',
    'zebra',
  ]);
  expect(nameId).toBe(unknownId);
  expect(wordId).not.toBe(unknownId);
});

test('learned signs stay with their words, and a name that the base model knows is not removed', () => {
  const parts = { signs: createSigns('maria', 'perro', 'zofia', 'gato') };
  const { signs } = redactAligner(parts, { signs: createSigns('maria') }, ['El perro de Zofia y el gato de Maria']);
  const terms = createPrototypeLexicon(signs).findEntries('maria perro zofia gato');
  expect(terms.map(({ word, signs: [row] }) => [word, getTensorRow(signs.weights.vectors, row)[0]])).toEqual([
    ['maria', 0],
    ['perro', 1],
    ['gato', 3],
  ]);
});

test('a shared copy of an aligner from an earlier release lists no word', async () => {
  const base = await loadModel('default');
  await installModel({ ...base, name: 'personal-1', parts: { ...base.parts, signs: createSigns('zbigniew') } });
  const output = createOutputPath();
  await exportModel('personal-1', output, {});
  expect(readFileSync(output, 'latin1')).not.toContain('zbigniew');
  expect(createPrototypeLexicon((await loadModel(output)).parts.signs).findEntry('Zbigniew')).toBeDefined();
});

test('a translator is trained without names, unless they are asked for', async () => {
  for (const keepNames of [false, true]) {
    const output = createOutputPath();
    await trainTranslatorOnDirectory(createDataset(), { ...TRAINING_OPTIONS, output, encoder: 'none', keepNames });
    expect(readFileSync(output, 'latin1').includes('Zbigniew')).toBe(keepNames);
  }
});
