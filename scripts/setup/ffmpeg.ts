import { resolve } from 'node:path';
import { BUNDLED_FFMPEG_PATH, getFfmpegPath } from '../../src-main/video/ffmpeg-path';
import { UserError } from '../../src-shared/errors';
import { installFromCondaForge, canRunProgram } from './programs';

/** Returns the path of conda-forge's GPL build, which has libx264, or undefined if it cannot be installed. */
export function installCondaFfmpeg(): string | undefined {
  const ffmpeg = resolve(BUNDLED_FFMPEG_PATH);
  if (!canRunProgram(ffmpeg, '-version')) installFromCondaForge(resolve(ffmpeg, '../..'), 'ffmpeg=*=gpl*');
  return canRunProgram(ffmpeg, '-version') ? ffmpeg : undefined;
}

export function ensureFfmpeg(): void {
  if (canRunProgram(getFfmpegPath(), '-version')) return;
  console.error('No ffmpeg was downloaded or is installed. Trying conda-forge…');
  if (installCondaFfmpeg()) return;
  throw new UserError(
    'Signcue needs ffmpeg 5.1 or later. Install it (Debian or Ubuntu: sudo apt install ffmpeg; macOS: brew install ffmpeg; ' +
      'Windows: winget install Gyan.FFmpeg), or set SIGNCUE_FFMPEG to its path. Then run this command again.',
  );
}
