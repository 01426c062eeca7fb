// Identifies files by content: downloads get renamed, and both pose networks are published as end2end.onnx.
import { UserError } from '../../../src-shared/errors';
import {
  isVoiceDetector,
  parseGenerationConfig,
  parseWhisperVocabulary,
  type WhisperFiles,
} from '../../encoders/whisper/checkpoint';
import { createFileSource, type ByteSource } from '../../nn/byte-source';
import { hasManifest, readModel, type SigncueModel } from '../../nn/model-file';
import { isCheckpointPickle, isLegacyCheckpoint, readPyTorchCheckpoint } from '../../nn/pytorch-checkpoint';
import { isSafetensors, openSafetensors } from '../../nn/safetensors';
import type { Weights } from '../../nn/tensor';
import { isZip, listZipEntries, extractZipEntry } from '../../nn/zip';
import { identifyPoseNetwork } from '../../vision/wholebody/estimator';
import { parseTokeniserJson, parseSentencePieceModel } from '../../encoders/seq2seq/sentencepiece';
import type { TokeniserConfig } from '../../encoders/seq2seq/tokeniser';

const MAX_ONNX_BYTES = 2 ** 29;
const MAX_VOCABULARY_BYTES = 2 ** 25;
const HEAD_BYTES = 200;

interface ContentByRole extends Omit<WhisperFiles, 'weights'> {
  model: SigncueModel;
  weights: Weights;
  tokeniser: TokeniserConfig;
  /** fairseq's pieces, in the order of their ids. */
  dictionary: string[];
  /** BERT's vocab.txt. */
  wordPieces: string;
  detector: Uint8Array;
  pose: Uint8Array;
}

export type ArtifactRole = keyof ContentByRole;

export type ModelArtifact<TRole extends ArtifactRole = ArtifactRole> = {
  [Each in TRole]: { role: Each; path: string; content: ContentByRole[Each] };
}[TRole];

export const filterArtifacts = <TRole extends ArtifactRole>(
  artifacts: ModelArtifact[],
  role: TRole,
): ModelArtifact<TRole>[] => artifacts.filter((artifact) => artifact.role === role) as ModelArtifact<TRole>[];

/** Throws for a corrupt or unrecognised file. */
export async function readArtifact(path: string): Promise<ModelArtifact> {
  const bytes = createFileSource(path);
  const artifact =
    (await readTensors(path, bytes)) ?? (await readOnnxNetwork(path, bytes)) ?? readVocabulary(path, bytes);
  if (artifact) return artifact;
  if (readHead(bytes).startsWith('version https://git-lfs')) {
    throw new UserError(`${path} is only a Git LFS pointer. Download the file that it stands for.`);
  }
  throw new UserError(`${path} is damaged, or is not a Signcue model, a checkpoint, a tokeniser or a pose network.`);
}

const readHead = (bytes: ByteSource) => bytes.read(0, HEAD_BYTES).toString();

function wrapZipErrors<Result>(path: string, read: () => Promise<Result>): Promise<Result> {
  return read().catch((cause) => {
    throw new UserError(`${path} is damaged, or was not copied to its end.`, { cause });
  });
}

async function readTensors(path: string, bytes: ByteSource): Promise<ModelArtifact | undefined> {
  // Strip the `module.` prefix that multi-GPU training adds.
  const toArtifact = (weights: Weights): ModelArtifact => {
    const renamedEntries = Object.entries(weights).map(([name, tensor]) => [name.replace(/^module\./, ''), tensor]);
    return { role: 'weights', path, content: Object.fromEntries(renamedEntries) };
  };
  if (isSafetensors(bytes)) {
    if (hasManifest(bytes, path)) return { role: 'model', path, content: await readModel(path) };
    return toArtifact(openSafetensors(bytes, path).tensors);
  }
  const entries = isZip(bytes) ? await wrapZipErrors(path, () => listZipEntries(path)) : [];
  const isCheckpoint = isLegacyCheckpoint(bytes) || entries.some(({ name }) => isCheckpointPickle(name));
  return isCheckpoint ? toArtifact(await readPyTorchCheckpoint(path)) : undefined;
}

async function readOnnxNetwork(path: string, bytes: ByteSource): Promise<ModelArtifact | undefined> {
  const content = isZip(bytes) ? await wrapZipErrors(path, () => readZippedOnnx(path, bytes)) : readRawOnnx(bytes);
  if (!content) return undefined;
  if (isVoiceDetector(content)) return { role: 'voiceDetector', path, content };
  const role = await identifyPoseNetwork(content);
  if (role) return { role, path, content };
  throw new UserError(`${path} is damaged, or is neither YOLOX for 416 × 416 pixels nor RTMW for 256 × 192.`);
}

async function readZippedOnnx(path: string, bytes: ByteSource): Promise<Buffer | undefined> {
  const isNetwork = (name: string) => /(^|\/)[^./][^/]*\.onnx$/.test(name);
  const entry = (await listZipEntries(path)).find(({ name, length }) => isNetwork(name) && length <= MAX_ONNX_BYTES);
  return entry && extractZipEntry(bytes, entry);
}

/** An ONNX file starts with the protobuf tag of its ir_version field. */
const readRawOnnx = (bytes: ByteSource) =>
  bytes.length <= MAX_ONNX_BYTES && readHead(bytes).startsWith('\x08') ? bytes.read(0, bytes.length) : undefined;

function readVocabulary(path: string, bytes: ByteSource): ModelArtifact | undefined {
  if (bytes.length > MAX_VOCABULARY_BYTES) return undefined;
  const head = readHead(bytes);
  const readAll = () => bytes.read(0, bytes.length);
  const readLines = () => readAll().toString().trimEnd().split(/\r?\n/);
  if (/^\n[^]\n[^]<(pad|unk|s)>/.test(head)) {
    return { role: 'tokeniser', path, content: parseSentencePieceModel(readAll(), path) };
  }
  if (/^\s*\{\s*"version"\s*:\s*"1\.0"/.test(head) && readAll().includes('"Unigram"')) {
    return { role: 'tokeniser', path, content: parseTokeniserJson(readAll().toString(), path) };
  }
  if (/^\s*\{/.test(head) && readAll().includes('"<|notimestamps|>"') && readAll().includes('"BPE"')) {
    return { role: 'whisperVocabulary', path, content: parseWhisperVocabulary(readAll().toString(), path) };
  }
  if (/^\s*\{/.test(head) && readAll().includes('"alignment_heads"')) {
    return { role: 'generationConfig', path, content: parseGenerationConfig(readAll().toString(), path) };
  }
  if (/^\[PAD\]\r?\n/.test(head)) return { role: 'wordPieces', path, content: readLines().join('\n') };
  if (/^(\S+ \d+\r?\n){3}/.test(head)) {
    return { role: 'dictionary', path, content: readLines().map((line) => line.split(' ')[0]) };
  }
  return undefined;
}
