import { realpath, stat } from 'node:fs/promises';
import { UserError } from '../../src-shared/errors';

/** Compares device and inode, so links and letter case do not matter. False if either path does not exist. */
export async function isSameFile(firstPath: string, secondPath: string): Promise<boolean> {
  const [first, second] = await Promise.all(
    [firstPath, secondPath].map((path) => stat(path, { bigint: true }).catch(() => undefined)),
  );
  if (!first || first.dev !== second?.dev || first.ino !== second.ino) return false;
  // Some network and cloud drives on Windows give every file the inode 0.
  return first.ino !== 0n || (await realpath(firstPath)) === (await realpath(secondPath));
}

export async function assertNotSourceVideo(videoPath: string, outputPath: string): Promise<void> {
  if (await isSameFile(videoPath, outputPath))
    throw new UserError(`Cannot write ${outputPath}: it is the original video. Give the copy another name.`);
}
