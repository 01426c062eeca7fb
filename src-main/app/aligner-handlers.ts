import type { AlignMethod } from '../../src-shared/alignment';
import type { AlignerApi, AlignmentViewModel } from '../../src-shared/ipc-api';
import { getFixedSpan, toAlignmentCues } from '../../src-shared/cue';
import { UserError } from '../../src-shared/errors';
import type { ModelInfo } from '../../src-shared/models';
import type { JobControl } from '../../src-shared/progress';
import type { AlignerRequest } from './aligner-jobs';
import type { AppContext } from './app-context';
import { getActiveAlignerInfo, hasAcceptedTerms, recordModelUse } from './model-terms';
import type { ProjectSession, Workspace } from './workspace';

async function predictSpans(
  session: ProjectSession,
  request: AlignerRequest,
  model?: ModelInfo,
  ids?: Set<number>,
): Promise<AlignmentViewModel | undefined> {
  const { cues } = session.file.project;
  const anchorIndices = ids && cues.flatMap(({ id }, index) => (ids.has(id) ? index : []));
  const result = await session.aligner.run('alignCues', [request, toAlignmentCues(cues), anchorIndices]);
  if (result) recordModelUse(session, [model]);
  if (!result) return undefined;
  // A fixed cue's result only repeats its span, and must not become its prediction if the edit is undone.
  const entries = [...result.predictions].filter(([index]) => !getFixedSpan(cues[index]));
  return { ...result, predictions: new Map(entries.map(([index, prediction]) => [cues[index].id, prediction])) };
}

export function createAlignerHandlers(context: AppContext, workspace: Workspace): AlignerApi {
  let cached: { session: ProjectSession; modelChanges: number; model: Promise<ModelInfo | undefined> } | undefined;

  /** Cached, so that realigning after an edit does not list the library. The job is given this very model by name. */
  function getSessionModel(session: ProjectSession, refresh: boolean): Promise<ModelInfo | undefined> {
    const { modelChanges } = context;
    if (refresh || cached?.session !== session || cached.modelChanges !== modelChanges)
      cached = { session, modelChanges, model: getActiveAlignerInfo(context) };
    return cached.model;
  }

  /** Uses `requestedMethod`, or else the project's method. Without either it uses 'motion', which needs no model. */
  async function callAligner<Result>(
    call: (session: ProjectSession, request: AlignerRequest, model?: ModelInfo) => Promise<Result | undefined>,
    requestedMethod?: AlignMethod,
  ): Promise<Result | undefined> {
    const session = workspace.current;
    if (!session) return undefined;
    const { modelChanges } = context;
    const method = requestedMethod ?? session.file.project.method ?? 'motion';
    const model = method === 'motion' ? undefined : await getSessionModel(session, requestedMethod !== undefined);
    // A project must not put a model to use before that model's terms have been accepted here.
    if (!hasAcceptedTerms(context, model)) {
      if (requestedMethod)
        throw new UserError(`The terms of the model “${model?.name}” have not been accepted. Choose Align again.`);
      return undefined;
    }
    // A job would start the closed session's process again, and nothing would stop it.
    if (session !== workspace.current) return undefined;
    const { device } = context.settings.values;
    const { signerBoxes } = session.file.project;
    // Only an alignment that the user asked for may start a transcription.
    const isScript = Boolean(session.file.project.script && (requestedMethod ?? session.file.project.method));
    const versions = { modelChanges, analysisCount: workspace.analysis.completedCount };
    const request = { video: session.video, isScript, method, model: model?.name, signerBoxes, device, ...versions };
    return session.ignoreErrorIfClosed(call(session, request, model)).catch(async (error) => {
      // The model may have been removed while it loaded. Background requests are retried with the model now in use.
      await Promise.allSettled([context.modelRemoval]);
      if (requestedMethod || context.modelChanges === request.modelChanges) throw error;
      return session === workspace.current ? callAligner(call) : undefined;
    });
  }

  return {
    startAnalysis: async (isBackground) =>
      workspace.current && workspace.analysis.start(workspace.current, isBackground),
    waitForAnalysis: (minPrefixMs = Infinity) => workspace.analysis.waitForPrefix(minPrefixMs),
    alignPrefix: (method) =>
      callAligner(async (session, request, model) => {
        const cues = toAlignmentCues(session.file.project.cues);
        const isReady = await session.aligner.run('preparePrefixAligner', [request, cues]);
        return isReady ? predictSpans(session, request, model) : undefined;
      }, method),
    getSigningAnalysis: () =>
      callAligner(async (session, request) => {
        // A video without landmarks is not worth starting the aligner's process for.
        if (!session.aligner.isStarted && !(await workspace.analysis.isCached(session))) return undefined;
        return session.abortController.signal.aborted
          ? undefined
          : session.aligner.run('getSigningAnalysis', [request]);
      }),
    alignCues: (method) =>
      callAligner((session, request, model) => {
        const job = (control: JobControl) =>
          session.aligner.run('prepareAligner', [request], control).then(() => predictSpans(session, request, model));
        return context.jobs.runJob('Aligning', job, session.abortController.signal);
      }, method),
    realignAround: (ids) =>
      callAligner((session, request, model) => predictSpans(session, request, model, ids && new Set(ids))),
    getCueEvidence: (id) =>
      callAligner(async ({ aligner, file }, request) => {
        const index = file.project.cues.findIndex((cue) => cue.id === id);
        return index < 0
          ? undefined
          : aligner.run('getCueEvidence', [request, toAlignmentCues(file.project.cues), index]);
      }),
    spotWord: (word) => callAligner(({ aligner }, request) => aligner.run('spotWord', [request, word])),
    getLandmarks: (span) => callAligner(({ aligner }, request) => aligner.run('getLandmarks', [request, span])),
  };
}
