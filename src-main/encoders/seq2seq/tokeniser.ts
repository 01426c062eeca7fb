import { Tokenizer } from '@huggingface/tokenizers';
import { z } from 'zod';

const id = z.int().nonnegative();
const vocabularySchema = z.object({
  /** In the order of their ids. */
  pieces: z.array(z.string()),
  /** The decoder's first input. */
  startId: id,
  endId: id,
});

export const tokeniserSchema = z.discriminatedUnion('kind', [
  vocabularySchema.extend({ kind: z.literal('sentencepiece'), scores: z.array(z.number()), unknownId: id }),
  vocabularySchema.extend({ kind: z.literal('learned'), merges: z.array(z.tuple([z.string(), z.string()])) }),
]);

export type TokeniserConfig = z.infer<typeof tokeniserSchema>;

export interface Tokeniser {
  vocabularySize: number;
  /** Ends with the end token. */
  encode(text: string): number[];
  /** Skips special tokens. */
  decode(ids: number[]): string;
}

/** A run of letters, a digit, or any other character, each with the space before it. No learned piece spans two. */
export const PRETOKENISER_PATTERN = / ?(?:[\p{L}\p{M}]{1,32}(?:['’]\p{L}{1,3})?|\p{N}{1,4}|[^ ])| /gu;

const SPECIAL_TOKEN = /^▁?<(?:pad|\/?s|unk|extra_id_\d+)>$/;
const BYTE_TOKEN = /^<0x([0-9A-F]{2})>$/;

export function createTokeniser(config: TokeniserConfig): Tokeniser {
  let encodeText: ((text: string) => number[]) | undefined;
  const decodePiece = (piece = '') => {
    const hex = BYTE_TOKEN.exec(piece)?.[1];
    if (hex) return Buffer.from(hex, 'hex');
    if (SPECIAL_TOKEN.test(piece)) return Buffer.alloc(0);
    return Buffer.from(config.kind === 'learned' ? piece : piece.replaceAll('▁', ' '));
  };
  return {
    vocabularySize: config.pieces.length,
    // Created lazily: indexing mT5's vocabulary takes time and memory that generation does not need.
    encode: (text) => [...(encodeText ??= createEncoder(config))(text), config.endId],
    decode: (ids) =>
      Buffer.concat(ids.map((id) => decodePiece(config.pieces[id])))
        .toString()
        .replace(/^ /, ''),
  };
}

function createEncoder(config: TokeniserConfig): (text: string) => number[] {
  const baseConfig = { added_tokens: [], normalizer: null, pre_tokenizer: null, post_processor: null, decoder: null };
  if (config.kind === 'learned') {
    const vocab = Object.fromEntries(config.pieces.map((piece, id) => [piece, id]));
    const model = { type: 'BPE', vocab, merges: config.merges, byte_fallback: true };
    const tokenizer = new Tokenizer({ ...baseConfig, model }, {});
    return (text) =>
      (text && ` ${text}`).match(PRETOKENISER_PATTERN)?.flatMap((word) => tokenizer.encode(word).ids) ?? [];
  }
  // No word has a space, so this keeps a caption that spells "</s>" from being read as the end.
  const vocab = config.pieces.map((piece, id) => [
    SPECIAL_TOKEN.test(piece) || BYTE_TOKEN.test(piece) ? ` ${piece}` : piece,
    config.scores[id],
  ]);
  const tokenizer = new Tokenizer(
    {
      ...baseConfig,
      normalizer: { type: 'Precompiled' },
      pre_tokenizer: {
        type: 'Sequence',
        pretokenizers: [{ type: 'WhitespaceSplit' }, { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always' }],
      },
      model: { type: 'Unigram', vocab, unk_id: config.unknownId },
    },
    {},
  );
  return (text) => tokenizer.encode(text).ids;
}
