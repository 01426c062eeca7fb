import { readFileSync } from 'node:fs';
import PQueue from 'p-queue';
import type { z } from 'zod';
import { settingsSchema } from '../../src-shared/settings';
import { getDataPath } from './paths';
import { writeFileAtomic } from './atomic-write';

/** A small JSON file in the data directory. A missing or invalid file gives the defaults. */
export class JsonStore<Values extends object> {
  values: Values;
  private readonly queue = new PQueue({ concurrency: 1 });
  private readonly path: string;
  private unsavedChanges: Partial<Values> = {};

  constructor(
    name: string,
    private readonly schema: z.ZodType<Values>,
  ) {
    this.path = getDataPath(name);
    this.values = this.readValues();
  }

  private readValues(): Values {
    try {
      return this.schema.parse(JSON.parse(readFileSync(this.path, 'utf8')));
    } catch {
      return this.schema.parse({});
    }
  }

  /** The change applies in memory even if the write fails. Values that another process wrote meanwhile are preserved. */
  update(changes: Partial<Values>): Promise<void> {
    this.values = this.schema.parse({ ...this.values, ...changes });
    this.unsavedChanges = { ...this.unsavedChanges, ...changes };
    return this.queue.add(async () => {
      const savedChanges = this.unsavedChanges;
      const text = `${JSON.stringify(this.schema.parse({ ...this.readValues(), ...savedChanges }), null, 1)}\n`;
      await writeFileAtomic(this.path, text, { overwrite: true, createDirectory: true });
      if (this.unsavedChanges === savedChanges) this.unsavedChanges = {};
    });
  }
}

export const openSettings = () => new JsonStore('settings.json', settingsSchema);
