import { z } from 'zod';
import { pluralize, sum } from './numbers';
import type { ProgressUpdate } from './progress';

/** Batch steps in execution order. */
export const BATCH_STEPS = ['align', 'transcribe', 'translate', 'blur'] as const;

export type BatchStep = (typeof BATCH_STEPS)[number];

/** As in `NAME.signed.srt`. */
export const STEP_SUFFIXES: Record<BatchStep, string> = {
  align: 'signed',
  transcribe: 'speech.draft',
  translate: 'draft',
  blur: 'blurred',
};

/** How much of an output needs manual review. Stored in batch records. */
export const reviewSummarySchema = z.object({
  /** Undefined for a blurred copy, where `doubtful` counts time intervals. */
  cues: z.number().optional(),
  /** Only once the output has been opened in the editor and edited. */
  checked: z.number().optional(),
  doubtful: z.number(),
  /** The subtitles seem to belong to another video, and kept their times. */
  mismatch: z.literal(true).optional(),
  /** The item to review first, usually the lowest-confidence cue. `number` is its 1-based position in the file. */
  worst: z
    .object({ number: z.number().optional(), start: z.number(), text: z.string(), confidence: z.number().optional() })
    .optional(),
  warnings: z.array(z.string()),
});

export type ReviewSummary = z.infer<typeof reviewSummarySchema>;

export const BATCH_STATUS_LABELS = {
  failed: 'failed',
  outdated: 'out of date',
  aligned: 'aligned',
  drafted: 'drafted',
  blurred: 'blurred',
  unchanged: 'done before',
  reviewing: 'in review',
  reviewed: 'reviewed',
  delivered: 'delivered',
  kept: 'left alone',
  waiting: 'to do',
  skipped: 'skipped',
  unused: 'not used',
} as const;

export type BatchStatus = keyof typeof BATCH_STATUS_LABELS;

/** One step for one video, or a file or directory that the batch does not process. */
export interface BatchRow {
  /** Relative to the input directory: a video, an unreadable directory, or a subtitle file without a video. */
  name: string;
  step?: BatchStep;
  status: BatchStatus;
  /** For alignment: the sidecar subtitle file, or the number of the embedded track. */
  subtitles?: string;
  track?: number;
  /** Relative to the output directory. */
  output?: string;
  /** Why the step failed, was skipped or kept an existing output. `hint` is advice for the command line. */
  reason?: string;
  hint?: string;
  checking?: ReviewSummary;
}

export type BatchStepRow = BatchRow & { step: BatchStep };

/** The part of a row that review and delivery change. */
export type BatchRowState = Pick<BatchRow, 'status' | 'checking' | 'reason'>;

export type BatchRowId = Pick<BatchRow, 'name' | 'step'>;

export const getRowKey = ({ name, step }: BatchRowId): string => `${step} ${name}`;

export interface BatchProgress extends ProgressUpdate {
  secondsLeft?: number;
  /** The running steps, each with its completed fraction. */
  running: (BatchRowId & { stage: string; fraction: number; secondsLeft?: number })[];
  /** The step that has just ended. The stage changes with it. */
  finished?: BatchRow;
}

export interface BatchControl {
  signal?: AbortSignal;
  onProgress?: (progress: BatchProgress) => void;
}

export const describeSubtitles = ({ subtitles, track }: BatchRow): string =>
  subtitles ?? (track === undefined ? '' : `its track ${track}`);

export const formatReviewCount = ({ doubtful, cues }: ReviewSummary): string =>
  cues === undefined ? `${doubtful}` : `${doubtful} of ${cues}`;

/** A video's rows, in the order of its steps. */
export function groupRowsByVideo<Row extends BatchRowId>(rows: readonly Row[]): Row[][] {
  return [...Map.groupBy(rows, ({ name }) => name).values()];
}

const DELIVERY_STATUSES: BatchStatus[] = ['outdated', 'reviewed', 'delivered'];

const countReviewItems = (rows: readonly BatchRow[]) => sum(rows.map(({ checking }) => checking?.doubtful ?? 0));

/** Sorts videos with mismatched subtitles first, then by status, then by descending review count. A video's rows stay adjacent. */
export function rankRows(rows: readonly BatchRow[]): BatchRow[] {
  const getStatusRank = ({ status, checking }: BatchRow) =>
    Object.keys(BATCH_STATUS_LABELS).indexOf(checking && !DELIVERY_STATUSES.includes(status) ? 'aligned' : status);
  return groupRowsByVideo(rows)
    .map((videoRows) => ({
      videoRows,
      statusRank: videoRows.some(({ checking }) => checking?.mismatch) ? -1 : Math.min(...videoRows.map(getStatusRank)),
      reviewCount: countReviewItems(videoRows),
      confidence: Math.min(...videoRows.map(({ checking }) => checking?.worst?.confidence ?? 1)),
    }))
    .sort((a, b) => a.statusRank - b.statusRank || b.reviewCount - a.reviewCount || a.confidence - b.confidence)
    .flatMap(({ videoRows }) => videoRows);
}

/** Such as "2 failed, 14 aligned. 31 doubtful cues to check." */
export function formatBatchSummary(rows: readonly BatchRow[]): string {
  const counts = Object.entries(BATCH_STATUS_LABELS)
    .map(([status, label]) => ({ label, count: rows.filter((row) => row.status === status).length }))
    .filter(({ count }) => count > 0)
    .map(({ count, label }) => `${count} ${label}`);
  const [cues, blurs] = [false, true].map((isBlur) =>
    countReviewItems(rows.filter(({ step }) => (step === 'blur') === isBlur)),
  );
  const reviewLabels = [
    cues > 0 && pluralize(cues, 'doubtful cue'),
    blurs > 0 && pluralize(blurs, 'doubtful blur'),
  ].filter(Boolean);
  return `${counts.join(', ') || 'No videos'}.${reviewLabels.length > 0 ? ` ${reviewLabels.join(' and ')} to check.` : ''}`;
}

export const getRowNotes = ({ reason, checking }: BatchRow): string => reason ?? checking?.warnings.join(' ') ?? '';

export const replaceRow = (rows: readonly BatchRow[], changed: BatchRow): BatchRow[] =>
  rows.map((row) => (row.name === changed.name && row.step === changed.step ? changed : row));

/** Replaces the rows of each video in `changed`, appends those of new videos, and drops rows of files now in use. */
export function mergeVideoRows(rows: readonly BatchRow[], changed: readonly BatchRow[]): BatchRow[] {
  const rowsByName = new Map(
    [...groupRowsByVideo(rows), ...groupRowsByVideo(changed)].map((group) => [group[0].name, group]),
  );
  for (const { subtitles } of changed) if (subtitles) rowsByName.delete(subtitles);
  return [...rowsByName.values()].flat();
}
