import { addWeightPrefix } from '../../nn/model-file';
import type { ModelPart } from '../../nn/model-file';
import type { NetBuilder } from '../../nn/net-builder';
import type { InputFeeds } from '../../nn/session';
import type { Weights } from '../../nn/tensor';
import {
  COMPACT_TRANSFORMER_PRESET,
  createTransformerConfig,
  type TextModelConfig,
} from '../../encoders/seq2seq/config';
import { trainBpeTokeniser } from '../text/train-bpe';
import { encodeTokens } from '../../encoders/seq2seq/network';
import { createTokeniser } from '../../encoders/seq2seq/tokeniser';
import type { PaddedSequences } from './contrastive';

const MAX_TOKENS = 128;
const DEFAULT_TOWER_CONFIG = { ...COMPACT_TRANSFORMER_PRESET, width: 64, feedForward: 128, encoderLayers: 1 };

/** The encoder that reads captions for the contrastive loss. */
export interface TextTower {
  weights: Weights;
  buildEncoder(net: NetBuilder, batch: number): PaddedSequences;
  createFeeds(texts: string[]): InputFeeds;
}

/** A text model's encoder, or without one a small new encoder with a vocabulary from the captions. */
export function createTextTower(captions: string[], model?: ModelPart<TextModelConfig>): TextTower {
  const vocabulary = model?.config.tokeniser ?? trainBpeTokeniser(captions);
  const network = model?.config.network ?? createTransformerConfig(vocabulary, DEFAULT_TOWER_CONFIG);
  const { encode } = createTokeniser(vocabulary);
  const maxLength = captions.reduce((max, caption) => Math.max(max, encode(caption).length), 1);
  const tokens = Math.min(maxLength, MAX_TOKENS);
  return {
    weights: addWeightPrefix('text.', model?.weights ?? {}),
    buildEncoder(net, batch) {
      const mask = net.addInput('tokenMask', [batch, tokens]);
      return {
        states: encodeTokens(net.getScope('text'), network, net.addInput('tokens', [batch, tokens], 'int32'), mask),
        mask,
      };
    },
    createFeeds(texts) {
      const shape = [texts.length, tokens];
      const [ids, mask] = [new Int32Array(texts.length * tokens), new Float32Array(texts.length * tokens)];
      texts.forEach((text, row) => {
        const encoded = encode(text).slice(0, tokens);
        ids.set(encoded, row * tokens);
        mask.fill(1, row * tokens, row * tokens + encoded.length);
      });
      return { tokens: { data: ids, shape }, tokenMask: { data: mask, shape } };
    },
  };
}
