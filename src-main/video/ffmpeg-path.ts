import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';

/** Relative to the package's root: the desktop app's ffmpeg, or the one that set-up installed into a clone. */
export const BUNDLED_FFMPEG_PATH = `.runtime/ffmpeg/bin/ffmpeg${process.platform === 'win32' ? '.exe' : ''}`;

export function findNpmFfmpeg(): string | undefined {
  try {
    return (createRequire(import.meta.url)('ffmpeg-static') as string | null) ?? undefined;
  } catch {
    // npm leaves this optional package out when its download is blocked.
    return undefined;
  }
}

export function getFfmpegPath(): string {
  return (
    process.env.SIGNCUE_FFMPEG ??
    [findNpmFfmpeg(), resolve(import.meta.dirname, '../..', BUNDLED_FFMPEG_PATH)].find(
      (path) => path && existsSync(path),
    ) ??
    'ffmpeg'
  );
}
