import type { AlignMethod } from '../../../src-shared/alignment';
import { BATCH_STEPS, type BatchStep } from '../../../src-shared/batch';
import type { DeviceOption } from '../../../src-shared/device';
import { UserError } from '../../../src-shared/errors';
import type { QualityRules } from '../../../src-shared/quality';
import type { SpeechOptions } from '../../../src-shared/speech';
import { openSettings } from '../../store/settings';
import { findModel, findSpeechModel, findTranslator, resolveAlignMethod } from '../../models/library';
import type { SubtitleReadOptions } from '../subtitles';
import { alignStep } from './align-step';
import { blurStep } from './blur-step';
import type { StepHandler } from './step';
import { transcribeStep } from './transcribe-step';
import { translateStep } from './translate-step';

export const STEP_HANDLERS: Record<BatchStep, StepHandler> = {
  align: alignStep,
  transcribe: transcribeStep,
  translate: translateStep,
  blur: blurStep,
};

/** Only the `align` step is enabled by default. */
export interface BatchOptions
  extends SubtitleReadOptions, Omit<SpeechOptions, 'language'>, Partial<Record<BatchStep, boolean>> {
  inputDirectory: string;
  /** Root directory of the outputs, which mirror the input tree. Defaults to `inputDirectory`. */
  output?: string;
  /** Chooses among `NAME.en.srt`, `NAME.fr.srt` and so on. */
  language?: string;
  method?: AlignMethod;
  model?: string;
  translator?: string;
  /** Without it, each video's spoken language is detected. */
  spokenLanguage?: string;
  /** Leaves transcribed cues on the speech. */
  speechTimes?: boolean;
  /** The videos' sign language, as stated by the user. */
  signLanguage?: string;
  /** They shape drafts into cues. Default: those of the user's settings. */
  qualityRules?: QualityRules;
  /** False keeps each line of a script as one cue. */
  split?: boolean;
  keepSigner?: boolean;
  /** False leaves the audio out of blurred copies. */
  audio?: boolean;
  device?: DeviceOption;
  /** Also replaces outputs that were edited or not written by a batch. */
  overwrite?: boolean;
}

export interface ResolvedBatch extends BatchOptions {
  output: string;
  /**
   * The serialized config of each enabled step, stored as the record's `recipe`. An output with another key is
   * regenerated.
   */
  configKeys: Map<BatchStep, string>;
}

/** Settles the models and settings once, so that a change of the ones in use does not reach a batch under way. */
export async function openBatch(requested: BatchOptions): Promise<ResolvedBatch> {
  const { inputDirectory, output = inputDirectory, align = true, transcribe, translate } = requested;
  const method = await resolveAlignMethod(requested.method, requested.model);
  const model =
    method !== 'motion' && (align || translate || (transcribe && !requested.speechTimes))
      ? await findModel(requested.model)
      : undefined;
  const translator = translate ? await findTranslator(requested.translator) : undefined;
  const speechModel = transcribe ? await findSpeechModel(requested.speechModel) : undefined;
  const { qualityRules = openSettings().values.quality } = requested;
  const options = { ...requested, output, method, align, model, translator, speechModel, qualityRules };
  const configKeys = new Map<BatchStep, string>();
  for (const step of BATCH_STEPS)
    if (options[step]) configKeys.set(step, JSON.stringify(await STEP_HANDLERS[step].getConfig(options)));
  if (configKeys.size === 0)
    throw new UserError('There is nothing to do.', { hint: 'Add --transcribe, --translate or --blur.' });
  return { ...options, configKeys };
}
