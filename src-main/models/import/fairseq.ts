import { UserError } from '../../../src-shared/errors';
import type { ModelPart } from '../../nn/model-file';
import type { Weights } from '../../nn/tensor';
import { PAPER_TRANSFORMER_PRESET, createTextModelConfig, type TextModelConfig } from '../../encoders/seq2seq/config';
import type { TokeniserConfig } from '../../encoders/seq2seq/tokeniser';

const PROJECTION = 'encoder.feat_proj.weight';
const EMBEDDINGS = 'decoder.embed_tokens.weight';
const OUTPUT = 'decoder.output_projection.weight';
const SPECIAL_TOKENS = ['<s>', '<pad>', '</s>', '<unk>'];

export const isFairseqCheckpoint = (weights: Weights): boolean => PROJECTION in weights;

/** fairseq assigns ids to its special tokens, then to the dictionary's pieces. Decoding starts from the end token. */
function reindexTokeniser(tokeniser: TokeniserConfig, dictionary?: string[]): TokeniserConfig {
  if (tokeniser.kind !== 'sentencepiece') return tokeniser;
  if (!dictionary && SPECIAL_TOKENS.some((token, id) => tokeniser.pieces[id] !== token)) {
    throw new UserError("Its tokeniser is not in fairseq's order. Add the dictionary (.txt) that it was trained with.");
  }
  const pieces = dictionary ? [...SPECIAL_TOKENS, ...dictionary] : tokeniser.pieces;
  const scoresByPiece = new Map(tokeniser.pieces.map((piece, id) => [piece, tokeniser.scores[id]]));
  const [endId, unknownId] = ['</s>', '<unk>'].map((token) => SPECIAL_TOKENS.indexOf(token));
  const scores = pieces.map((piece) => scoresByPiece.get(piece) ?? 0);
  return { ...tokeniser, pieces, scores, startId: endId, endId, unknownId };
}

/**
 * Imports SSVP-SLT's from-scratch transformer. Head count and activation cannot be inferred from weights, so they are
 * the paper's.
 */
export function createFairseqPart(
  stored: Weights,
  tokeniser: TokeniserConfig,
  dictionary?: string[],
): ModelPart<TextModelConfig> {
  const [width, inputWidth] = stored[PROJECTION].shape;
  const { [EMBEDDINGS]: embeddings, [OUTPUT]: output = embeddings } = stored;
  const isTied = embeddings && Buffer.from(embeddings.data.buffer).equals(Buffer.from(output.data.buffer));
  if (width !== PAPER_TRANSFORMER_PRESET.width || !isTied) {
    throw new UserError(
      `Only the paper's transformer is supported: ${PAPER_TRANSFORMER_PRESET.width} wide, with tied embeddings.`,
    );
  }
  const countLayers = (stack: string) =>
    Object.keys(stored).filter((name) => name.startsWith(stack) && name.endsWith('.fc1.weight')).length;
  const config = createTextModelConfig(reindexTokeniser(tokeniser, dictionary), inputWidth, {
    ...PAPER_TRANSFORMER_PRESET,
    feedForward: stored['decoder.layers.0.fc1.weight']?.shape[0] ?? PAPER_TRANSFORMER_PRESET.feedForward,
    encoderLayers: countLayers('encoder.'),
    decoderLayers: countLayers('decoder.'),
  });
  const [rows] = embeddings.shape;
  if (config.network.vocabulary !== rows) {
    throw new UserError(`Its tokeniser has ${config.network.vocabulary} pieces, and the weights ${rows}.`);
  }
  return { config, weights: stored };
}
