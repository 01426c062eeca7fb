// Reads the two files that a SentencePiece unigram tokeniser is published as.
import { BinaryReader, type WireType } from '@bufbuild/protobuf/wire';
import { z } from 'zod';
import { UserError } from '../../../src-shared/errors';
import type { TokeniserConfig } from './tokeniser';

/** Field numbers of SentencePiece's ModelProto, and of the messages in it. */
const MODEL = { piece: 1, trainer: 2 };
const PIECE = { text: 1, score: 2 };
const TRAINER = { algorithm: 3 };
const UNIGRAM = 1;

const jsonSchema = z.object({ model: z.object({ vocab: z.array(z.tuple([z.string(), z.number()])) }) });

/** T5 starts decoding from its padding token. */
function fromPieces(readPieces: () => [string, number][], path: string): TokeniserConfig {
  try {
    const scored = readPieces();
    const pieces = scored.map(([piece]) => piece);
    const [startId, endId, unknownId] = ['<pad>', '</s>', '<unk>'].map((token) => pieces.indexOf(token));
    if (endId < 0 || unknownId < 0) throw new Error('The vocabulary lacks </s> or <unk>');
    const scores = scored.map(([, score]) => Number(score.toPrecision(9)));
    return { kind: 'sentencepiece', pieces, scores, startId: startId < 0 ? endId : startId, endId, unknownId };
  } catch (cause) {
    throw new UserError(`${path} is damaged, or is not a SentencePiece unigram tokeniser.`, { cause });
  }
}

/** From a tokenizer.json. */
export const parseTokeniserJson = (text: string, path: string): TokeniserConfig =>
  fromPieces(() => jsonSchema.parse(JSON.parse(text)).model.vocab, path);

function readFields(bytes: Uint8Array, readers: Record<number, (reader: BinaryReader) => unknown>): void {
  const reader = new BinaryReader(bytes);
  while (reader.pos < reader.len) {
    const [field, type]: [number, WireType] = reader.tag();
    if (readers[field]) readers[field](reader);
    else reader.skip(type);
  }
}

/** From a spiece.model. */
export const parseSentencePieceModel = (bytes: Uint8Array, path: string): TokeniserConfig =>
  fromPieces(() => {
    const scored: [string, number][] = [];
    let algorithm: number | undefined;
    readFields(bytes, {
      [MODEL.piece]: (model) => {
        const piece: [string, number] = ['', 0];
        readFields(model.bytes(), {
          [PIECE.text]: (reader) => (piece[0] = Buffer.from(reader.bytes()).toString()),
          [PIECE.score]: (reader) => (piece[1] = reader.float()),
        });
        scored.push(piece);
      },
      [MODEL.trainer]: (model) => {
        algorithm = UNIGRAM;
        readFields(model.bytes(), { [TRAINER.algorithm]: (reader) => (algorithm = reader.int32()) });
      },
    });
    if (algorithm !== UNIGRAM) throw new Error('The model is truncated, or its type is not unigram');
    return scored;
  }, path);
