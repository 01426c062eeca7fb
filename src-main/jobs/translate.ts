import type { AlignMethod, SpanPrediction } from '../../src-shared/alignment';
import { isAslOnly, type ModelCard } from '../../src-shared/models';
import { lowerBound } from '../../src-shared/numbers';
import type { JobControl } from '../../src-shared/progress';
import { getSpanDuration, type Span } from '../../src-shared/span';
import type { DraftedSpan, DraftScope, SpanToDraft } from '../../src-shared/translation';
import { isSignerIdle } from '../align/phrases';
import { trackSigner } from './align';
import type { AnalyseVideoOptions } from '../vision/analyse';
import { NeuralAligner } from '../align/neural-aligner';
import { detectPhrases } from './translation/phrases';
import { inspectVideo } from './project';
import { assertSupportsLanguage, assertVideoIsAsl } from './translation/sign-language';
import type { Translator, TranslatorVideo } from './translation/translator';
import { splitIntoBatches } from '../nn/batch-size';
import { resolveAlignMethod } from '../models/library';

export interface CaptionDraftOptions extends AnalyseVideoOptions {
  /** With `motion`, the aligner model is used for neither phrase detection nor sign spotting. */
  method?: AlignMethod;
  /** A library name or a file path. Defaults to the active aligner. */
  aligner?: string;
  /** Without a translator, cues have only spotted glosses and no text. */
  translator?: Translator;
  /** The video's sign language, as stated by the user. Without it, a translator of ASL alone needs the video to test as ASL. */
  signLanguage?: string;
}

/** A phrase counts as captioned unless this fraction of it lies in one gap between cues. */
const MIN_UNCAPTIONED_FRACTION = 0.6;

/** Clips phrases to the gaps between `occupied` spans. `latestEnd` is the start of the next phrase or cue. */
function clipPhrasesToGaps(phrases: SpanPrediction[], occupied: Span[], durationMs: number): SpanToDraft[] {
  const gaps: Span[] = [];
  let gapStart = 0;
  for (const { start, end } of [...occupied.toSorted((a, b) => a.start - b.start), { start: durationMs, end: 0 }]) {
    if (start > gapStart) gaps.push({ start: gapStart, end: Math.min(start, durationMs) });
    gapStart = Math.max(gapStart, end);
  }
  const gapEnds = gaps.map(({ end }) => end);
  return phrases.flatMap((phrase, index) => {
    const gap = gaps[lowerBound(gapEnds, (phrase.start + phrase.end) / 2)];
    const span = gap && { start: Math.max(phrase.start, gap.start), end: Math.min(phrase.end, gap.end) };
    if (!span || getSpanDuration(span) < MIN_UNCAPTIONED_FRACTION * getSpanDuration(phrase)) return [];
    return { ...span, found: { latestEnd: Math.min(gap.end, phrases[index + 1]?.start ?? Infinity) } };
  });
}

/** Drafts captions for one tracked video, any number of times. */
export class CaptionDrafter {
  private constructor(
    private readonly video: TranslatorVideo & { device: string },
    private readonly translator?: Translator,
    private readonly aligner?: NeuralAligner,
    private readonly isLanguageTested = false,
  ) {}

  static async open(path: string, options: CaptionDraftOptions, control: JobControl = {}): Promise<CaptionDrafter> {
    const { translator, device, signLanguage, signerBoxes } = options;
    const method = await resolveAlignMethod(options.method, options.aligner);
    if (translator && signLanguage) assertSupportsLanguage(translator.model, signLanguage);
    // Load first, so that a corrupt model fails before tracking starts.
    const aligner = method === 'motion' ? undefined : await NeuralAligner.load({ model: options.aligner, device });
    const { info = (await inspectVideo(path, control.signal)).info } = options;
    const trackedVideo = await trackSigner(path, { device, signerBoxes, info, allowNoSigning: true }, control);
    const video = { ...trackedVideo, path, info };
    // A video without signing gets no text, so it needs no test.
    const hasSigning = !isSignerIdle(video, { start: 0, end: video.durationMs });
    const isLanguageTested = !!translator && isAslOnly(translator.model) && !signLanguage && hasSigning;
    if (isLanguageTested) await assertVideoIsAsl(video, translator.model, aligner, control);
    return new CaptionDrafter(video, translator, aligner, isLanguageTested);
  }

  get device(): string {
    return this.video.device;
  }

  /** Returns the cards of the models that drafting `scope` uses. */
  getUsedModels(scope: DraftScope): ModelCard[] {
    const aligner = 'taken' in scope || !this.translator || this.isLanguageTested ? this.aligner : undefined;
    return [this.translator, aligner].flatMap((used) => used?.model ?? []);
  }

  /** Yields one draft per cue of `scope`, or per detected phrase, in order. */
  async *generateDrafts(scope: DraftScope, control: JobControl = {}): AsyncGenerator<DraftedSpan> {
    const { video, translator, aligner } = this;
    const { signal, onProgress } = control;
    const spans =
      'cues' in scope
        ? scope.cues
        : clipPhrasesToGaps(await detectPhrases(video, aligner), scope.taken, video.durationMs);
    const signs = aligner && !translator ? await aligner.spotGlosses(video, { signal }) : undefined;
    const words = signs?.isAsl ? signs.words : [];
    const midpoints = words.map(({ start, end }) => (start + end) / 2);

    const stage = translator ? 'Translating' : 'Finding phrases';
    const reportProgress = (done: number) => onProgress?.({ stage, done, total: spans.length });
    reportProgress(0);
    let doneCount = 0;
    for (const batch of splitIntoBatches<SpanToDraft>(spans, translator?.batchSize ?? 1)) {
      signal?.throwIfAborted();
      const signedSpans = batch.filter((span) => !isSignerIdle(video, span));
      const translations = await translator?.translateSpans(video, signedSpans, { signal });
      for (const span of batch) {
        const hints = words
          .slice(lowerBound(midpoints, span.start), lowerBound(midpoints, span.end))
          .map(({ word, start, end }) => ({ word: word.toUpperCase(), start, end }));
        const index = signedSpans.indexOf(span);
        yield { ...span, isIdle: index < 0, translation: translations?.[index], hints };
        reportProgress(++doneCount);
      }
    }
  }
}
