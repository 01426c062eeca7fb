import { ensureElectron } from './setup/electron';
import { ensureFfmpeg } from './setup/ffmpeg';
import { exitOnUserError } from './setup/programs';

await exitOnUserError(() => {
  ensureFfmpeg();
  if (process.argv.includes('--window')) ensureElectron();
});
