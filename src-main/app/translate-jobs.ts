import PQueue from 'p-queue';
import type { DraftRequest } from '../../src-shared/ipc-api';
import type { AnalyseVideoOptions } from '../vision/analyse';
import type { CaptionDrafter } from '../jobs/translate';
import type { Translator } from '../jobs/translation/translator';
import type { StreamingJobControl } from './job-registry';

export interface DraftJob extends DraftRequest, Pick<AnalyseVideoOptions, 'device' | 'signerBoxes'> {
  video: string;
  /** The name of the aligner whose terms were checked. */
  aligner?: string;
  signLanguage?: string;
}

/** A process serves one translator on one device. */
let translator: Translator | undefined;
let cached: { key: string; drafter: CaptionDrafter } | undefined;
/** Concurrent jobs interleave span by span, so that one cue need not wait for a whole video. */
const queue = new PQueue({ concurrency: 1 });

async function getDrafter({ scope, ...job }: DraftJob, control: StreamingJobControl): Promise<CaptionDrafter> {
  const key = JSON.stringify(job);
  if (cached?.key === key) return cached.drafter;
  if (job.translator !== undefined && !translator) {
    control.onProgress?.({ stage: 'Loading the translator', done: 0, total: 1 });
    const { Translator } = await import('../jobs/translation/translator');
    translator = await Translator.load({ model: job.translator, device: job.device });
  }
  const { CaptionDrafter } = await import('../jobs/translate');
  cached = { key, drafter: await CaptionDrafter.open(job.video, { ...job, translator }, control) };
  return cached.drafter;
}

/** Resolves to the reason, without drafting, if the user must first confirm the video's sign language. */
export async function draftCaptions(
  control: StreamingJobControl,
  job: DraftJob,
): Promise<{ languageQuestion?: string }> {
  const { UnverifiedSignLanguageError } = await import('../jobs/translation/sign-language');
  const drafter = await queue
    .add(() => getDrafter(job, control))
    .catch((error) => (error instanceof UnverifiedSignLanguageError ? error : Promise.reject(error)));
  if (drafter instanceof Error) return { languageQuestion: drafter.message };
  const drafts = drafter.generateDrafts(job.scope, control);
  for (;;) {
    const { done, value } = await queue.add(() => drafts.next());
    if (done) return {};
    control.onPartialResult?.(value);
  }
}
