import { mkdir, readFile, rm } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { lock } from 'proper-lockfile';
import { z } from 'zod';
import { reviewSummarySchema, STEP_SUFFIXES, type BatchStepRow } from '../../src-shared/batch';
import { writeFileAtomic } from './atomic-write';

/** A lock that has not been refreshed for this long belongs to a dead process. */
const STALE_LOCK_MS = 10_000;

const recordSchema = z.object({
  version: z.literal(1),
  recipe: z.string(),
  video: z.object({
    /** Relative to the output's directory, with forward slashes. Records of 0.2.0 and earlier lack it. */
    path: z.string().optional(),
    /** In those records it is the sampled fingerprint, as are `output` and `replaced`. */
    fingerprint: z.string(),
  }),
  /** The fingerprint of the subtitle file. For an embedded track, `track` is set instead. */
  subtitles: z.string().optional(),
  track: z.number().optional(),
  outputName: z.string().regex(/^[^/]+$/),
  output: z.string(),
  /** The fingerprint of the previous output, which may still be in place after a kill. */
  replaced: z.string().optional(),
  checking: reviewSummarySchema,
  /** Present once the editor has rewritten the output. `output` and `replaced` are fingerprints, as above. */
  review: z
    .object({
      output: z.string(),
      replaced: z.string().optional(),
      cuesHash: z.string(),
      checking: reviewSummarySchema,
    })
    .optional(),
  /** Why the editor could not write its latest edits to the output. */
  outdated: z.string().optional(),
  /** The fingerprint that the output had when it was last delivered. */
  delivered: z.string().optional(),
});

export type BatchRecord = z.infer<typeof recordSchema>;

export interface OutputLock {
  /** An empty directory on the same file system as the output. */
  tempDirectory: string;
  /** Aborts if another process took over the lock, for example after this machine slept. */
  compromised: AbortSignal;
  release(): Promise<void>;
}

/**
 * Stores the record of one batch output in a hidden directory next to it, so that the record moves with the output and
 * is visible to every machine that shares it.
 */
export class BatchRecordStore {
  private readonly directory: string;

  constructor(outputDirectory: string, { name: videoName, step }: Pick<BatchStepRow, 'name' | 'step'>) {
    const { dir, name } = parse(videoName);
    this.directory = join(outputDirectory, dir, '.signcue-batch', `${name}.${STEP_SUFFIXES[step]}`);
  }

  get recordPath(): string {
    return join(this.directory, 'record.json');
  }

  /** A project with the drafts and their alternatives, which a subtitle file cannot hold. */
  get projectPath(): string {
    return join(this.directory, 'drafts.signcue');
  }

  /** Returns undefined for a missing or invalid record, so that the output is treated as the user's and preserved. */
  read(): Promise<BatchRecord | undefined> {
    return readFile(this.recordPath, 'utf8')
      .then((text) => recordSchema.parse(JSON.parse(text)))
      .catch(() => undefined);
  }

  write(record: BatchRecord): Promise<void> {
    return writeFileAtomic(this.recordPath, JSON.stringify(record), { overwrite: true });
  }

  /** Returns undefined while another process holds the lock. */
  async acquireLock(): Promise<OutputLock | undefined> {
    await mkdir(this.directory, { recursive: true });
    const compromised = new AbortController();
    const unlock = await lock(this.directory, {
      lockfilePath: join(this.directory, 'lock'),
      stale: STALE_LOCK_MS,
      update: 1000,
      onCompromised: (error) => compromised.abort(error),
    }).catch((error) => (error.code === 'ELOCKED' ? undefined : Promise.reject(error)));
    if (!unlock) return undefined;

    const tempDirectory = join(this.directory, 'draft');
    const removeTempDirectory = () => rm(tempDirectory, { recursive: true, force: true });
    await removeTempDirectory();
    await mkdir(tempDirectory);
    const release = async () => (compromised.signal.aborted ? undefined : removeTempDirectory().finally(unlock));
    return { tempDirectory, compromised: compromised.signal, release };
  }
}
