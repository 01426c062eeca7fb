import { z } from 'zod';
import { ALIGN_METHODS } from './alignment';
import { BURN_IN_BACKGROUNDS, BURN_IN_POSITIONS, BURN_IN_SIZES, DEFAULT_BURN_IN_STYLE } from './burn-in';
import { DEVICE_OPTIONS } from './device';
import { QUALITY_PRESETS, qualityRulesSchema } from './quality';
import { REVIEW_ORDERS } from './review';

export const TIME_FORMATS = ['seconds', 'timecode', 'frames'] as const;
export const THEMES = ['system', 'light', 'dark'] as const;

export const MIN_TIMELINE_HEIGHT = 140;
/** The default `timelineHeight`, which stands for a height that follows the window's. */
export const AUTO_TIMELINE_HEIGHT = 290;

/** An invalid setting falls back to its own default. Unknown keys from a later release are preserved. */
export const settingsSchema = z.looseObject({
  version: z.int().catch(1),
  theme: z.enum(THEMES).catch('system'),
  method: z.enum(ALIGN_METHODS).catch('best'),
  /** Opening a video starts tracking its signer, and opening new subtitles aligns them. */
  alignsOnOpen: z.boolean().catch(true),
  device: z.enum(DEVICE_OPTIONS).catch('auto'),
  /** The texts of the model terms that the user has agreed to. */
  acceptedTerms: z.array(z.string()).catch([]),
  /** Keeps models with non-commercial terms out of every job. */
  paidWork: z.boolean().catch(false),
  /** Lists the downloadable models whose real weights were never run. */
  showExperimentalModels: z.boolean().catch(false),
  quality: qualityRulesSchema.catch(QUALITY_PRESETS.Signing),
  burnIn: z
    .object({
      size: z.enum(BURN_IN_SIZES),
      position: z.enum(BURN_IN_POSITIONS),
      background: z.enum(BURN_IN_BACKGROUNDS),
    })
    .catch(DEFAULT_BURN_IN_STYLE),
  keys: z.record(z.string(), z.array(z.string())).catch({}),
  reviewOrder: z.enum(REVIEW_ORDERS).catch('doubt'),
  timeFormat: z.enum(TIME_FORMATS).catch('seconds'),
  marksSpelling: z.boolean().catch(true),
  /** Words that the spell checker accepts in every language. */
  personalWords: z.array(z.string()).catch([]),
  leadInMs: z.int().min(0).max(10_000).catch(700),
  loop: z.boolean().catch(false),
  snap: z.boolean().catch(true),
  sound: z.boolean().catch(true),
  zoomToSigner: z.boolean().catch(true),
  landmarks: z.boolean().catch(false),
  /** The cue list's fraction of the window's width, and the timeline's height in pixels. */
  listShare: z.number().min(0.25).max(0.7).catch(0.44),
  timelineHeight: z.number().min(MIN_TIMELINE_HEIGHT).max(560).catch(AUTO_TIMELINE_HEIGHT),
  window: z
    .object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximized: z.boolean() })
    .optional()
    .catch(undefined),
});

export type Settings = z.infer<typeof settingsSchema>;
