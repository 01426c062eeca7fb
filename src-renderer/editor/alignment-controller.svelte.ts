import { PREFIX_SCHEDULE, type AlignMethod } from '../../src-shared/alignment';
import { applyPredictions, isChecked, isScriptCue } from '../../src-shared/cue';
import { applyLatePredictions, clearPredictions, findRealignmentAnchors } from '../../src-shared/edits/realign';
import type { AlignmentViewModel } from '../../src-shared/ipc-api';
import { findWaitingCues, isUnalignedCue } from '../../src-shared/review';
import type { Span } from '../../src-shared/span';
import { backend } from '../backend';
import { findActiveAligner, getUnacceptedTerms } from '../models/model-access';
import { app } from '../shell/app.svelte';
import { pluralize } from '../ui/format';
import type { Editor } from './editor.svelte';

const MISMATCH_HINT = 'If it is right, set the times of one cue by hand, and the others will follow.';
const MOTION_NOTICE = 'Signcue aligns by the method Motion. If the signing is ASL, choose Align and then Best.';

interface AlignmentRun {
  method: AlignMethod;
  previousMethod?: AlignMethod;
  /** The undo step that takes results as they arrive. Undefined if only the final result is applied. */
  job?: number;
  hasResult?: boolean;
}

/** Aligns the cues. While the video is still being tracked, it aligns ever longer prefixes of it as the user edits. */
export class AlignmentController {
  private run = $state.raw<AlignmentRun>();
  private pause?: PromiseWithResolvers<void>;
  private isClosed = false;

  constructor(private readonly editor: Editor) {}

  get isRunning(): boolean {
    return this.run !== undefined;
  }

  /** Aligns new subtitles, or resumes an unfinished alignment. For any other project it only tracks the signer. */
  async startOnOpen(): Promise<void> {
    const { document, project } = this.editor;
    if (!app.settings.alignsOnOpen || project.videoIsMissing) return;
    const isUnfinished = findWaitingCues(document.state).some(({ sourceIndex }) => sourceIndex !== undefined);
    if (!isUnfinished && !(project.needsAlignment && document.cues.length > 0)) return this.analyseInBackground();

    const preferred = document.state.method ?? app.settings.method;
    const model = preferred === 'motion' ? undefined : await findActiveAligner();
    if (this.isClosed || this.isRunning) return;
    const needsAgreement = getUnacceptedTerms(model) !== undefined;
    if (needsAgreement) void this.suggestBestMethod();
    await this.alignCues(model && !needsAgreement ? preferred : 'motion', { isBackground: true });
  }

  /** Tracks the signer with the current boxes, and changes no cue. */
  async analyseInBackground(): Promise<void> {
    const { cues, project, signing } = this.editor;
    if (!app.settings.alignsOnOpen || project.videoIsMissing || (cues.length > 0 && cues.every(isChecked))) return;
    await backend.startAnalysis(true);
    if ((await backend.waitForAnalysis(0)).stage !== 'running') return;
    const { stage } = await backend.waitForAnalysis();
    if (stage === 'complete' && !this.isClosed && !this.isRunning) await signing.loadAnalysis();
  }

  /** Replaces a running alignment. The predictions in `staleSpan` are dropped, so its cues wait for new ones. */
  async alignCues(method: AlignMethod, options: { isBackground?: boolean; staleSpan?: Span } = {}): Promise<void> {
    const { isBackground = false, staleSpan } = options;
    const { editor } = this;
    this.endRun();
    if (!isBackground) editor.notices = editor.notices.filter((notice) => notice !== MOTION_NOTICE);
    const run = (this.run = this.beginRun(method, staleSpan));
    try {
      await backend.startAnalysis(isBackground);
      if (run.job !== undefined) await this.alignPrefixes(run);
      if (this.run === run && (await backend.waitForAnalysis()).stage === 'complete') await this.alignEpisode(run);
    } finally {
      if (this.run === run) this.endRun();
    }
    if (!this.isClosed && !this.isRunning) await editor.signing.loadAnalysis();
  }

  /** Results wait while this is set, so that no cue moves under the pointer. */
  setPaused(isPaused: boolean): void {
    this.pause?.resolve();
    this.pause = isPaused ? Promise.withResolvers() : undefined;
  }

  close(): void {
    this.isClosed = true;
    this.run = undefined;
  }

  /** The default model adds nothing to motion unless the subtitles are English. */
  private async suggestBestMethod(): Promise<void> {
    const { editor } = this;
    await editor.captions.detectMainLanguage();
    if (editor.captions.mainLanguage?.startsWith('en')) editor.notices = [...editor.notices, MOTION_NOTICE];
  }

  private beginRun(method: AlignMethod, staleSpan?: Span): AlignmentRun {
    const { document } = this.editor;
    const cues = staleSpan ? clearPredictions(document.cues, staleSpan) : document.cues;
    // A script's cues have no times that would tell which of them lie in a prefix.
    if (!cues.some(isUnalignedCue) || cues.some(isScriptCue)) return { method };
    const previousMethod = document.state.method;
    const job = document.beginJob('Align');
    document.applyJobResult(job, () => ({ method, cues }));
    document.cancelRealignments();
    return { method, previousMethod, job, hasResult: staleSpan !== undefined };
  }

  /** A run without a result leaves no trace in the document or in its history. */
  private endRun(): void {
    const { job, hasResult, previousMethod } = this.run ?? {};
    this.run = undefined;
    if (job === undefined || hasResult) return;
    this.editor.document.applyJobResult(job, () => ({ method: previousMethod }));
    this.editor.document.discardJob(job);
  }

  private async alignPrefixes(run: AlignmentRun): Promise<void> {
    const { project, signing } = this.editor;
    for (let minPrefixMs = 0; this.run === run;) {
      const { stage, prefixMs } = await backend.waitForAnalysis(minPrefixMs);
      if (this.run !== run || stage !== 'running' || project.durationMs - prefixMs < PREFIX_SCHEDULE.minRemainingMs)
        return;
      const hadResult = run.hasResult;
      const result = await this.applyResult(run, () => backend.alignPrefix(run.method));
      if (run.hasResult && !hadResult) app.announce('The first cues are ready to check.');
      if (result) await signing.loadAnalysis();
      minPrefixMs = Math.max(1, PREFIX_SCHEDULE.growth * prefixMs);
    }
  }

  private async alignEpisode(run: AlignmentRun): Promise<void> {
    const { editor } = this;
    const result = this.run === run && (await this.applyResult(run, () => backend.alignCues(run.method)));
    if (!result) return;
    const { notices, isMismatch } = result;
    // A script's opening notices are about aligning it, so they are replaced too.
    if (notices.length > 0 || editor.cues.some(isScriptCue))
      editor.notices = isMismatch ? notices.map((notice) => `${notice} ${MISMATCH_HINT}`) : notices;
    editor.skippedIds = [];
    if (!isMismatch) app.announce(`Aligned ${pluralize(editor.cues.length, 'cue')}. Check the most doubtful first.`);
  }

  /** Returns undefined if there was no result, or if the run was replaced or undone. */
  private async applyResult(
    run: AlignmentRun,
    requestResult: () => Promise<AlignmentViewModel | undefined>,
  ): Promise<AlignmentViewModel | undefined> {
    const { document } = this.editor;
    const requestedCues = document.cues;
    const result = await requestResult();
    while (this.pause) await this.pause.promise;
    if (!result || this.run !== run) return undefined;
    const { predictions } = result;
    const isOutdated = findRealignmentAnchors(requestedCues, document.cues).length > 0;
    if (run.job === undefined) {
      document.applyChange('Align', { method: run.method, cues: applyPredictions(document.cues, predictions) });
    } else if (
      !document.applyJobResult(run.job, ({ cues }) => ({
        cues: applyLatePredictions(cues, predictions, requestedCues),
      }))
    ) {
      return void this.endRun();
    }
    run.hasResult ||= predictions.size > 0;
    document.cancelRealignments();
    if (isOutdated) document.scheduleRefit();
    return result;
  }
}
