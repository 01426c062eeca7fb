import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import PQueue from 'p-queue';
import type { BatchRow, BatchStep, BatchStepRow } from '../../../src-shared/batch';
import { UserError } from '../../../src-shared/errors';
import { isScriptName } from '../../../src-shared/script';
import { BatchRecordStore, type BatchRecord } from '../../store/batch-record';
import { computeFingerprint, matchesFingerprint } from '../../store/fingerprint';
import { isSameFile } from '../../store/same-file';
import { probeVideo } from '../../video/probe';
import { listReadableTracks, selectSubtitleTrack } from '../../video/subtitle-tracks';
import { findScriptFiles, formatFileNames, selectSubtitleFile, type DiscoveredVideo } from '../pair-files';
import { getScriptRecipe } from './align-step';
import type { DirectoryScan } from './find';
import { STEP_HANDLERS, type ResolvedBatch } from './options';
import { fingerprintOutput, getReviewState, isBatchOutput } from './output-state';

export type InputFingerprints = Pick<BatchRecord, 'recipe' | 'video' | 'subtitles'>;

export const createFailedRow = ({ name, step, subtitles, track }: BatchRow, error: unknown): BatchRow => ({
  name,
  step,
  subtitles,
  track,
  status: 'failed',
  reason: (error as Error).message,
  hint: (error as UserError).hint,
});

const getOutputDirectory = (batch: ResolvedBatch, row: BatchRow): string => join(batch.output, dirname(row.name));

const getRecipe = async (batch: ResolvedBatch, { name, step, subtitles }: BatchStepRow): Promise<string> =>
  (batch.configKeys.get(step) as string) +
  (subtitles && isScriptName(subtitles) ? await getScriptRecipe(batch) : '') +
  ((await STEP_HANDLERS[step].getVideoRecipe?.(join(batch.inputDirectory, name), batch)) ?? '');

/** A record of 0.2.0, which has no video path, names no quality rules, so they are not compared. */
async function matchesRecipe(batch: ResolvedBatch, row: BatchStepRow, record: BatchRecord): Promise<boolean> {
  const recipe = await getRecipe(batch, row);
  if (record.video.path !== undefined) return recipe === record.recipe;
  const configKey = batch.configKeys.get(row.step) as string;
  return (
    recipe === record.recipe.replace(JSON.stringify({ ...JSON.parse(configKey), quality: undefined }), () => configKey)
  );
}

export async function fingerprintInputs(
  batch: ResolvedBatch,
  row: BatchStepRow,
  signal?: AbortSignal,
): Promise<InputFingerprints> {
  const videoPath = join(batch.inputDirectory, row.name);
  const path = relative(getOutputDirectory(batch, row), videoPath).replaceAll(sep, '/');
  return {
    recipe: await getRecipe(batch, row),
    video: { path, fingerprint: await computeFingerprint(videoPath, signal) },
    subtitles: row.subtitles && (await computeFingerprint(join(batch.inputDirectory, row.subtitles))),
  };
}

/** Returns a `kept` row if the existing output, identified by `outputFingerprint`, must not be replaced. */
export function getProtectedRow(
  batch: ResolvedBatch,
  row: BatchRow,
  outputFingerprint?: string,
  record?: BatchRecord,
): BatchRow | undefined {
  if (batch.overwrite || outputFingerprint === undefined || isBatchOutput(outputFingerprint, record)) return undefined;
  const cause = record ? 'was edited after it was made' : 'was not made by a batch';
  return { ...row, status: 'kept', reason: `${basename(row.output ?? '')} ${cause}.` };
}

/**
 * Whether `record` describes an earlier state of this row's inputs, and not those of another input directory that
 * shares the output directory. That holds for the same path, and for the same video after a move.
 */
async function isSameSource(
  batch: ResolvedBatch,
  row: BatchStepRow,
  record: BatchRecord,
  isSameVideo: boolean,
): Promise<boolean> {
  const videoPath = join(batch.inputDirectory, row.name);
  if (record.video.path === undefined) return isSameVideo || isSameFile(batch.inputDirectory, batch.output);
  const recordedPath = resolve(getOutputDirectory(batch, row), record.video.path);
  if (await isSameFile(recordedPath, videoPath)) return true;
  // The extension may change, as when ep01.mov is replaced by ep01.mp4.
  return !existsSync(recordedPath) && (isSameVideo || isSameFile(dirname(recordedPath), dirname(videoPath)));
}

/** The row of a video that, by its record, needs no work or must get none. */
export async function getSkippedRow(
  batch: ResolvedBatch,
  row: BatchStepRow,
  record?: BatchRecord,
  signal?: AbortSignal,
): Promise<BatchRow | undefined> {
  if (!record) return undefined;
  const output = join(dirname(row.name), record.outputName);
  const outputFingerprint = await fingerprintOutput(join(batch.output, output), record);
  const recordedRow = { ...row, output, track: row.subtitles ? undefined : record.track };
  const reviewState = batch.overwrite ? undefined : getReviewState(record, outputFingerprint);
  if (!reviewState && !isBatchOutput(outputFingerprint, record))
    return getProtectedRow(batch, recordedRow, outputFingerprint, record);

  const isSameVideo = await matchesFingerprint(join(batch.inputDirectory, row.name), record.video.fingerprint, signal);
  const subtitles = row.subtitles && (await computeFingerprint(join(batch.inputDirectory, row.subtitles)));
  const hasSameInputs = isSameVideo && subtitles === record.subtitles;
  if (reviewState && hasSameInputs) return { ...recordedRow, ...reviewState };
  if (reviewState) {
    const reason = `${record.outputName} was reviewed or delivered, but its video or subtitles are now different.`;
    return { ...recordedRow, status: 'kept', reason, hint: 'Move it away, or add --overwrite to replace it.' };
  }
  if (hasSameInputs && outputFingerprint === record.output && (await matchesRecipe(batch, row, record)))
    return { ...recordedRow, status: 'unchanged', checking: record.checking };
  if (hasSameInputs || batch.overwrite || (await isSameSource(batch, row, record, isSameVideo))) return undefined;
  const reason = `${record.outputName} was made from ${record.video.path ?? 'another video of this name'}.`;
  return {
    ...recordedRow,
    status: 'kept',
    reason,
    hint: 'Choose another output folder, or add --overwrite to replace it.',
  };
}

async function assignEmbeddedTrack(batch: ResolvedBatch, row: BatchStepRow, signal?: AbortSignal): Promise<BatchRow> {
  const path = join(batch.inputDirectory, row.name);
  const info = await probeVideo(path, signal);
  if (listReadableTracks(info).length > 0)
    return { ...row, track: selectSubtitleTrack(path, info, batch.track).number };
  const reason = `No subtitles were found for ${basename(path)}.`;
  // Missing subtitles are not an error when another step is enabled.
  return { ...row, status: batch.configKeys.size > 1 ? 'skipped' : 'failed', reason };
}

/** Only a video with sound and without subtitles or a script is transcribed. */
async function findReasonNotToTranscribe(
  batch: ResolvedBatch,
  video: DiscoveredVideo,
  signal?: AbortSignal,
): Promise<string | undefined> {
  if (video.candidates.length > 0) return 'It has subtitles.';
  const { subtitleTracks, audioTracks } = await probeVideo(join(batch.inputDirectory, video.name), signal);
  if (subtitleTracks.some(({ isText, isForced }) => isText && !isForced)) return 'It has subtitles.';
  if (video.scripts.length > 0) return 'It has a script.';
  return audioTracks.length === 0 ? 'It has no sound.' : undefined;
}

async function planRow(
  batch: ResolvedBatch,
  video: DiscoveredVideo,
  step: BatchStep,
  signal?: AbortSignal,
): Promise<BatchRow> {
  const { name, conflictingVideos } = video;
  const row: BatchStepRow = { name, step, status: 'waiting' };
  try {
    signal?.throwIfAborted();
    if (conflictingVideos.length > 0)
      throw new UserError(
        `${formatFileNames([name, ...conflictingVideos])} would share one output. Rename all but one.`,
      );
    if (step === 'align' && batch.track === undefined) {
      const scripts = await findScriptFiles(video, join(batch.inputDirectory, name));
      row.subtitles = selectSubtitleFile({ ...video, candidates: [...video.candidates, ...scripts] }, batch.language);
    }
    const reason = step === 'transcribe' && (await findReasonNotToTranscribe(batch, video, signal));
    if (reason) return { ...row, status: 'skipped', reason };
    const skippedRow = await getSkippedRow(batch, row, await new BatchRecordStore(batch.output, row).read(), signal);
    return skippedRow ?? (step === 'align' && !row.subtitles ? await assignEmbeddedTrack(batch, row, signal) : row);
  } catch (error) {
    signal?.throwIfAborted();
    return createFailedRow(row, error);
  }
}

/** Pairs each video with its subtitles and returns a row per step. Writes nothing. */
export async function planBatch(
  batch: ResolvedBatch,
  { videos, otherRows }: DirectoryScan,
  signal?: AbortSignal,
): Promise<BatchRow[]> {
  const queue = new PQueue({ concurrency: availableParallelism() });
  const steps = [...batch.configKeys.keys()];
  const tasks = videos.flatMap((video) => steps.map((step) => () => planRow(batch, video, step, signal)));
  const rows = await queue.addAll(tasks);
  const outputs = new Set(rows.map(({ output }) => output && resolve(batch.output, output)));
  return [...rows, ...otherRows.filter(({ name }) => !outputs.has(resolve(batch.inputDirectory, name)))];
}
