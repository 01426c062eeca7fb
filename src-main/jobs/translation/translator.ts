import { UserError } from '../../../src-shared/errors';
import type { ModelCard } from '../../../src-shared/models';
import type { JobControl } from '../../../src-shared/progress';
import { getSpanDuration, type Span } from '../../../src-shared/span';
import type { Translation } from '../../../src-shared/translation';
import type { TrackedVideoFile } from '../../align/neural-aligner';
import { isSignerIdle } from '../../align/phrases';
import { splitIntoBatches } from '../../nn/batch-size';
import type { SigncueModel } from '../../nn/model-file';
import {
  translatorCalibrationSchema,
  toTranslation,
  DEFAULT_TRANSLATOR_CALIBRATION,
  type TranslatorCalibration,
} from '../../translate/confidence';
import { TextGenerator } from '../../translate/text/generator';
import { findTranslator, loadModel } from '../../models/library';
import {
  MAX_ENCODED_SPAN_MS,
  type VisualEncoder,
  type VisualEncoderOptions,
  type EncoderVideo,
} from '../../features/visual-encoder';
import { openVisualEncoder } from '../../features/registry';
import { splitSpanAtPauses } from '../../translate/split-span';

export type TranslatorVideo = TrackedVideoFile & EncoderVideo;

/** A translator model's networks, reusable across spans and videos. */
export class Translator {
  private constructor(
    readonly model: ModelCard,
    private readonly visualEncoder: VisualEncoder,
    private readonly generator: TextGenerator,
    private readonly calibration: TranslatorCalibration,
  ) {}

  /** Loads the requested translator, or else the active one. Returns undefined if there is neither. */
  static async load(options: VisualEncoderOptions & { model?: string } = {}): Promise<Translator | undefined> {
    const path = await findTranslator(options.model);
    return path === undefined ? undefined : Translator.open(await loadModel(path), options);
  }

  static async open(model: SigncueModel, { device, threads }: VisualEncoderOptions = {}): Promise<Translator> {
    const { parts, ...card } = model;
    const { data: calibration } = translatorCalibrationSchema.safeParse(
      parts.calibration?.config ?? DEFAULT_TRANSLATOR_CALIBRATION,
    );
    if (!calibration) throw new UserError(`The model ${card.name} is damaged: its calibration cannot be read.`);
    const generator = await TextGenerator.open(parts.text, { device, threads });
    return new Translator(card, await openVisualEncoder(model, { device, threads }), generator, calibration);
  }

  /** The number of spans that `translateSpans` reads at once. */
  get batchSize(): number {
    return this.generator.batchSize;
  }

  async translate(video: TranslatorVideo, span: Span, control: JobControl = {}): Promise<Translation> {
    return (await this.translateSpans(video, [span], control))[0];
  }

  /** A span over `MAX_ENCODED_SPAN_MS` is read in parts. Their texts are joined, with the lowest of their confidences. */
  async translateSpans(video: TranslatorVideo, spans: Span[], control: JobControl = {}): Promise<Translation[]> {
    const parts = spans.flatMap((span, spanIndex) => splitLongSpan(video, span).map((part) => ({ part, spanIndex })));
    const translations: Translation[][] = spans.map(() => []);
    for (const batch of splitIntoBatches(parts, this.batchSize)) {
      const features = await this.visualEncoder.encodeSpans(
        video,
        batch.map(({ part }) => part),
        control,
      );
      const hypotheses = await this.generator.generateTexts(features, { signal: control.signal });
      batch.forEach(({ spanIndex }, index) =>
        translations[spanIndex].push(
          toTranslation(hypotheses[index], getSpanDuration(spans[spanIndex]), this.calibration),
        ),
      );
    }
    return translations.map(joinTranslations);
  }
}

function splitLongSpan(video: TranslatorVideo, span: Span): Span[] {
  const inVideo = { start: Math.max(0, span.start), end: Math.min(span.end, video.durationMs) };
  return getSpanDuration(inVideo) > MAX_ENCODED_SPAN_MS
    ? splitSpanAtPauses(inVideo, video.motion.activity, MAX_ENCODED_SPAN_MS).filter(
        (part) => !isSignerIdle(video, part),
      )
    : [inVideo].filter((part) => getSpanDuration(part) > 0);
}

function joinTranslations(translations: Translation[]): Translation {
  if (translations.length <= 1) return translations.at(0) ?? { text: '', confidence: 0, alternatives: [] };
  return {
    text: translations.flatMap(({ text }) => text || []).join(' '),
    confidence: Math.min(...translations.map(({ confidence }) => confidence)),
    alternatives: [],
  };
}
