import { z } from 'zod';

/** In every size of Whisper. */
export const HEAD_DIM = 64;
export const MAX_TOKEN_COUNT = 448;

const size = z.int().positive();
const tokenId = z.int().nonnegative();

export const whisperConfigSchema = z.object({
  melBinCount: size,
  hiddenSize: size,
  encoderLayerCount: size,
  decoderLayerCount: size,
  vocabularySize: size,
  /** The [layer, head] pairs whose cross-attention follows the time of the words. */
  alignmentHeads: z.array(z.tuple([z.int().nonnegative(), z.int().nonnegative()])).min(1),
  /** The byte-level text tokens, by id. Every later id is a special token. */
  textTokens: z.array(z.string()),
  specialIds: z.object({
    start: tokenId,
    end: tokenId,
    transcribe: tokenId,
    translate: tokenId,
    noSpeech: tokenId,
    noTimestamps: tokenId,
  }),
  /** By language code. */
  languageIds: z.record(z.string(), tokenId),
  /** Brackets, music notes and other tokens that are not speech. */
  suppressedIds: z.array(tokenId),
});

export type WhisperConfig = z.infer<typeof whisperConfigSchema>;

/** The models with a reduced decoder, such as large-v3-turbo, were tuned for transcription only and ignore the task. */
export const canTranslate = (config: WhisperConfig): boolean => config.decoderLayerCount === config.encoderLayerCount;
