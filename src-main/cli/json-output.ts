// The `--json` output of each command. Scripts depend on these keys, so each is written out and none is copied from
// an internal object by a spread. Keys whose value is undefined are omitted.
import type { AlignMethod, SpottedWord } from '../../src-shared/alignment';
import type { CacheContents } from '../../src-shared/cache';
import { getCueSpan, getCueText } from '../../src-shared/cue';
import type { FineTuneResult, FineTuneScores } from '../../src-shared/fine-tuning';
import { isRestrictedModel, type ModelInfo } from '../../src-shared/models';
import type { ScriptCue } from '../../src-shared/script';
import type { TextCue } from '../../src-shared/subtitles';
import type { AlignFileResult } from '../jobs/align-file';
import type { BlurResult } from '../jobs/blur';
import type { CheckResult } from '../jobs/check';
import type { updateConsent } from '../jobs/consent';
import type { convertFile } from '../jobs/convert';
import type { DiagnosticsReport } from '../jobs/doctor';
import type { TimingEvaluation } from '../jobs/evaluate';
import type { TextEvaluation } from '../jobs/evaluate-text';
import type { TrainAlignResult } from '../jobs/train/train-align';
import type { PretrainJobResult } from '../jobs/train/train-pretrain';
import type { trainTranslatorOnDirectory } from '../jobs/train/train-translate';
import type { TranscribeFileResult } from '../jobs/transcribe';
import type { TranslateFileResult } from '../jobs/translate-file';

declare const jsonObjectBrand: unique symbol;

/** Only this module can create one, so an internal object cannot be printed, at any depth, without a mapper. */
export interface JsonObject {
  readonly [jsonObjectBrand]: true;
}

type JsonValue = string | number | boolean | null | undefined | JsonObject | JsonValue[];
type JobResult<Job extends (...args: never[]) => unknown> = Awaited<ReturnType<Job>>;

const createJsonObject = (fields: Record<string, JsonValue>): JsonObject => fields as unknown as JsonObject;

/** `priorCues` are the input cues, in the order of `result.predictions`. */
export function toAlignJson(
  result: AlignFileResult,
  inputCues: (TextCue | ScriptCue)[],
  outputPath: string,
  alignMethod: AlignMethod | undefined,
): JsonObject {
  return createJsonObject({
    output: outputPath,
    method: alignMethod,
    device: result.device,
    lagMs: result.lagMs,
    doubtful: result.lowConfidenceCount,
    mismatch: result.isMismatch === true,
    sync:
      result.sync &&
      createJsonObject({
        source: result.sync.source,
        scale: result.sync.scale,
        segments: result.sync.segments.map((segment) =>
          createJsonObject({ fromMs: segment.fromMs, offsetMs: segment.offsetMs }),
        ),
      }),
    foundInSpeech: result.spokenCount,
    cues: inputCues.map((cue, index) =>
      createJsonObject({
        start: result.predictions[index].start,
        end: result.predictions[index].end,
        confidence: result.predictions[index].confidence,
        text: cue.text,
        prior: 'start' in cue ? createJsonObject({ start: cue.start, end: cue.end }) : undefined,
      }),
    ),
  });
}

export function toTranscribeJson({ project, language }: TranscribeFileResult, outputPath: string): JsonObject {
  return createJsonObject({
    output: outputPath,
    language,
    method: project.method,
    cues: project.cues.map((cue) =>
      createJsonObject({
        start: getCueSpan(cue).start,
        end: getCueSpan(cue).end,
        confidence: cue.predicted?.confidence,
        text: getCueText(cue),
        prior: createJsonObject({ start: cue.prior?.start, end: cue.prior?.end }),
      }),
    ),
  });
}

export function toTranslateJson(result: TranslateFileResult, outputPath: string, translatorName?: string): JsonObject {
  return createJsonObject({
    output: outputPath,
    translator: translatorName ?? null,
    device: result.device,
    doubtful: result.lowConfidenceCount,
    cues: result.cues.map((cue) =>
      createJsonObject({
        start: cue.start,
        end: cue.end,
        text: cue.text,
        confidence: cue.confidence,
        doubtful: cue.doubtful,
        alternatives: cue.alternatives,
        hints: cue.hints,
        resting: cue.resting,
        existing: cue.existing,
      }),
    ),
  });
}

export const toSpottedWordJson = (match: SpottedWord): JsonObject =>
  createJsonObject({ word: match.word, start: match.start, end: match.end, score: match.score });

export const toBlurJson = (result: BlurResult): JsonObject =>
  createJsonObject({
    output: result.output,
    faces: result.faces,
    spared: result.unblurredIntervals.map((interval) => createJsonObject({ start: interval.start, end: interval.end })),
    doubts: result.reviewIntervals.map((interval) =>
      createJsonObject({ start: interval.start, end: interval.end, reason: interval.reason }),
    ),
    warnings: result.warnings,
    device: result.device,
  });

export function toCheckJson(result: CheckResult, inputPath: string): JsonObject {
  const countItems = (category: string): number => result.items.filter((item) => item.category === category).length;
  return createJsonObject({
    file: inputPath,
    ok: result.items.length === 0,
    cues: result.cueCount,
    counts: createJsonObject({
      draft: countItems('draft'),
      overlap: countItems('overlap'),
      doubtful: countItems('doubtful'),
      quality: countItems('quality'),
      unchecked: countItems('unchecked'),
    }),
    problems: result.items.map((item) =>
      createJsonObject({
        category: item.category,
        rule: item.violation,
        cue: item.cueIndex + 1,
        start: item.start,
        end: item.end,
        text: item.text,
        message: item.message,
      }),
    ),
    warnings: result.warnings,
  });
}

export const toConsentJson = (mark: JobResult<typeof updateConsent>[number]): JsonObject =>
  createJsonObject({ video: mark.video, consented: mark.consented });

export const toConvertJson = (result: JobResult<typeof convertFile>): JsonObject =>
  createJsonObject({
    output: result.output,
    extraOutputs: result.extraOutputs,
    cues: result.cues,
    format: result.format,
    encoding: result.encoding,
    blurred: result.isBlurred,
    warnings: result.warnings,
  });

export const toTimingScoreJson = (score: Omit<TimingEvaluation, 'warnings'>): JsonObject =>
  createJsonObject({
    cues: score.cues,
    frameAcc: score.frameAcc,
    f1At10: score.f1At10,
    f1At25: score.f1At25,
    f1At50: score.f1At50,
    untouched: score.withinTolerancePercent,
    medianEdgeErrorMs: score.medianEdgeErrorMs,
    missed: score.missed,
  });

export const toTextScoreJson = (score: Omit<TextEvaluation, 'warnings'>): JsonObject =>
  createJsonObject({
    pairs: score.pairs,
    pairing: score.pairing,
    bleu: score.bleu,
    chrf: score.chrf,
    rougeL: score.rougeL,
  });

export const toCacheJson = (contents: CacheContents): JsonObject =>
  createJsonObject({
    path: contents.path,
    kinds: contents.kinds.map((entry) =>
      createJsonObject({
        kind: entry.kind,
        holds: entry.description,
        path: entry.path,
        files: entry.files,
        bytes: entry.bytes,
      }),
    ),
  });

export const toModelJson = (model: ModelInfo): JsonObject =>
  createJsonObject({
    name: model.name,
    terms: model.terms,
    restricted: isRestrictedModel(model),
    languages: model.languages,
    sources: model.sources,
    score: model.score,
    caution: model.caution,
    parts: model.parts,
    fault: model.fault,
    origin: model.origin,
    path: model.path,
    bytes: model.bytes,
    download:
      model.download &&
      createJsonObject({
        urls: model.download.urls,
        isExact: model.download.isExact,
        bytesAtHand: model.download.downloadedBytes,
      }),
    kind: model.kind,
    aligns: model.aligns,
    inUse: model.inUse,
  });

export const toRemovedModelJson = (modelName: string): JsonObject => createJsonObject({ removed: modelName });

export const toActiveModelJson = (modelName: string): JsonObject => createJsonObject({ inUse: modelName });

export const toPaidWorkJson = (paidWork: boolean): JsonObject => createJsonObject({ paidWork });

export const toDoctorJson = (report: DiagnosticsReport): JsonObject =>
  createJsonObject({
    ffmpeg: createJsonObject({ path: report.ffmpeg.path, version: report.ffmpeg.version }),
    device: report.device,
    providers: report.providers.map(({ provider, usable, reason }) => createJsonObject({ provider, usable, reason })),
    model: report.model,
    translator: report.translator,
    models: report.models.map(toModelJson),
    cache: report.cache,
    data: report.data,
    faults: report.errors,
  });

export const toTrainAlignJson = (result: TrainAlignResult, outputPath: string): JsonObject =>
  createJsonObject({
    output: outputPath,
    videos: result.videos,
    cues: result.cues,
    trueCues: result.groundTruthCues,
    stages: result.stages,
    validation:
      result.validation &&
      createJsonObject({
        baseline: result.validation.baseline,
        before: toPersonalScoreJson(result.validation.before),
        after: toPersonalScoreJson(result.validation.after),
        cuesTested: result.validation.cuesTested,
        blockCount: result.validation.blockCount,
        pValue: result.validation.pValue,
      }),
  });

export const toTrainTranslateJson = (
  result: JobResult<typeof trainTranslatorOnDirectory>,
  outputPath: string,
): JsonObject =>
  createJsonObject({
    output: outputPath,
    videos: result.videos,
    captions: result.captions,
    aligned: result.aligned,
    validation: createJsonObject({
      captions: result.validation.captions,
      chrf: result.validation.chrf,
      bleu: result.validation.bleu,
    }),
  });

export const toPretrainJson = (result: PretrainJobResult, outputPath: string): JsonObject =>
  createJsonObject({
    output: outputPath,
    picture: result.previewPath,
    videos: result.videos,
    clips: result.clips,
    captions: result.captions,
    stages: result.stages.map((stage) => stage.name),
    warnings: result.warnings,
  });

const toPersonalScoreJson = (scores: FineTuneScores): JsonObject =>
  createJsonObject({
    f1: scores.f1,
    noTouch: scores.withinTolerancePercent,
    medianEdgeMs: scores.medianEdgeMs,
    overlap: scores.meanIou,
  });

export const toTrainPersonalJson = (result: FineTuneResult): JsonObject =>
  createJsonObject({
    before: toPersonalScoreJson(result.before),
    after: toPersonalScoreJson(result.after),
    cuesTrained: result.cuesTrained,
    cuesTested: result.cuesTested,
    adopted: result.adopted,
    model: result.model,
    blockCount: result.blockCount,
    pValue: result.pValue,
  });
