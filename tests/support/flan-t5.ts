import { existsSync, readFileSync } from 'node:fs';
import { copyFile, mkdir, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readSafetensors } from '../../src-main/nn/safetensors';
import { selectTensorRows } from '../../src-main/nn/stored-tensor';
import { downloadFile } from '../../src-main/store/download';
import { convertT5Checkpoint } from '../../src-main/encoders/seq2seq/t5-checkpoint';
import { parseSentencePieceModel } from '../../src-main/encoders/seq2seq/sentencepiece';
import { createTokeniser } from '../../src-main/encoders/seq2seq/tokeniser';

const FILES = [
  ['config.json', 1401, '439aa0fecf5a5546a1def68b1fc45e538e2c94528ce805378daf091e2bf6e4de'],
  ['model.safetensors', 307_867_048, '495fa51e204676f1a857a9fc13c4c89f3f5ba9f480b898cebca02add25e6d749'],
  ['spiece.model', 791_656, 'd60acb128cf7b7f2536e8f38a5b18a05535c9e14c7a355904270e15b0945ea86'],
  ['tokenizer.json', 2_424_064, 'fe2ebbbbde2985be723e0ce18217853e4020c5e9d35bd07be2c27ab9d3ead57a'],
];

/**
 * Downloads google/flan-t5-small (Apache License 2.0) once, into the system's temporary directory, and returns its
 * path.
 */
export async function downloadFlan() {
  const directory = join(tmpdir(), 'signcue-flan-t5-small');
  const hub = process.env.HF_ENDPOINT || 'https://huggingface.co';
  await mkdir(directory, { recursive: true });
  for (const [name, bytes, sha256] of FILES.filter(([name]) => !existsSync(join(directory, name)))) {
    const fetched = await downloadFile({ url: `${hub}/google/flan-t5-small/resolve/main/${name}`, bytes, sha256 });
    const partial = join(directory, `${name}.${process.pid}`);
    await copyFile(fetched, partial);
    await Promise.all([rename(partial, join(directory, name)), rm(fetched)]);
  }
  return directory;
}

/** The returned `embedText` gives token embeddings, which substitute for visual features. */
export async function loadFlan() {
  const directory = await downloadFlan();
  const part = convertT5Checkpoint({
    weights: (await readSafetensors(join(directory, 'model.safetensors'))).tensors,
    tokeniser: parseSentencePieceModel(readFileSync(join(directory, 'spiece.model')), 'spiece.model'),
    config: JSON.parse(readFileSync(join(directory, 'config.json'), 'utf8')),
  });
  const tokeniser = createTokeniser(part.config.tokeniser);
  return {
    directory,
    part,
    embedText: (text) => selectTensorRows(part.weights['shared.weight'], tokeniser.encode(text)),
  };
}
