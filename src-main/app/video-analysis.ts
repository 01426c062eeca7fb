import { EventEmitter, once } from 'node:events';
import type { AnalysisState } from '../../src-shared/ipc-api';
import type { JobControl } from '../../src-shared/progress';
import type { AppContext } from './app-context';
import { runInDedicatedProcess } from './job-process';
import type { StreamingJobControl } from './job-registry';
import type { ProjectSession } from './workspace';

interface AnalysisRun extends AnalysisState {
  key: string;
  abortController: AbortController;
  error?: unknown;
}

/** Tracks the signer of the open video. It outlives a session, so opening other subtitles does not interrupt it. */
export class VideoAnalysis {
  /** Increases whenever tracking reaches the end of a video. */
  completedCount = 0;
  private run?: AnalysisRun;
  private readonly events = new EventEmitter().setMaxListeners(0);

  constructor(private readonly context: AppContext) {}

  /** Asks the shared worker, which runs already and has to hash the video for playback too. */
  isCached(session: ProjectSession): Promise<boolean | undefined> {
    const options = { signerBoxes: session.file.project.signerBoxes };
    return session.ignoreErrorIfClosed(this.context.sharedWorker.run('hasCachedLandmarks', [session.video, options]));
  }

  /** Starts tracking, unless it is under way or the landmarks are cached. */
  async start(session: ProjectSession, isBackground: boolean): Promise<void> {
    const key = this.getKey(session);
    const isRunning = (): boolean => this.run?.key === key && this.run.stage === 'running';
    if (isRunning()) return;
    const { video, abortController } = session;
    const options = { signerBoxes: session.file.project.signerBoxes, device: this.context.settings.values.device };
    const isCached = await this.isCached(session);
    if (isRunning() || abortController.signal.aborted || key !== this.getKey(session)) return;

    this.stop();
    const stage = isCached ? 'complete' : 'running';
    const run: AnalysisRun = (this.run = { key, stage, prefixMs: 0, abortController: new AbortController() });
    if (isCached) return;
    const trackVideo = (control: JobControl) => {
      const onPartialResult = (prefixMs: unknown): void => this.updateRun(run, { prefixMs: prefixMs as number });
      const streamingControl: StreamingJobControl = { ...control, onPartialResult };
      return runInDedicatedProcess('cacheLandmarks', [video, options, isBackground], streamingControl);
    };
    this.context.jobs.runJob('Watching the signer', trackVideo, run.abortController.signal, isBackground).then(
      (isComplete) => {
        if (isComplete) this.completedCount++;
        this.updateRun(run, { stage: isComplete ? 'complete' : 'stopped' });
      },
      (error) => this.updateRun(run, { stage: 'stopped', error }),
    );
  }

  /** Resolves once the tracked prefix lasts `minPrefixMs`, or the analysis has ended. Throws its error, if any. */
  async waitForPrefix(minPrefixMs: number): Promise<AnalysisState> {
    const { run } = this;
    while (run?.stage === 'running' && run.prefixMs < minPrefixMs) await once(this.events, 'change');
    if (run?.error) throw run.error;
    return { stage: run?.stage ?? 'stopped', prefixMs: run?.prefixMs ?? 0 };
  }

  /** Stops tracking unless `session` needs the same landmarks. */
  switchSession(session: ProjectSession | undefined): void {
    if (!session || this.run?.key !== this.getKey(session)) this.stop();
  }

  private stop(): void {
    this.run?.abortController.abort();
    this.run = undefined;
  }

  private getKey({ file: { project } }: ProjectSession): string {
    const { path, fingerprint } = project.video;
    return JSON.stringify([path, fingerprint, project.signerBoxes, this.context.settings.values.device]);
  }

  private updateRun(run: AnalysisRun, changes: Partial<AnalysisRun>): void {
    Object.assign(run, changes);
    this.events.emit('change');
  }
}
