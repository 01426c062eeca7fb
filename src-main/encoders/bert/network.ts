import { z } from 'zod';
import {
  scaledDotProductAttention,
  dropout,
  embedding,
  layerNorm,
  linear,
  createNormalInitialiser,
} from '../../nn/layers';
import type { NetBuilder } from '../../nn/net-builder';
import { add, gelu, slice, type GraphTensor } from '../../nn/ops';
import type { TokenInputs } from '../text/tokens';

const LAYER_NORM_OPTIONS = { epsilon: 1e-12 };
const DROPOUT = 0.1;

const positiveInt = z.int().positive();

export const bertConfigSchema = z.object({
  vocabulary: positiveInt,
  positions: positiveInt,
  width: positiveInt,
  heads: positiveInt,
  layers: positiveInt,
  feedForward: positiveInt,
});

export type BertConfig = z.infer<typeof bertConfigSchema>;

export const BERT_BASE_CONFIG: BertConfig = {
  vocabulary: 30_522,
  positions: 512,
  width: 768,
  heads: 12,
  layers: 12,
  feedForward: 3072,
};

/** The last hidden state, [batch, tokens, width]. The parameters have Hugging Face's names. */
export function buildBert(net: NetBuilder, { ids, positions, mask }: TokenInputs, config: BertConfig): GraphTensor {
  const embeddings = net.getScope('embeddings');
  const wordEmbeddings = embedding(embeddings.getScope('word_embeddings'), ids, config.vocabulary, config.width);
  const tokenTypeEmbeddings = embeddings
    .getScope('token_type_embeddings')
    .getParameter('weight', [2, config.width], createNormalInitialiser(0.02));
  const positionEmbeddings = add(
    embedding(embeddings.getScope('position_embeddings'), positions, config.positions, config.width),
    slice(tokenTypeEmbeddings, 0, 0, 1),
  );
  let x = dropout(
    net,
    layerNorm(embeddings.getScope('LayerNorm'), add(wordEmbeddings, positionEmbeddings), LAYER_NORM_OPTIONS),
    DROPOUT,
  );
  for (let index = 0; index < config.layers; index++)
    x = buildBertLayer(net.getScope('encoder', 'layer', index), x, mask, config);
  return x;
}

function buildBertLayer(
  net: NetBuilder,
  x: GraphTensor,
  mask: GraphTensor,
  { width, heads, feedForward }: BertConfig,
): GraphTensor {
  const addAndNorm = (output: NetBuilder, input: GraphTensor, update: GraphTensor) =>
    layerNorm(
      output.getScope('LayerNorm'),
      add(input, dropout(net, linear(output.getScope('dense'), update, width), DROPOUT)),
      LAYER_NORM_OPTIONS,
    );
  const [query, key, value] = ['query', 'key', 'value'].map((name) =>
    linear(net.getScope('attention', 'self', name), x, width),
  );
  const context = scaledDotProductAttention(net, query, key, value, { heads, mask, dropoutRate: DROPOUT });
  const attended = addAndNorm(net.getScope('attention', 'output'), x, context);
  return addAndNorm(
    net.getScope('output'),
    attended,
    gelu(linear(net.getScope('intermediate', 'dense'), attended, feedForward)),
  );
}
