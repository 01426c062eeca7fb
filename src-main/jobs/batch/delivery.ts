// Keeps a batch output equal to its project in the editor, and records its review and delivery.
import { access, constants } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { BatchRowState, BatchStepRow, ReviewSummary } from '../../../src-shared/batch';
import { getCueSpan, getPlainText, isChecked, isDraft, type Cue } from '../../../src-shared/cue';
import { isDraftFileName } from '../../../src-shared/draft-markers';
import { explainFileError, UserError } from '../../../src-shared/errors';
import { selectExportTracks } from '../../../src-shared/export-tracks';
import type { Project } from '../../../src-shared/project';
import { findCueToReview, findWaitingCues, getCueConfidence, getReviewCounts } from '../../../src-shared/review';
import { moveFinishedFile } from '../../store/atomic-write';
import { BatchRecordStore, type BatchRecord, type OutputLock } from '../../store/batch-record';
import { computeContentFingerprint, computeFingerprint, hashText, matchesFingerprint } from '../../store/fingerprint';
import { isSameFile } from '../../store/same-file';
import { exportSubtitles } from '../subtitles';
import { fingerprintOutput, getReviewState, isBatchOutput } from './output-state';

/** Identifies one output of a batch. */
export interface OutputLocation extends Pick<BatchStepRow, 'name' | 'step'> {
  outputDirectory: string;
}

export interface OutputSyncRequest {
  location: OutputLocation;
  project: Project;
  /** The file that the user has just exported the project to. It makes the output count as delivered. */
  exportedPath?: string;
}

/** `busy` if a batch holds the lock. Undefined if nothing changed. */
export type OutputSyncResult = BatchRowState | 'busy' | undefined;

const getOutputPath = ({ outputDirectory, name }: OutputLocation, record: BatchRecord): string =>
  join(outputDirectory, dirname(name), record.outputName);

async function isProjectOfRecord({ location, project }: OutputSyncRequest, record: BatchRecord): Promise<boolean> {
  const { source, script, video, cues } = project;
  const hasSpeechTimes = cues.some(({ prior }) => prior);
  const hasSameSubtitles =
    location.step !== 'align'
      ? !source && !script && cues.length > 0 && hasSpeechTimes === (location.step === 'transcribe')
      : record.subtitles
        ? (source ? computeContentFingerprint(Buffer.from(source.content, 'base64')) : script?.fingerprint) ===
          record.subtitles
        : source?.track !== undefined && source.track === record.track;
  return Boolean(hasSameSubtitles) && matchesFingerprint(video.path, record.video.fingerprint);
}

/** True if the user changed or accepted anything. A deleted cue shows only in the count. */
const hasUserEdits = (cues: Cue[], record: BatchRecord): boolean =>
  cues.length !== record.checking.cues ||
  cues.some(
    ({ edited, signed, text, translation }) => (edited ?? signed ?? text.edited ?? translation?.picked) !== undefined,
  );

function summarizeReview(cues: Cue[], warnings: string[]): ReviewSummary {
  const { total, checked, lowConfidence } = getReviewCounts(cues);
  const cue = findCueToReview(cues);
  const worst = cue && {
    number: cues.indexOf(cue) + 1,
    start: getCueSpan(cue).start,
    text: getPlainText(cue),
    confidence: getCueConfidence(cue),
  };
  return { cues: total, checked, doubtful: lowConfidence, worst, warnings };
}

async function syncLockedOutput(
  request: OutputSyncRequest,
  store: BatchRecordStore,
  { tempDirectory }: OutputLock,
): Promise<OutputSyncResult> {
  const { location, project, exportedPath } = request;
  const record = await store.read();
  if (!record || !(await isProjectOfRecord(request, record))) return undefined;
  if (!exportedPath && !record.review && !record.outdated && !hasUserEdits(project.cues, record)) return undefined;

  const output = getOutputPath(location, record);
  const existing = await fingerprintOutput(output, record);
  const saveRecord = async (changes: Partial<BatchRecord>, fingerprint = existing): Promise<OutputSyncResult> => {
    await store.write({ ...record, ...changes });
    return getReviewState({ ...record, ...changes }, fingerprint);
  };
  const drafts = isDraftFileName(record.outputName) ? 'include' : 'omit';
  const { cues, language } = selectExportTracks(project, drafts);
  const cuesHash = hashText(JSON.stringify([cues, language]));
  const isExportTarget = exportedPath !== undefined && (await isSameFile(exportedPath, output));
  const isCurrent = existing !== undefined && existing === record.review?.output && cuesHash === record.review.cuesHash;
  const tempPath = isExportTarget || isCurrent ? undefined : join(tempDirectory, record.outputName);
  let warnings = isCurrent ? (record.review?.checking.warnings ?? []) : [];

  if (tempPath) {
    // The project's times are still those of the speech, and would replace the aligned ones.
    const isUnaligned = project.method ? findWaitingCues(project).length > 0 : !project.cues.every(isChecked);
    if (location.step === 'align' && isUnaligned)
      return saveRecord({ outdated: 'The project in the editor is not aligned yet. Open it to align it.' });
    const isOwned =
      isBatchOutput(existing, record) || [record.review?.output, record.review?.replaced].includes(existing);
    if (existing && !isOwned)
      return saveRecord({ outdated: 'Another program changed it. Export over it to replace it.' });
    try {
      // rename() would replace even a read-only file.
      if (existing) await access(output, constants.W_OK);
      const exportRequest = { source: project.source, cues, language, drafts, video: project.video.path } as const;
      ({ warnings } = await exportSubtitles({ ...exportRequest, output: tempPath }));
    } catch (error) {
      return saveRecord({ outdated: (explainFileError(error, 'write', output) as Error).message });
    }
  }
  const fingerprint = await computeFingerprint(tempPath ?? output);
  const checking = summarizeReview(project.cues, warnings);
  const isDelivery = exportedPath !== undefined && !(drafts === 'include' && project.cues.some(isDraft));
  // The record is written first: after a kill, `replaced` identifies the outdated file.
  const state = await saveRecord(
    {
      review: { output: fingerprint, replaced: tempPath && existing, cuesHash, checking },
      delivered: isDelivery ? fingerprint : record.delivered,
      outdated: undefined,
    },
    fingerprint,
  );
  if (tempPath) await moveFinishedFile(tempPath, output);
  return state;
}

/** Rewrites the output from `request.project`, if that is the project of the output's inputs and has edits. */
export async function syncOutput(request: OutputSyncRequest): Promise<OutputSyncResult> {
  const store = new BatchRecordStore(request.location.outputDirectory, request.location);
  const lock = await store.acquireLock();
  return lock ? syncLockedOutput(request, store, lock).finally(lock.release) : 'busy';
}

/** Marks the output's current content as delivered, or removes the mark. Throws if the output is outdated. */
export async function setOutputDelivered(location: OutputLocation, isDelivered: boolean): Promise<BatchRowState> {
  const store = new BatchRecordStore(location.outputDirectory, location);
  const lock = await store.acquireLock();
  if (!lock) throw new UserError(`A batch is working on ${location.name}. Try again when it has finished.`);
  try {
    const record = await store.read();
    const fingerprint = record && (await fingerprintOutput(getOutputPath(location, record), record));
    if (!record || !fingerprint) throw new UserError(`The output of ${location.name} is missing.`);
    const updated = { ...record, delivered: isDelivered ? fingerprint : undefined };
    const state = getReviewState(updated, fingerprint);
    if (isDelivered && state?.status === 'outdated') throw new UserError(state.reason as string);
    await store.write(updated);
    return state ?? { status: 'unchanged', checking: record.checking, reason: undefined };
  } finally {
    await lock.release();
  }
}
