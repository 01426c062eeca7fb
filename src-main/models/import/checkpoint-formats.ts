// Published checkpoint formats: how each is detected, which files it requires, and which model parts it yields.
import { basename } from 'node:path';
import { UserError } from '../../../src-shared/errors';
import { mergeLicenseTerms } from '../../../src-shared/models';
import { convertBertCheckpoint } from '../../encoders/bert/pretrained';
import { extractI3dWeights } from '../../encoders/i3d/network';
import { hasHieraWeights, extractSignHiera } from '../../encoders/signhiera/checkpoint';
import { parseHieraEncoder } from '../../encoders/signhiera/model';
import { getHieraFeatureDim } from '../../encoders/signhiera/config';
import { convertWhisperCheckpoint, isWhisperCheckpoint } from '../../encoders/whisper/checkpoint';
import type { ModelPart, SigncueModel } from '../../nn/model-file';
import { encodeFileAsTensor } from '../../nn/stored-tensor';
import type { Weights } from '../../nn/tensor';
import type { TextModelConfig } from '../../encoders/seq2seq/config';
import { convertT5Checkpoint } from '../../encoders/seq2seq/t5-checkpoint';
import { hasUniSignWeights, extractPoseEncoder, extractUniSignTextModel } from '../../encoders/unisign/checkpoint';
import { AUXILIARY_FILES, UNTESTED_WEIGHTS_CAUTION, NON_COMMERCIAL_TERMS } from '../catalogue';
import { createFairseqPart, isFairseqCheckpoint } from './fairseq';
import { resolveOutputLanguage, type ImportLanguages } from './languages';
import { filterArtifacts, type ModelArtifact } from './artifacts';

export interface RequiredFile {
  isPresent(artifacts: ModelArtifact[]): boolean;
  /** Tells the user what the file is and where to get it. */
  description: string;
}

export interface CheckpointFormat {
  title: string;
  matchesWeights(weights: Weights): boolean;
  requiredFiles: RequiredFile[];
  /** Call only when all `requiredFiles` are present. */
  buildModel(
    mainCheckpoint: ModelArtifact<'weights'>,
    artifacts: ModelArtifact[],
    languages: ImportLanguages,
  ): Pick<SigncueModel, 'parts'> & Partial<SigncueModel>;
}

const createNameMatcher = (pattern: RegExp) => (weights: Weights) =>
  Object.keys(weights).some((name) => pattern.test(name));

/** A directory can hold several tokenisers. Selects the largest one that fits the embedding table. */
function selectTokeniser(artifacts: ModelArtifact[], weights: Weights) {
  const embeddings = Object.entries(weights).find(([name]) => /(shared|embed_tokens)\.weight$/.test(name));
  const rows = embeddings?.[1].shape[0] ?? Infinity;
  const getUnusedRows = (count: number) => (count > rows ? Infinity : rows - count);
  const tokenisers = filterArtifacts(artifacts, 'tokeniser').map(({ content }) => content);
  return tokenisers.sort((a, b) => getUnusedRows(a.pieces.length) - getUnusedRows(b.pieces.length))[0];
}

function findSignHiera(artifacts: ModelArtifact[]): ModelArtifact<'weights' | 'model'> | undefined {
  const found = [
    ...filterArtifacts(artifacts, 'weights').filter(({ content }) => hasHieraWeights(content)),
    ...filterArtifacts(artifacts, 'model').filter(({ content }) => content.parts.signhiera),
  ];
  if (found.length <= 1) return found[0];
  throw new UserError(`There is more than one SignHiera with it: ${found.map(({ path }) => path).join(', ')}.`);
}

/** SSVP-SLT's translators are trained on precomputed features, so their checkpoints lack the visual encoder. */
function attachSignHiera(
  text: ModelPart<TextModelConfig>,
  artifacts: ModelArtifact[],
): ReturnType<CheckpointFormat['buildModel']> {
  const found = findSignHiera(artifacts) as ModelArtifact<'weights' | 'model'>;
  const encoder = found.role === 'model' ? found.content : undefined;
  const part = found.role === 'model' ? found.content.parts.signhiera : extractSignHiera(found.content, found.path);
  const signhiera = parseHieraEncoder(part, found.path);
  const [encoderDim, inputDim] = [getHieraFeatureDim(signhiera.config), text.config.inputWidth];
  if (encoderDim !== inputDim)
    throw new UserError(`It reads features of width ${inputDim}, and ${found.path} gives ${encoderDim}.`);
  return {
    parts: { signhiera, text },
    ...(encoder && {
      terms: mergeLicenseTerms(USER_SUPPLIED_TERMS, `For its SignHiera: ${encoder.terms}`),
      languages: encoder.languages,
    }),
    sources: encoder?.sources ?? [`SignHiera weights from ${basename(found.path)}`],
    caution: UNTESTED_WEIGHTS_CAUTION,
  };
}

export const USER_SUPPLIED_TERMS = 'The terms under which you got these weights.';

const requireFile = (role: ModelArtifact['role'], description: string): RequiredFile => ({
  isPresent: (artifacts) => filterArtifacts(artifacts, role).length > 0,
  description,
});
const T5_TOKENISER = requireFile(
  'tokeniser',
  `Its spiece.model or tokenizer.json. T5's is ${AUXILIARY_FILES.t5Tokeniser.url}`,
);
const SIGNHIERA: RequiredFile = {
  isPresent: (artifacts) => findSignHiera(artifacts) !== undefined,
  description: 'The SignHiera whose features it was trained on: a checkpoint, or a Signcue model',
};

const createUnsupportedFormat = (
  title: string,
  matchesWeights: CheckpointFormat['matchesWeights'],
  advice: string,
): CheckpointFormat => ({
  title,
  matchesWeights,
  requiredFiles: [],
  buildModel() {
    throw new UserError(`Signcue does not support ${title}. ${advice}`);
  },
});

const isT5 = createNameMatcher(/^encoder\.block\./);
const isSonarEncoder = createNameMatcher(/^projection_out\./);
const isBart = createNameMatcher(/^(model\.)?encoder\.(embed_positions\.weight|layers\.0\.self_attn\.)/);
const isSonarDecoder = (weights: Weights) =>
  createNameMatcher(/^decoder(_frontend)?\.(embed|layers\.0\.)/)(weights) && !createNameMatcher(/^encoder\./)(weights);

/** In priority order: the first matching format is the model, and other checkpoints can supply its components. */
export const CHECKPOINT_FORMATS: CheckpointFormat[] = [
  {
    title: 'Whisper',
    matchesWeights: isWhisperCheckpoint,
    requiredFiles: [
      requireFile('generationConfig', 'Its generation_config.json'),
      requireFile('whisperVocabulary', 'Its tokenizer.json'),
      requireFile('voiceDetector', `The voice detector: ${AUXILIARY_FILES.voiceDetector.url}`),
    ],
    buildModel: ({ content: weights }, artifacts) => ({
      parts: {
        whisper: convertWhisperCheckpoint({
          weights,
          generationConfig: filterArtifacts(artifacts, 'generationConfig')[0].content,
          whisperVocabulary: filterArtifacts(artifacts, 'whisperVocabulary')[0].content,
          voiceDetector: filterArtifacts(artifacts, 'voiceDetector')[0].content,
        }),
      },
    }),
  },
  {
    title: 'Uni-Sign',
    matchesWeights: hasUniSignWeights,
    requiredFiles: [
      requireFile('tokeniser', `mT5's tokeniser: ${AUXILIARY_FILES.mt5Tokeniser.url}`),
      requireFile('detector', `The person detector: ${AUXILIARY_FILES.detector.url}`),
      requireFile('pose', `The pose network: ${AUXILIARY_FILES.pose.url}`),
    ],
    buildModel({ path, content }, artifacts, languages) {
      const { config, weights } = extractPoseEncoder(content);
      const [detector, pose] = (['detector', 'pose'] as const).map(
        (role) => filterArtifacts(artifacts, role)[0].content,
      );
      const files = { 'detector.onnx': encodeFileAsTensor(detector), 'pose.onnx': encodeFileAsTensor(pose) };
      const text = extractUniSignTextModel(
        content,
        selectTokeniser(artifacts, content),
        resolveOutputLanguage(path, languages),
      );
      return {
        parts: { unisign: { config, weights: { ...weights, ...files } }, text },
        terms: `${USER_SUPPLIED_TERMS} Uni-Sign's published ones are ${NON_COMMERCIAL_TERMS}`,
        caution: UNTESTED_WEIGHTS_CAUTION,
      };
    },
  },
  {
    title: "SSVP-SLT's T5",
    matchesWeights: (weights) =>
      isT5(weights) && createNameMatcher(/^encoder\.feature_proj/)(weights) && !isSonarEncoder(weights),
    requiredFiles: [T5_TOKENISER, SIGNHIERA],
    buildModel: ({ content: weights }, artifacts) =>
      attachSignHiera(convertT5Checkpoint({ weights, tokeniser: selectTokeniser(artifacts, weights) }), artifacts),
  },
  {
    title: "SSVP-SLT's transformer",
    matchesWeights: isFairseqCheckpoint,
    requiredFiles: [requireFile('tokeniser', 'The SentencePiece .model that it was trained with'), SIGNHIERA],
    buildModel({ content }, artifacts) {
      const dictionary = filterArtifacts(artifacts, 'dictionary').at(0)?.content;
      return attachSignHiera(createFairseqPart(content, selectTokeniser(artifacts, content), dictionary), artifacts);
    },
  },
  createUnsupportedFormat(
    'SONAR',
    (weights) => isSonarEncoder(weights) || isSonarDecoder(weights),
    'For a published translator, take Uni-Sign from the catalogue. The SignHiera that comes with SONAR can be added alone.',
  ),
  createUnsupportedFormat(
    'BART',
    isBart,
    "Of SSVP-SLT's translators it runs those with T5, and the one trained from scratch.",
  ),
  {
    title: 'Hiera',
    matchesWeights: hasHieraWeights,
    requiredFiles: [],
    buildModel: ({ path, content }) => ({
      parts: { signhiera: extractSignHiera(content, path) },
      terms: `${USER_SUPPLIED_TERMS} Hiera's and SignHiera's published ones are ${NON_COMMERCIAL_TERMS}`,
      caution: UNTESTED_WEIGHTS_CAUTION,
    }),
  },
  {
    title: 'T5',
    matchesWeights: isT5,
    requiredFiles: [T5_TOKENISER],
    buildModel: ({ content: weights }, artifacts) => ({
      parts: { text: convertT5Checkpoint({ weights, tokeniser: selectTokeniser(artifacts, weights) }) },
    }),
  },
  {
    title: 'BERT',
    matchesWeights: (weights) => `${weights['bert.embeddings.word_embeddings.weight']?.shape}` === '30522,768',
    requiredFiles: [requireFile('wordPieces', `Its vocabulary: ${AUXILIARY_FILES.wordPieces.url}`)],
    buildModel: ({ content }, artifacts) => ({
      parts: { bert: convertBertCheckpoint(content, filterArtifacts(artifacts, 'wordPieces')[0].content) },
    }),
  },
  {
    title: 'I3D',
    matchesWeights: createNameMatcher(/^Conv3d_1a_7x7\./),
    requiredFiles: [],
    buildModel: ({ path, content }) => ({ parts: { i3d: { config: {}, weights: extractI3dWeights(content, path) } } }),
  },
];
