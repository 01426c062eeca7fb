import type { JobControl } from '../../src-shared/progress';
import * as aligner from './aligner-jobs';
import * as analysis from './analysis-jobs';
import * as files from './file-jobs';
import * as batch from './batch-jobs';
import * as media from './media-jobs';
import * as models from './model-jobs';
import * as privacy from './privacy-jobs';
import * as speech from './speech-jobs';
import * as text from './text-jobs';
import * as training from './training-jobs';
import * as translating from './translate-jobs';

/** For a job that streams partial results. Unlike progress updates, they are never throttled. */
export interface StreamingJobControl extends JobControl {
  onPartialResult?: (result: unknown) => void;
}

/** The jobs that a JobProcess can run. Each takes its JobControl first and imports its code lazily. */
export const JOB_REGISTRY = {
  ...aligner,
  ...analysis,
  ...files,
  ...batch,
  ...media,
  ...models,
  ...privacy,
  ...speech,
  ...text,
  ...training,
  ...translating,
} satisfies Record<string, (control: JobControl, ...args: never[]) => Promise<unknown>>;

export type JobName = keyof typeof JOB_REGISTRY;

export type JobArguments<Name extends JobName> =
  Parameters<(typeof JOB_REGISTRY)[Name]> extends [JobControl?, ...infer Rest] ? Rest : never;

export type JobResult<Name extends JobName> = Awaited<ReturnType<(typeof JOB_REGISTRY)[Name]>>;
