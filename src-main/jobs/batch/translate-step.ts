import { join } from 'node:path';
import type { QualityRules } from '../../../src-shared/quality';
import { readManifest } from '../../nn/model-file';
import { BatchRecordStore } from '../../store/batch-record';
import { PIXEL_FEATURE_KINDS } from '../../store/consent';
import { writeProject } from '../../store/projects';
import { getDraftPath, translateFile } from '../translate-file';
import { Translator } from '../translation/translator';
import { identifyModel, getMethodConfig } from './align-step';
import { getBlurBoxRecipe } from './blur-step';
import type { ResolvedBatch } from './options';
import { findLeastConfidentCue, type StepHandler } from './step';

const NO_TRANSLATOR_WARNING = 'There is no translator, so the cues are timed but have no text.';

/** What a stored recipe without `quality` was made with. It must not follow later changes to the default rules. */
const IMPLICIT_QUALITY = { charactersPerSecond: 25, lineLength: 42, lines: 2, shortestMs: 833, longestMs: 0 };

/** The rules that shape drafts and differ from `IMPLICIT_QUALITY`. Undefined if none does. */
function toQualityRecipe(rules?: QualityRules): Partial<QualityRules> | undefined {
  const names = Object.keys(IMPLICIT_QUALITY) as (keyof typeof IMPLICIT_QUALITY)[];
  const changed = rules ? names.filter((name) => rules[name] !== IMPLICIT_QUALITY[name]) : [];
  return changed.length > 0 ? Object.fromEntries(changed.map((name) => [name, rules?.[name]])) : undefined;
}

/** Loaded lazily, so that a dry run or an up-to-date directory loads no model. */
const translators = new WeakMap<ResolvedBatch, Promise<Translator | undefined>>();

function getTranslator(batch: ResolvedBatch): Promise<Translator | undefined> | undefined {
  const { translator: model, device } = batch;
  if (model && !translators.has(batch)) translators.set(batch, Translator.load({ model, device }));
  return translators.get(batch);
}

export const translateStep: StepHandler = {
  doneStatus: 'drafted',
  relativeCost: 1,
  finalStages: ['Translating', 'Finding phrases'],

  async getConfig(options) {
    return {
      ...(await getMethodConfig(options)),
      translator: options.translator && (await identifyModel(options.translator)),
      quality: toQualityRecipe(options.qualityRules),
    };
  },

  async getVideoRecipe(videoPath, { translator }) {
    if (!translator) return undefined;
    const { parts } = await readManifest(translator);
    return PIXEL_FEATURE_KINDS.some((kind) => kind in parts) ? getBlurBoxRecipe(videoPath) : undefined;
  },

  createTask: async (batch, row, control) => ({
    output: getDraftPath(row.name, 'srt'),
    async writeOutput(output) {
      const { method, device, model: aligner, signLanguage, qualityRules } = batch;
      const translator = await getTranslator(batch);
      const request = {
        video: join(batch.inputDirectory, row.name),
        output,
        method,
        device,
        aligner,
        translator,
        signLanguage,
        qualityRules,
      };
      const { cues, lowConfidenceCount, warnings, project } = await translateFile(request, control);
      await writeProject(new BatchRecordStore(batch.output, row).projectPath, project, { overwrite: true });
      return {
        cues: cues.length,
        doubtful: lowConfidenceCount,
        worst: translator && findLeastConfidentCue(cues.map((cue) => ({ ...cue, confidence: cue.confidence ?? 0 }))),
        warnings: translator ? warnings : [NO_TRANSLATOR_WARNING, ...warnings],
      };
    },
  }),
};
