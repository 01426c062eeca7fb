import { existsSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { setTimeout as wait } from 'node:timers/promises';
import { app } from 'electron';
import PQueue from 'p-queue';
import type { ProjectViewModel } from '../../src-shared/ipc-api';
import { UserError } from '../../src-shared/errors';
import type { PlaybackSource } from '../jobs/playback';
import { isUntitledPath, getProjectName } from '../store/untitled-projects';
import { getResourcePath } from '../store/paths';
import type { ProjectFile } from '../store/project-file';
import { BatchOutputSync } from './batch-output-sync';
import { BlurBoxSync } from './blur-box-sync';
import { showConfirmDialog } from './dialogs';
import type { AppContext } from './app-context';
import { JobProcess } from './job-process';
import { VideoAnalysis } from './video-analysis';

/** An unresponsive renderer must not keep the window from closing. */
const FLUSH_TIMEOUT_MS = 2000;

/** One opening of a project. */
export class ProjectSession {
  private static count = 0;
  readonly id = ++ProjectSession.count;
  /** Holds the video's evidence in memory, so realigning is quick. */
  readonly aligner = new JobProcess();
  readonly abortController = new AbortController();
  playable?: PlaybackSource;

  constructor(
    readonly file: ProjectFile,
    private readonly notices: string[],
  ) {}

  get video(): string {
    return this.file.project.video.path;
  }

  get isSample(): boolean {
    return this.video === getResourcePath('sample', 'sample.mp4');
  }

  /** Closing a project cancels its jobs, so their rejections resolve to undefined. */
  ignoreErrorIfClosed<Result>(promise: Promise<Result>): Promise<Result | undefined> {
    return promise.catch((error) => (this.abortController.signal.aborted ? undefined : Promise.reject(error)));
  }

  /** The video's base name plus `suffix`, in the directory of the project or, if it is untitled, of the video. */
  suggestPath(suffix: string): string {
    const referencePath = isUntitledPath(this.file.path) ? this.video : this.file.path;
    return join(
      this.isSample && referencePath === this.video ? app.getPath('documents') : dirname(referencePath),
      parse(this.video).name + suffix,
    );
  }

  get viewModel(): ProjectViewModel {
    const { video, source, cues, signerBoxes, blurBoxes, method, language, extraLanguages } = this.file.project;
    return {
      session: this.id,
      videoPath: video.path,
      videoIsMissing: !existsSync(video.path),
      durationMs: video.durationMs,
      isSample: this.isSample,
      documentState: { cues, signerBoxes, blurBoxes, method, language, extraLanguages },
      subtitles: source && { name: source.name, format: source.format, encoding: source.encoding },
      notices: this.notices,
      saveState: this.file.state,
    };
  }
}

/** Owns the open project. It is replaced only after its edits are saved. */
export class Workspace {
  current?: ProjectSession;
  /** The current session, and the previous one until the renderer has switched. */
  readonly sessions = new Map<number, ProjectSession>();
  readonly blurBoxSync = new BlurBoxSync();
  readonly outputSync: BatchOutputSync;
  readonly analysis: VideoAnalysis;
  private readonly queue = new PQueue({ concurrency: 1 });

  constructor(private readonly context: AppContext) {
    this.outputSync = new BatchOutputSync(context);
    this.analysis = new VideoAnalysis(context);
  }

  get session(): ProjectSession {
    if (!this.current) throw new UserError('No project is open.');
    return this.current;
  }

  /** Runs tasks sequentially, so that files opened in quick succession do not race. */
  enqueue<Result>(task: () => Promise<Result>): Promise<Result> {
    return this.queue.add(task);
  }

  /** Saves pending edits. Returns false if saving failed and the user chose not to discard them. */
  async flushEdits(): Promise<boolean> {
    if (!this.current) return true;
    await Promise.race([this.context.renderer?.flushPendingMessages(), wait(FLUSH_TIMEOUT_MS)]).catch(() => {});
    await this.blurBoxSync.waitForWrites();
    await this.outputSync.flushSync();
    if (await this.current.file.flush()) return true;
    const detail = `${this.current.file.state.error}\n\nChoose Cancel, then free some space or save somewhere else.`;
    return showConfirmDialog(this.context.window, 'Your latest edits could not be saved', detail, 'Lose my edits');
  }

  /** Call `flushEdits` first. */
  async setProject(file: ProjectFile | undefined, notices: string[] = [], needsAlignment = false): Promise<void> {
    // The project opens even if the boxes cannot be read. Blurring then fails with the same error.
    const boxErrors = await (file && this.blurBoxSync.loadBoxes(file))?.catch((error: Error) => [error.message]);
    const previousSession = this.current;
    const session = (this.current = file && new ProjectSession(file, [...notices, ...(boxErrors ?? [])]));
    this.analysis.switchSession(session);
    if (session) {
      this.sessions.set(session.id, session);
      this.outputSync.scheduleSync(session.file);
      session.file.onState = (state) => {
        if (state.stage !== 'saved') this.outputSync.scheduleSync(session.file);
        void this.context.renderer?.showSaveState(session.id, state);
      };
      session.file.onConflictCopy = (originalPath) => {
        const [originalName, copyName] = [originalPath, session.file.path].map(getProjectName);
        void this.context.renderer?.showError(
          `Another program changed “${originalName}”, so that file stays as it is. Your work is now saved as “${copyName}”.`,
        );
        void this.updateRecents();
      };
    }
    await this.context.renderer?.showProject(
      session && {
        ...session.viewModel,
        needsAlignment,
        currentCueId: this.context.recents.getCurrentCueId(session.file.path),
      },
    );
    if (previousSession) await this.closeSession(previousSession);
    await this.updateRecents();
  }

  async updateRecents(): Promise<void> {
    await this.context.recents.setOpenProject(this.current?.file.path);
    await this.showRecents();
  }

  async showRecents(): Promise<void> {
    void this.context.renderer?.showRecents(await this.context.recents.list());
  }

  private async closeSession(session: ProjectSession): Promise<void> {
    session.abortController.abort();
    session.aligner.stop();
    this.sessions.delete(session.id);
    if (session.file === this.current?.file) return;
    await session.file.flush();
    session.file.close();
  }
}
