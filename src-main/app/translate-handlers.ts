import { setTimeout as wait } from 'node:timers/promises';
import type { DraftRequest, TranslateApi } from '../../src-shared/ipc-api';
import { UserError } from '../../src-shared/errors';
import { isAslOnly, type ModelInfo } from '../../src-shared/models';
import type { JobControl } from '../../src-shared/progress';
import type { DraftedSpan } from '../../src-shared/translation';
import { showConfirmDialog } from './dialogs';
import type { AppContext } from './app-context';
import { JobProcess } from './job-process';
import { getActiveAlignerInfo, hasAcceptedTerms, recordModelUse } from './model-terms';
import type { DraftJob } from './translate-jobs';
import type { ProjectSession, Workspace } from './workspace';

/** A translator can need gigabytes of memory and seconds to load, so its idle process is kept this long. */
const IDLE_TIMEOUT_MS = 180_000;
/** Drafts that arrive within this interval are sent to the renderer in one message. */
const DRAFT_THROTTLE_MS = 200;

/** The process of one translator. It stops after IDLE_TIMEOUT_MS without a task, or when it is replaced. */
class TranslatorProcess {
  private readonly process = new JobProcess();
  private runningCount = 0;
  private idleTimeoutMs = IDLE_TIMEOUT_MS;
  private idleTimer?: NodeJS.Timeout;

  constructor(readonly key: string) {}

  async runTask<Result>(task: (process: JobProcess) => Promise<Result>): Promise<Result> {
    clearTimeout(this.idleTimer);
    this.runningCount++;
    try {
      return await task(this.process);
    } finally {
      this.runningCount--;
      this.scheduleStop();
    }
  }

  stopWhenIdle(): void {
    this.idleTimeoutMs = 0;
    this.scheduleStop();
  }

  private scheduleStop(): void {
    clearTimeout(this.idleTimer);
    if (this.runningCount === 0) this.idleTimer = setTimeout(() => this.process.stop(), this.idleTimeoutMs);
  }
}

/** Forwards drafts to `send` in order, with throttling and backpressure. */
function createDraftBuffer(send: (drafts: DraftedSpan[]) => Promise<unknown>) {
  const pending: DraftedSpan[] = [];
  let lastSend: Promise<unknown> = Promise.resolve();
  let throttle = lastSend;
  return {
    add(drafted: DraftedSpan): void {
      if (pending.push(drafted) > 1) return;
      lastSend = throttle.then(() => send(pending.splice(0)));
      throttle = lastSend.then(() => wait(DRAFT_THROTTLE_MS));
    },
    flush: () => lastSend,
  };
}

export function createTranslateHandlers(context: AppContext, workspace: Workspace): TranslateApi {
  let current: TranslatorProcess | undefined;
  /** The sessions whose video the user has confirmed to be ASL. */
  const aslSessions = new WeakSet<ProjectSession>();

  /** The job also accepts a path as a model name, and the renderer must not be able to pass paths. */
  async function findInstalledModel(name: string | undefined): Promise<ModelInfo | undefined> {
    const models = name === undefined ? [] : await context.sharedWorker.run('listModels', []);
    const model = models.find((candidate) => candidate.name === name && candidate.origin !== 'catalogue');
    if (name !== undefined && !model) throw new UserError(`There is no translator named ${name}.`);
    return model;
  }

  function getTranslatorProcess(model: ModelInfo | undefined): TranslatorProcess {
    const key = JSON.stringify([
      model?.name,
      model?.bytes,
      model?.score,
      context.settings.values.device,
      context.modelChanges,
    ]);
    if (current?.key === key) return current;
    current?.stopWhenIdle();
    return (current = new TranslatorProcess(key));
  }

  async function runTranslation(
    session: ProjectSession,
    job: number,
    { scope, translator, method }: DraftRequest,
  ): Promise<boolean> {
    const abortController = new AbortController();
    const drafts = createDraftBuffer(async (batch) => {
      if (!(await context.renderer?.showDrafts(job, batch).catch(() => false))) abortController.abort();
    });
    const { video, file } = session;
    const { device } = context.settings.values;
    const { signerBoxes } = file.project;
    const onPartialResult = (result: unknown) => drafts.add(result as DraftedSpan);
    const task = async (control: JobControl) => {
      const [model, aligner] = [await findInstalledModel(translator), await getActiveAlignerInfo(context)];
      const isAccepted = hasAcceptedTerms(context, aligner);
      if (method !== 'motion' && !isAccepted)
        throw new UserError(
          `The terms of the model “${aligner?.name}” have not been accepted. Choose Translate again.`,
        );
      const isAslModel = model !== undefined && isAslOnly(model);
      // Given cues need no phrases, but the test for ASL needs the aligner's word spotter.
      const usesSpotter = isAslModel && 'cues' in scope && isAccepted && context.settings.values.method !== 'motion';
      recordModelUse(session, [model, method === 'motion' ? undefined : aligner]);
      const request: DraftJob = {
        video,
        scope,
        translator,
        method: usesSpotter ? 'best' : method,
        aligner: aligner?.name,
        signLanguage: isAslModel && aslSessions.has(session) ? 'ASL' : undefined,
        device,
        signerBoxes,
      };
      return getTranslatorProcess(model).runTask((process) =>
        process.run('draftCaptions', [request], { ...control, onPartialResult }),
      );
    };
    const signal = AbortSignal.any([session.abortController.signal, abortController.signal]);
    const title = translator ? 'Translating' : 'Finding phrases';
    const result = await context.jobs.runJob(title, task, signal).finally(drafts.flush);
    if (!result || signal.aborted) return false;
    if (result.languageQuestion === undefined) return true;
    const detail = `${result.languageQuestion}\n\nFor another sign language its drafts would be invented.`;
    if (!(await showConfirmDialog(context.window, 'Is this video in ASL?', detail, 'It is ASL'))) return false;
    aslSessions.add(session);
    return runTranslation(session, job, { scope, translator, method });
  }

  return { draftCaptions: (job, request) => runTranslation(workspace.session, job, request) };
}
