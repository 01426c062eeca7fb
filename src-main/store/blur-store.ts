import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../src-shared/errors';
import type { BlurBox } from '../../src-shared/faces';
import { signerBoxSchema } from '../../src-shared/project';
import { computeSampledFingerprint, computeFingerprint, hashText } from './fingerprint';
import { getDataPath } from './paths';
import { findProjectBlurBoxes } from './project-blur-boxes';
import { writeFileAtomic } from './atomic-write';

const BOX_FILE = /^([0-9a-f]+)\.json$/;
const TOMBSTONE_EXTENSION = '.removed';
const BLURRED_MARKER = 'blurred';

const boxFileSchema = signerBoxSchema.extend({ version: z.literal(1) });

export const getBoxId = ({ start, end, box: { x, y, width, height } }: BlurBox): string =>
  hashText([start, end, x, y, width, height].join());

const indexById = (boxes: readonly BlurBox[]): Map<string, BlurBox> =>
  new Map(boxes.map((box) => [getBoxId(box), box]));

async function readBoxFile(path: string): Promise<BlurBox> {
  try {
    const { start, end, box } = boxFileSchema.parse(JSON.parse(await readFile(path, 'utf8')));
    return { start, end, box };
  } catch {
    throw new UserError(`Cannot read the blur box in ${path}. Delete that file, and draw the box again.`);
  }
}

/**
 * One video's blur boxes, and whether it has been blurred. They are user data, keyed by the video's content. Each box
 * has a file of its own, so concurrent processes lose no update. A removed box leaves a tombstone, so that a stale copy
 * in a project does not restore it.
 */
export class BlurStore {
  private videoKey?: Promise<string>;

  private constructor(
    private readonly videoPath: string,
    private readonly sampledFingerprint: string,
  ) {}

  static async open(videoPath: string): Promise<BlurStore> {
    return new BlurStore(videoPath, await computeSampledFingerprint(videoPath));
  }

  getVideoKey(): Promise<string> {
    return (this.videoKey ??= computeFingerprint(this.videoPath));
  }

  /** In order of time. It first stores the boxes that only `projectBoxes`, or a project on disk, holds. */
  async readBoxes(projectBoxes: readonly BlurBox[] = []): Promise<BlurBox[]> {
    const copies = [...projectBoxes, ...(await findProjectBlurBoxes(this.videoPath, this.sampledFingerprint))];
    if (copies.length === 0 && this.isEmpty()) return [];
    const directory = await this.getDirectory();
    for (const [id, box] of indexById(copies)) if (!existsSync(join(directory, `${id}.json`))) await this.writeBox(box);

    const names = new Set(existsSync(directory) ? await readdir(directory) : []);
    const boxes: BlurBox[] = [];
    for (const name of [...names].sort()) {
      const id = BOX_FILE.exec(name)?.[1];
      if (id && !names.has(id + TOMBSTONE_EXTENSION)) boxes.push(await readBoxFile(join(directory, name)));
    }
    return boxes.sort((a, b) => a.start - b.start);
  }

  /** Stores an edit. Boxes that are in neither list stay as they are. */
  async updateBoxes(before: readonly BlurBox[], after: readonly BlurBox[]): Promise<void> {
    const [beforeById, afterById] = [indexById(before), indexById(after)];
    for (const [id, box] of afterById) {
      if (beforeById.has(id)) continue;
      await this.writeBox(box);
      await rm(join(await this.getDirectory(), id + TOMBSTONE_EXTENSION), { force: true });
    }
    for (const id of beforeById.keys()) if (!afterById.has(id)) await this.writeFile(id + TOMBSTONE_EXTENSION, '');
  }

  markBlurred(): Promise<void> {
    return this.writeFile(BLURRED_MARKER, '');
  }

  async isMarkedBlurred(): Promise<boolean> {
    return !this.isEmpty() && existsSync(join(await this.getDirectory(), BLURRED_MARKER));
  }

  /** Answers without hashing the whole video, which is why the sampled fingerprint is part of the path. */
  private isEmpty(): boolean {
    return !existsSync(getDataPath('blur', this.sampledFingerprint));
  }

  private async getDirectory(): Promise<string> {
    return getDataPath('blur', this.sampledFingerprint, await this.getVideoKey());
  }

  private writeBox(box: BlurBox): Promise<void> {
    return this.writeFile(`${getBoxId(box)}.json`, `${JSON.stringify({ version: 1, ...box }, null, 1)}\n`);
  }

  private async writeFile(name: string, content: string): Promise<void> {
    await writeFileAtomic(join(await this.getDirectory(), name), content, { overwrite: true, createDirectory: true });
  }
}
