import { Tokenizer } from '@huggingface/tokenizers';
import { z } from 'zod';
import type { ModelPart } from '../../nn/model-file';
import type { Weights } from '../../nn/tensor';
import { BERT_BASE_CONFIG, bertConfigSchema } from './network';

export const bertPartConfigSchema = z.object({
  size: bertConfigSchema,
  /** The WordPiece tokens, in the order of their ids. */
  vocabulary: z.array(z.string()),
});

export type BertPartConfig = z.infer<typeof bertPartConfigSchema>;

/**
 * Converts the bert-base-uncased weights and vocab.txt. The checkpoint has TensorFlow's LayerNorm names (gamma, beta).
 */
export function convertBertCheckpoint(checkpoint: Weights, vocabularyText: string): ModelPart<BertPartConfig> {
  const weights = Object.entries(checkpoint)
    .filter(([name]) => /^bert\.(embeddings|encoder)\./.test(name))
    .map(([name, tensor]) => [
      name.replace('bert.', '').replace('.gamma', '.weight').replace('.beta', '.bias'),
      tensor,
    ]);
  return {
    config: { size: BERT_BASE_CONFIG, vocabulary: vocabularyText.trimEnd().split('\n') },
    weights: Object.fromEntries(weights),
  };
}

/** Uncased WordPiece ids, without [CLS] and [SEP]. */
export function createWordPieceEncoder(vocabulary: string[]): (text: string) => number[] {
  const vocab = Object.fromEntries(vocabulary.map((token, id) => [token, id]));
  const tokenizer = new Tokenizer(
    {
      added_tokens: [],
      normalizer: { type: 'BertNormalizer', clean_text: true, handle_chinese_chars: true, lowercase: true },
      pre_tokenizer: { type: 'BertPreTokenizer' },
      model: { type: 'WordPiece', vocab, unk_token: '[UNK]', continuing_subword_prefix: '##' },
      post_processor: null,
      decoder: null,
    },
    {},
  );
  return (text) => tokenizer.encode(text).ids;
}
