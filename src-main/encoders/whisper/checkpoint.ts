// Converts a multilingual Whisper in Hugging Face's layout into a model part with 8-bit weights.
import { z } from 'zod';
import { UserError } from '../../../src-shared/errors';
import { stripWeightPrefix, type ModelPart } from '../../nn/model-file';
import { NetBuilder } from '../../nn/net-builder';
import { quantiseWeight } from '../../nn/quantise';
import { encodeFileAsTensor } from '../../nn/stored-tensor';
import type { Weights } from '../../nn/tensor';
import { whisperConfigSchema, type WhisperConfig } from './config';
import { defineDecoderStep, defineEncoder } from './network';

/** generation_config.json */
const generationConfigSchema = z.object({
  alignment_heads: whisperConfigSchema.shape.alignmentHeads,
  decoder_start_token_id: z.int(),
  eos_token_id: z.int(),
  no_timestamps_token_id: z.int(),
  lang_to_id: z.record(z.string(), z.int()),
  task_to_id: z.object({ transcribe: z.int(), translate: z.int() }),
  suppress_tokens: z.array(z.int()),
});

export interface WhisperFiles {
  weights: Weights;
  generationConfig: z.infer<typeof generationConfigSchema>;
  /** `model.vocab` of tokenizer.json. */
  whisperVocabulary: Record<string, number>;
  /** The ONNX file of pyannote's segmentation 3.0. */
  voiceDetector: Uint8Array;
}

export interface SpeechModel {
  whisper: ModelPart<WhisperConfig>;
  voiceDetector: Uint8Array;
}

/** The name of the tensor that holds `voiceDetector`. */
export const VOICE_DETECTOR_FILE = 'voice-detector.onnx';

const QUANTISED_WEIGHT = /^(.*(?:_proj|fc\d|embed_tokens))\.weight$/;

export const isWhisperCheckpoint = (weights: Weights): boolean =>
  'model.encoder.conv1.weight' in weights && 'model.decoder.embed_tokens.weight' in weights;

export const isVoiceDetector = (onnx: Buffer): boolean => onnx.includes('sincnet.wav_norm1d');

function parseJsonFile<Content>(schema: z.ZodType<Content>, json: string, path: string): Content {
  try {
    return schema.parse(JSON.parse(json));
  } catch (cause) {
    throw new UserError(`${path} is damaged, or does not belong to a multilingual Whisper.`, { cause });
  }
}

export const parseGenerationConfig = (json: string, path: string): WhisperFiles['generationConfig'] =>
  parseJsonFile(generationConfigSchema, json, path);

export const parseWhisperVocabulary = (json: string, path: string): WhisperFiles['whisperVocabulary'] =>
  parseJsonFile(z.object({ model: z.object({ vocab: z.record(z.string(), z.int()) }) }), json, path).model.vocab;

function createConfig({ weights, generationConfig: generation, whisperVocabulary }: WhisperFiles): WhisperConfig {
  const countLayers = (stack: string): number =>
    Object.keys(weights).filter((name) => name.startsWith(`model.${stack}.`) && name.endsWith('fc1.weight')).length;
  const [hiddenSize, melBinCount] = weights['model.encoder.conv1.weight'].shape;
  const textTokens = new Array<string>(generation.eos_token_id).fill('');
  for (const [token, id] of Object.entries(whisperVocabulary)) if (id < textTokens.length) textTokens[id] = token;
  return {
    melBinCount,
    hiddenSize,
    encoderLayerCount: countLayers('encoder'),
    decoderLayerCount: countLayers('decoder'),
    vocabularySize: weights['model.decoder.embed_tokens.weight'].shape[0],
    alignmentHeads: generation.alignment_heads,
    textTokens,
    specialIds: {
      start: generation.decoder_start_token_id,
      end: generation.eos_token_id,
      ...generation.task_to_id,
      noSpeech: generation.no_timestamps_token_id - 1,
      noTimestamps: generation.no_timestamps_token_id,
    },
    languageIds: Object.fromEntries(Object.entries(generation.lang_to_id).map(([tag, id]) => [tag.slice(2, -2), id])),
    suppressedIds: generation.suppress_tokens,
  };
}

/** Throws a UserError for a missing or misshapen tensor. */
export function convertWhisperCheckpoint(files: WhisperFiles): ModelPart<WhisperConfig> {
  const config = createConfig(files);
  const weights: Weights = { [VOICE_DETECTOR_FILE]: encodeFileAsTensor(files.voiceDetector) };
  for (const [name, tensor] of Object.entries(stripWeightPrefix('model.', files.weights))) {
    const layer = QUANTISED_WEIGHT.exec(name)?.[1];
    if (layer) ({ weight: weights[name], scale: weights[`${layer}.scale`] } = quantiseWeight(tensor));
    else weights[name] = tensor;
  }
  defineEncoder(NetBuilder.create(weights), config);
  defineDecoderStep(NetBuilder.create(weights), config);
  return { config, weights };
}
