import { z } from 'zod';
import { UserError } from '../../../src-shared/errors';
import { buildBert, bertConfigSchema } from '../../encoders/bert/network';
import { hieraConfigSchema } from '../../encoders/signhiera/config';
import type { TokenInputs } from '../../encoders/text/tokens';
import { embedding, createNormalInitialiser } from '../../nn/layers';
import type { ModelPart } from '../../nn/model-file';
import type { NetBuilder } from '../../nn/net-builder';
import type { GraphTensor } from '../../nn/ops';
import type { FloatTensor } from '../../nn/tensor';
import { AUXILIARY_FEATURE_DIM } from './auxiliary-features';
import { decodeVideoLogits, encodeTextStates, paperNetworkConfigSchema, type TextMemory } from './network';
import { WINDOW_ROWS } from './window';
import type { WordOdds } from './word-odds';

export const BERT_PREFIX = 'text_model.bert_model';
export const WORD_EMBEDDING_PREFIX = 'text_model.words';

const paperConfigSchema = z.object({
  /** `compact` extends the paper's recipe for small datasets: see auxiliary-features.ts, shift.ts and recipes.ts. */
  size: z.enum(['compact', 'paper']),
  network: paperNetworkConfigSchema,
  features: z.enum(['motion', 'landmarks', 'i3d', 'npy', 'signhiera']),
  signhiera: hieraConfigSchema.optional(),
  featureWidth: z.int().positive(),
  /** The tokens, in the order of their ids: whole words, or BERT's word pieces. */
  vocabulary: z.array(z.string()),
  /** Without BERT, word embeddings are trained from scratch. */
  bert: bertConfigSchema.optional(),
  textRules: z.boolean(),
  /** True if trained only on weak labels, with no ground truth. */
  weakOnly: z.boolean().optional(),
});

export type PaperConfig = z.infer<typeof paperConfigSchema>;

/** The `paper` part of a model file. */
export type PaperModel = ModelPart<PaperConfig>;

/** A video's inputs to the network, in rows of 160 ms. */
export interface PaperVideo {
  durationMs: number;
  /** [rows, width]. */
  features: FloatTensor;
  /** Absent if there is no word spotter, or the video is in another sign language. */
  wordOdds?: WordOdds;
}

export function parsePaperModel(part: ModelPart | undefined, modelName: string): PaperModel {
  if (!part) throw new UserError(`The model ${modelName} does not hold the paper's network.`);
  const config = paperConfigSchema.safeParse(part.config).data;
  if (!config) throw new UserError(`The model ${modelName} is damaged: its paper network has no valid settings.`);
  return { config, weights: part.weights };
}

export const getPriorChannelCount = ({ size }: PaperConfig): number =>
  size === 'compact' ? 1 + AUXILIARY_FEATURE_DIM : 1;

export function buildTextEncoder(net: NetBuilder, tokens: TokenInputs, config: PaperConfig): TextMemory {
  const { vocabulary, network } = config;
  const states = config.bert
    ? buildBert(net.getScope(BERT_PREFIX), tokens, config.bert)
    : embedding(net.getScope(WORD_EMBEDDING_PREFIX), tokens.ids, vocabulary.length, network.width, {
        initialise: createNormalInitialiser(0.1),
      });
  return encodeTextStates(net, { states, mask: tokens.mask }, network);
}

/** The logits [batch, 125] for the inputs `features` and `prior`. */
export function buildVideoDecoder(net: NetBuilder, memory: TextMemory, config: PaperConfig): GraphTensor {
  const [batch] = memory.mask.shape;
  const features = net.addInput('features', [batch, WINDOW_ROWS, config.featureWidth]);
  const prior = net.addInput('prior', [batch, WINDOW_ROWS, getPriorChannelCount(config)]);
  return decodeVideoLogits(net, features, prior, memory, config.network);
}
