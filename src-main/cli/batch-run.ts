import { basename } from 'node:path';
import {
  formatReviewCount,
  describeSubtitles,
  getRowNotes,
  rankRows,
  BATCH_STATUS_LABELS,
  formatBatchSummary,
} from '../../src-shared/batch';
import type { BatchProgress, BatchRow } from '../../src-shared/batch';
import { UserError } from '../../src-shared/errors';
import { formatTimeLeft } from '../../src-shared/progress';
import { findVideos } from '../jobs/batch/find';
import { openBatch, type ResolvedBatch } from '../jobs/batch/options';
import { planBatch } from '../jobs/batch/plan';
import { formatCsvReport, formatJsonReport } from '../jobs/batch/report';
import { runBatch } from '../jobs/batch/run';
import { watchDirectory } from '../jobs/batch/watch';
import { loadModel } from '../models/library';
import { formatTimestamp } from '../subtitles/timestamps';
import type { BatchFlags } from './batch';
import { runWithProgressBar } from './progress-bar';
import { formatTable, stripControlCharacters } from './table';
import { MOTION_FALLBACK_NOTE, printLicenseTerms } from './model-text';

const BLUR_CAUTION = 'Watch each blurred copy before you share it. Blurring is no guarantee that no one is recognised.';

const formatNotes = (row: BatchRow) => [getRowNotes(row), row.hint].join(' ').trim();

/** Adds a step column unless alignment is the only step. */
function formatBatchTable(rows: BatchRow[], headings: string[], getCells: (row: BatchRow) => string[]): string {
  const hasSteps = rows.some(({ step = 'align' }) => step !== 'align');
  const getLeadingCells = (name: string, step = '') => (hasSteps ? [name, step] : [name]);
  const lines = rows.map((row) => [...getLeadingCells(row.name, row.step), ...getCells(row)]);
  return `${formatTable([[...getLeadingCells('Video', 'Step'), ...headings, ''], ...lines])}\n${formatBatchSummary(rows)}\n`;
}

const formatPairingTable = (rows: BatchRow[]) =>
  formatBatchTable(rows, ['Subtitles', 'State'], (row) => [
    basename(describeSubtitles(row)),
    BATCH_STATUS_LABELS[row.status],
    row.reason ? formatNotes(row) : '',
  ]);

const formatReportTable = (rows: BatchRow[]) =>
  formatBatchTable(rankRows(rows), ['State', 'Doubtful', 'Worst'], (row) => {
    const { checking } = row;
    const worst = checking?.worst
      ? `${checking.worst.number ?? ''} at ${formatTimestamp(checking.worst.start)}`.trim()
      : '';
    return [BATCH_STATUS_LABELS[row.status], checking ? formatReviewCount(checking) : '', worst, formatNotes(row)];
  });

function printAboveBar(row: BatchRow): void {
  if (process.stderr.isTTY) {
    process.stderr.cursorTo(0);
    process.stderr.clearLine(0);
  }
  const state = row.reason
    ? `${row.step} ${BATCH_STATUS_LABELS[row.status]}. ${formatNotes(row)}`
    : `${BATCH_STATUS_LABELS[row.status]}.`;
  console.error(stripControlCharacters(`${row.name}: ${state}`));
}

function describeRunning({ stage, running }: BatchProgress): string {
  const steps = running.map(({ name, step, fraction, secondsLeft }) =>
    [step, basename(name), `${Math.floor(100 * fraction)}%`, formatTimeLeft(secondsLeft)].join(' ').trim(),
  );
  return stripControlCharacters([stage, ...steps].join(' | '));
}

function runWithProgress(batch: ResolvedBatch, rows: BatchRow[], signal?: AbortSignal): Promise<BatchRow[]> {
  console.error(formatPairingTable(rows));
  return runWithProgressBar(({ onProgress }) =>
    runBatch(batch, rows, {
      signal,
      onProgress: (progress) => {
        if (progress.finished) printAboveBar(progress.finished);
        onProgress?.({ ...progress, stage: 'Folder', note: describeRunning(progress) });
      },
    }),
  );
}

function watchUntilStopped(batch: ResolvedBatch): Promise<BatchRow[]> {
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => stop.abort());
  console.error(`Watching ${batch.inputDirectory}. Ctrl+C stops and prints the report.`);
  return watchDirectory(batch, (rows) => runWithProgress(batch, rows, stop.signal), stop.signal);
}

async function runOnce(batch: ResolvedBatch, dryRun?: boolean): Promise<BatchRow[]> {
  const rows = await planBatch(batch, await findVideos(batch.inputDirectory));
  if (rows.every(({ status }) => status === 'unused'))
    throw new UserError(`There are no videos in ${batch.inputDirectory}.`);
  return dryRun ? rows : runWithProgress(batch, rows);
}

export async function runBatchCommand(inputDirectory: string, flags: BatchFlags): Promise<void> {
  const batch = await openBatch({ ...flags, inputDirectory });
  for (const path of [batch.model, batch.translator]) {
    const terms = path && (await loadModel(path)).terms;
    if (terms) printLicenseTerms(terms);
  }
  if (flags.method && batch.method !== flags.method) console.error(MOTION_FALLBACK_NOTE);
  const rows = await (flags.watch ? watchUntilStopped(batch) : runOnce(batch, flags.dryRun));
  const formatRows = flags.dryRun ? formatPairingTable : formatReportTable;
  console.log((flags.json ? formatJsonReport : flags.csv ? formatCsvReport : formatRows)(rows).trimEnd());
  if (rows.some(({ status }) => status === 'blurred')) console.error(BLUR_CAUTION);
  if (rows.some(({ status }) => status === 'failed')) process.exitCode = 1;
}
