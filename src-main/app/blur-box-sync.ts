import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import type { BlurBox } from '../../src-shared/faces';
import { BlurStore } from '../store/blur-store';
import type { ProjectFile } from '../store/project-file';

/** Keeps the open project's copy of the blur boxes equal to those of its video. */
export class BlurBoxSync {
  private readonly queue = new PQueue({ concurrency: 1 });

  /** Resolves when every edit is stored or has failed. */
  waitForWrites(): Promise<void> {
    return this.queue.onIdle();
  }

  /** Call before the project is shown. It gains the video's boxes, and loses those that were removed elsewhere. */
  async loadBoxes(file: ProjectFile): Promise<void> {
    await this.waitForWrites();
    const { video, blurBoxes = [] } = file.project;
    if (!existsSync(video.path)) return;
    const boxes = await (await BlurStore.open(video.path)).readBoxes(blurBoxes);
    if (!isDeepStrictEqual(new Set(boxes), new Set(blurBoxes))) file.update({ blurBoxes: boxes });
  }

  async storeEdit(videoPath: string, before: BlurBox[] = [], after: BlurBox[] = []): Promise<void> {
    if (isDeepStrictEqual(before, after) || !existsSync(videoPath)) return;
    await this.queue.add(async () => (await BlurStore.open(videoPath)).updateBoxes(before, after));
  }
}
