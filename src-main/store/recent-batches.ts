import { z } from 'zod';
import { JsonStore } from './settings';

const MAX_BATCH_COUNT = 100;

const batchSchema = z.object({ directory: z.string(), output: z.string().optional() });

export type RecentBatch = z.infer<typeof batchSchema>;

/** The input and output directories that the Folders view has shown, most recent first. */
export class RecentBatches {
  private readonly stored = new JsonStore(
    'folders.json',
    z.looseObject({ version: z.int().catch(1), batches: z.array(batchSchema).catch([]) }),
  );

  list(): RecentBatch[] {
    return this.stored.values.batches;
  }

  /** Never throws, so that a full disk does not prevent a scan. */
  async add({ directory, output }: RecentBatch): Promise<void> {
    const others = this.stored.values.batches.filter(
      (other) => other.directory !== directory || other.output !== output,
    );
    await this.stored.update({ batches: [{ directory, output }, ...others].slice(0, MAX_BATCH_COUNT) }).catch(() => {});
  }
}
