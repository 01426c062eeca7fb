import { stat } from 'node:fs/promises';
import { z } from 'zod';
import type { RecentProject } from '../../src-shared/ipc-api';
import { isUntitledPath, listUntitledProjects, getProjectName } from './untitled-projects';
import { JsonStore } from './settings';

const MAX_FILES = 30;
const MAX_CURRENT_CUES = 200;

const recentSchema = z.looseObject({
  version: z.int().catch(1),
  files: z.array(z.string()).catch([]),
  /** Cleared when the project is closed, so a path that is found here at launch was open during a crash. */
  open: z.string().optional().catch(undefined),
  /** The id of each project's selected cue, by the project's path, least recent first. */
  currentCueIds: z.record(z.string(), z.int()).catch({}),
});

/** Recently opened project files, plus every untitled project, which is never evicted. */
export class RecentProjects {
  private readonly stored = new JsonStore('recent.json', recentSchema);

  get unclosedPath(): string | undefined {
    return this.stored.values.open;
  }

  /** Never throws, so that a full disk does not prevent opening or closing a project. */
  async setOpenProject(open: string | undefined): Promise<void> {
    const { files } = this.stored.values;
    const recentFiles = open && !isUntitledPath(open) ? [...new Set([open, ...files])].slice(0, MAX_FILES) : files;
    await this.stored.update({ open, files: recentFiles }).catch(() => {});
  }

  getCurrentCueId(path: string): number | undefined {
    return this.stored.values.currentCueIds[path];
  }

  /** Changes only the value in memory. The next `setOpenProject` writes it. */
  setCurrentCueId(path: string, cueId: number): void {
    const others = Object.entries(this.stored.values.currentCueIds).filter(([otherPath]) => otherPath !== path);
    this.stored.values.currentCueIds = Object.fromEntries([...others, [path, cueId]].slice(-MAX_CURRENT_CUES));
  }

  remove(path: string): Promise<void> {
    return this.stored.update({ files: this.stored.values.files.filter((file) => file !== path) });
  }

  /** Most recently changed first. */
  async list(): Promise<RecentProject[]> {
    const describeProject = async (path: string) => {
      const file = await stat(path).catch(() => undefined);
      return file
        ? [{ path, name: getProjectName(path), isUntitled: isUntitledPath(path), changedAt: file.mtimeMs }]
        : [];
    };
    const projects = await Promise.all(
      [...this.stored.values.files, ...(await listUntitledProjects())].map(describeProject),
    );
    return projects.flat().sort((a, b) => b.changedAt - a.changedAt);
  }
}
