import { stat } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { UserError } from '../../../src-shared/errors';
import type { ModelCard } from '../../../src-shared/models';
import type { ModelPart, SigncueModel } from '../../nn/model-file';
import { NetBuilder } from '../../nn/net-builder';
import { computeSha256 } from '../../store/download';
import { textModelConfigSchema } from '../../encoders/seq2seq/config';
import { buildEncoderGraph, buildDecoderStepGraph } from '../../encoders/seq2seq/decoding-graphs';
import { createArchitecture } from '../../encoders/seq2seq/network';
import { MODEL_CATALOGUE } from '../catalogue';
import { CHECKPOINT_FORMATS, USER_SUPPLIED_TERMS, type CheckpointFormat } from './checkpoint-formats';
import type { CollectedArtifacts } from './collect-artifacts';
import { LanguageRequiredError, type ImportLanguages } from './languages';
import { filterArtifacts, type ModelArtifact } from './artifacts';

const formatBullets = (lines: string[]) => lines.map((line) => `\n- ${line}`).join('');

export function requireSingleArtifact<Artifact extends ModelArtifact>(candidates: Artifact[]): Artifact {
  if (candidates.length === 1) return candidates[0];
  throw new UserError(
    `These are several models. Add one at a time:${formatBullets(candidates.map(({ path }) => path))}`,
  );
}

export function findMainCheckpoint(
  artifacts: ModelArtifact[],
): { format: CheckpointFormat; mainCheckpoint: ModelArtifact<'weights'> } | undefined {
  for (const format of CHECKPOINT_FORMATS) {
    const checkpoints = filterArtifacts(artifacts, 'weights').filter(({ content }) => format.matchesWeights(content));
    if (checkpoints.length > 0) return { format, mainCheckpoint: requireSingleArtifact(checkpoints) };
  }
  return undefined;
}

/** Hugging Face weight files have generic names, so use the directory's name for those. */
function inferModelName(path: string): string {
  const stem = basename(path).replace(/(?<=.)(\.pth\.tar|\.\w+)$/, '');
  return (/^(pytorch_)?model$/.test(stem) && basename(dirname(resolve(path)))) || stem;
}

/** Builds the graphs, which detects missing or misshapen tensors at import, and drops unused weights. */
function pruneTextPart({ config: stored, weights }: ModelPart): ModelPart {
  const config = textModelConfigSchema.parse(stored);
  const { vocabulary, width } = config.network;
  const net = NetBuilder.create(weights);
  const { name, initialise } = createArchitecture(config.network).embeddings;
  net.getParameter(name, [vocabulary, width], initialise);
  buildEncoderGraph(net, { ...config, prompt: [] }, { data: new Float32Array(), shape: [1, 0, width] });
  buildDecoderStepGraph(net, config);
  return {
    config,
    weights: Object.fromEntries(
      [...net.state.parameters.keys()].map((tensorName) => [tensorName, weights[tensorName]]),
    ),
  };
}

/** Builds a model from published files. The returned `path` is the main checkpoint's. */
export function assembleModel(
  { artifacts, errors }: CollectedArtifacts,
  sourceDescription: string,
  languages: ImportLanguages = {},
): SigncueModel & { path: string } {
  const match = findMainCheckpoint(artifacts);
  if (!match) {
    const supported = 'Uni-Sign, SSVP-SLT, SignHiera, T5, BERT, I3D and Whisper';
    throw new UserError(
      `There are no weights that Signcue knows in ${sourceDescription}. It knows ${supported}.${formatBullets(errors)}`,
    );
  }
  const { format, mainCheckpoint } = match;
  const { path } = mainCheckpoint;
  try {
    const missing = format.requiredFiles
      .filter((requirement) => !requirement.isPresent(artifacts))
      .map(({ description }) => description);
    if (missing.length > 0) {
      const skippedNote = errors.length > 0 ? `\nThese files were passed over:${formatBullets(errors)}` : '';
      throw new UserError(`It needs more files. Add it again, together with:${formatBullets(missing)}${skippedNote}`);
    }
    const { parts, sources = [], ...card } = format.buildModel(mainCheckpoint, artifacts, languages);
    return {
      name: inferModelName(path),
      terms: USER_SUPPLIED_TERMS,
      languages: [],
      ...card,
      ...(languages.signLanguage && { languages: [languages.signLanguage] }),
      sources: [`${format.title} weights from ${basename(path)}`, ...sources],
      parts: { ...parts, ...(parts.text && { text: pruneTextPart(parts.text) }) },
      path,
    };
  } catch (error) {
    if (!(error instanceof UserError) || error instanceof LanguageRequiredError) throw error;
    throw new UserError(`Cannot add ${path} (${format.title}). ${error.message}`, { cause: error });
  }
}

/** Returns the catalogue's card if the file's SHA-256 matches an entry's weights. */
export async function findPublishedCard(path: string, signal?: AbortSignal): Promise<ModelCard | undefined> {
  const { size } = await stat(path);
  const entry = MODEL_CATALOGUE.find(({ files }) => files.at(-1)?.bytes === size);
  return entry && entry.files.at(-1)?.sha256 === (await computeSha256(path, signal)) ? entry.card : undefined;
}
