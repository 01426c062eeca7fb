import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { BatchRowState } from '../../src-shared/batch';
import { findWaitingCues } from '../../src-shared/review';
import type { OutputLocation } from '../jobs/batch/delivery';
import { BatchRecordStore } from '../store/batch-record';
import type { ProjectFile } from '../store/project-file';
import { RecentBatches } from '../store/recent-batches';
import type { AppContext } from './app-context';

const SYNC_DELAY_MS = 500;

/** Rewrites the batch outputs of the open project after each edit, so that no stale output can be sent. */
export class BatchOutputSync {
  readonly recentBatches = new RecentBatches();
  onRowChange?: (location: OutputLocation, state: BatchRowState) => void;
  private pending?: { file: ProjectFile; timer: NodeJS.Timeout };
  private queue: Promise<unknown> = Promise.resolve();
  private reportedReason?: string;

  constructor(private readonly context: AppContext) {}

  scheduleSync(file: ProjectFile): void {
    if (this.pending?.file === file) return;
    void this.flushSync();
    this.pending = { file, timer: setTimeout(() => this.flushSync(), SYNC_DELAY_MS) };
  }

  /** Resolves when every scheduled sync has ended. Errors are shown, not thrown. */
  flushSync(): Promise<unknown> {
    const { pending } = this;
    this.pending = undefined;
    clearTimeout(pending?.timer);
    return pending ? this.enqueueSync(pending.file) : this.queue;
  }

  /** Marks the outputs of `file` as delivered. */
  recordExport(file: ProjectFile, exportedPath: string): Promise<unknown> {
    return this.enqueueSync(file, exportedPath);
  }

  /** The recorded outputs of `videoPath`: beside it, and in the output directory of any recent batch. */
  private findLocations(videoPath: string): OutputLocation[] {
    const candidates = [
      { outputDirectory: dirname(videoPath), name: basename(videoPath) },
      ...this.recentBatches
        .list()
        .flatMap(({ directory, output }) =>
          output ? { outputDirectory: output, name: relative(directory, videoPath) } : [],
        ),
    ].filter(({ name }) => !isAbsolute(name) && !name.startsWith(`..${sep}`));
    const distinct = new Map(candidates.map((entry) => [join(entry.outputDirectory, entry.name), entry]));
    return [...distinct.values()]
      .flatMap((entry) => (['align', 'transcribe', 'translate'] as const).map((step) => ({ ...entry, step })))
      .filter((location) => existsSync(new BatchRecordStore(location.outputDirectory, location).recordPath));
  }

  private enqueueSync(file: ProjectFile, exportedPath?: string): Promise<unknown> {
    return (this.queue = this.queue.then(() => this.context.reportErrors(this.syncOutputs(file, exportedPath))));
  }

  private async syncOutputs(file: ProjectFile, exportedPath?: string): Promise<void> {
    const { project } = file;
    if (!existsSync(project.video.path)) return;
    for (const location of this.findLocations(project.video.path)) {
      const state = await this.context.sharedWorker.run('syncBatchOutput', [{ location, project, exportedPath }]);
      if (state === 'busy') this.scheduleSync(file);
      if (!state || state === 'busy') continue;
      this.onRowChange?.(location, state);
      // The window itself shows that cues are waiting.
      const reason = state.status === 'outdated' && findWaitingCues(project).length === 0 ? state.reason : undefined;
      if (reason && reason !== this.reportedReason) void this.context.renderer?.showError(reason);
      this.reportedReason = reason;
    }
  }
}
