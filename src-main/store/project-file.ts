import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import PQueue from 'p-queue';
import type { SaveState } from '../../src-shared/ipc-api';
import type { Project } from '../../src-shared/project';
import { isUntitledPath, getConflictCopyPath, getRecoveryPath } from './untitled-projects';
import { computeFingerprint, computeFingerprintIfExists } from './fingerprint';
import { serializeProject, readProject, writeProject } from './projects';
import { writeViaTempFile } from './atomic-write';

/** Long enough for an edit and its realignment to be written together. */
const SAVE_DELAY_MS = 150;
const RETRY_DELAY_MS = 3000;

/**
 * A project that is saved after every change. If its file cannot be written, a recovery copy is written and the save is
 * retried. If another program has changed the file, the project moves to a sibling copy.
 */
export class ProjectFile {
  onState?: (state: SaveState) => void;
  onConflictCopy?: (originalPath: string) => void;
  /** A recovery copy exists. It is deleted once the project file is up to date. */
  hasRecoveryCopy = false;
  private saved?: Project;
  private recovered?: Project;
  private error?: string;
  private timer?: NodeJS.Timeout;
  private readonly queue = new PQueue({ concurrency: 1 });

  constructor(
    public path: string,
    public project: Project,
    /** The fingerprint of the file as it was last read or written. */
    private fileFingerprint?: string,
  ) {
    this.saved = project;
  }

  static async open(path: string): Promise<ProjectFile> {
    const fileFingerprint = await computeFingerprintIfExists(path);
    const needsRecovery = existsSync(getRecoveryPath(path, fileFingerprint));
    const file = new ProjectFile(
      path,
      await readProject(needsRecovery ? getRecoveryPath(path, fileFingerprint) : path),
      fileFingerprint,
    );
    file.hasRecoveryCopy = needsRecovery;
    if (needsRecovery) file.update({});
    return file;
  }

  get state(): SaveState {
    const stage = this.error ? 'failed' : this.saved === this.project ? 'saved' : 'saving';
    return { stage, path: isUntitledPath(this.path) ? undefined : this.path, error: this.error };
  }

  /** A deleted file counts as unchanged. */
  async hasExternalChanges(): Promise<boolean> {
    return ![undefined, this.fileFingerprint].includes(await computeFingerprintIfExists(this.path));
  }

  update(changes: Partial<Project>): void {
    this.project = { ...this.project, ...changes };
    this.timer ??= setTimeout(() => this.flush(), SAVE_DELAY_MS);
    this.onState?.(this.state);
  }

  /** Saves now. Returns whether all edits are on disk, in the project file or its recovery copy. */
  flush(): Promise<boolean> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.enqueue(() => this.save());
  }

  /** Saves to `path` and continues there. Deletes the previous file if the project was untitled. */
  saveAs(path: string, overwrite: boolean): Promise<void> {
    return this.enqueue(async () => {
      const previousPath = this.path;
      await this.write(path, this.project, overwrite);
      if (isUntitledPath(previousPath) && previousPath !== path) await rm(previousPath, { force: true });
    });
  }

  /** Cancels pending saves. Call `flush` first. */
  close(): void {
    clearTimeout(this.timer);
    this.onState = undefined;
  }

  private enqueue<Result>(write: () => Promise<Result>): Promise<Result> {
    return this.queue.add(() => write().finally(() => this.onState?.(this.state)));
  }

  private async write(path: string, project: Project, overwrite: boolean): Promise<void> {
    let fileFingerprint: string | undefined;
    const writeContent = async (tempPath: string) => {
      await writeFile(tempPath, serializeProject(path, project));
      fileFingerprint = await computeFingerprint(tempPath);
    };
    await writeViaTempFile(path, writeContent, {
      overwrite,
      createDirectory: isUntitledPath(path),
      discardOnFailure: true,
    });
    const recoveryPath = this.hasRecoveryCopy && getRecoveryPath(this.path, this.fileFingerprint);
    Object.assign(this, {
      path,
      fileFingerprint,
      saved: project,
      recovered: undefined,
      error: undefined,
      hasRecoveryCopy: false,
    });
    if (recoveryPath) await rm(recoveryPath, { force: true });
  }

  private async save(): Promise<boolean> {
    const { project, path } = this;
    if (project === this.saved) return true;
    try {
      const hasConflict = await this.hasExternalChanges();
      await this.write(hasConflict ? getConflictCopyPath(path) : path, project, !hasConflict);
      if (hasConflict) this.onConflictCopy?.(path);
      return true;
    } catch (error) {
      const isRecoverable =
        project === this.recovered || (!isUntitledPath(path) && (await this.writeRecoveryCopy(project)));
      const statusMessage = isRecoverable
        ? 'Your edits are kept in a rescue copy.'
        : 'Your latest edits are not saved.';
      this.error = `${(error as Error).message} ${statusMessage} Signcue keeps trying.`;
      this.timer ??= setTimeout(() => this.flush(), RETRY_DELAY_MS);
      return isRecoverable;
    }
  }

  private async writeRecoveryCopy(project: Project): Promise<boolean> {
    try {
      const options = { overwrite: true, createDirectory: true, discardOnFailure: true };
      await writeProject(getRecoveryPath(this.path, this.fileFingerprint), project, options);
      this.recovered = project;
      return (this.hasRecoveryCopy = true);
    } catch {
      return false;
    }
  }
}
