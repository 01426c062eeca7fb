import { existsSync } from 'node:fs';
import type { BatchRowState } from '../../../src-shared/batch';
import type { BatchRecord } from '../../store/batch-record';
import { computeFingerprint, computeSampledFingerprint } from '../../store/fingerprint';

/** The fingerprint of the file at `path`, in the form that `record` holds if it is the recorded file. */
export async function fingerprintOutput(path: string, record?: BatchRecord): Promise<string | undefined> {
  if (!existsSync(path)) return undefined;
  const sampled = await computeSampledFingerprint(path);
  return isBatchOutput(sampled, record) ? sampled : computeFingerprint(path);
}

export const isBatchOutput = (outputFingerprint?: string, record?: BatchRecord): boolean =>
  outputFingerprint !== undefined && (outputFingerprint === record?.output || outputFingerprint === record?.replaced);

/** The state of an output that the user has reviewed or delivered. Undefined for any other, and for a missing one. */
export function getReviewState(record: BatchRecord, outputFingerprint?: string): BatchRowState | undefined {
  const { review, delivered, outdated, outputName } = record;
  if (outputFingerprint === undefined) return undefined;
  const checking = review?.checking ?? record.checking;
  const isReviewed = outputFingerprint === review?.output;
  if (outdated || (!isReviewed && outputFingerprint === review?.replaced)) {
    const reason = `${outputName} lacks your edits. ${outdated ?? 'Open it to bring it up to date.'}`;
    return { status: 'outdated', checking, reason };
  }
  if (outputFingerprint === delivered) return { status: 'delivered', checking, reason: undefined };
  if (!isReviewed) return undefined;
  return {
    status: checking.checked === checking.cues ? 'reviewed' : 'reviewing',
    checking,
    reason: delivered && 'It changed after it was delivered. Deliver it again.',
  };
}
