import { copyFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect } from 'vitest';
import { createTempDirectory } from '../support/files';
import { SAMPLE } from '../support/videos';

export const expectPoll = (read) => expect.poll(read, { timeout: 30_000 });

export function copySample() {
  const directory = createTempDirectory();
  const [video, subtitles] = [SAMPLE.video, SAMPLE.subtitles].map((path) => {
    copyFileSync(path, join(directory, basename(path)));
    return join(directory, basename(path));
  });
  return { directory, video, subtitles, project: join(directory, 'sample.signcue') };
}
