// Builds the desktop app for this system into dist/.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { build, type Configuration } from 'electron-builder';
import { version } from '../package.json';
import { UserError } from '../src-shared/errors';
import { createBuilderConfig } from './package/config';
import { selectPackagedFfmpeg } from './package/ffmpeg';
import { exitOnUserError } from './setup/programs';

const ELECTRON = 'node_modules/electron/dist';
const DEFAULT_MODEL = 'resources/models/default.signcue-model';

/** For Linux without download access. Its Electron is not the version that package.json names, so it is no release. */
async function packageLocalBuild(config: Configuration): Promise<void> {
  const outputDirectory = resolve(`dist/Signcue-${version}-local`);
  await build({ linux: ['dir'], config: { ...config, electronDist: realpathSync(ELECTRON) } });
  rmSync(outputDirectory, { recursive: true, force: true });
  renameSync(`dist/linux${process.arch === 'x64' ? '' : `-${process.arch}`}-unpacked`, outputDirectory);
  execFileSync('tar', ['-I', 'gzip -1', '-cf', `${outputDirectory}.tar.gz`, '-C', 'dist', basename(outputDirectory)]);
  console.log(`Made ${outputDirectory}.tar.gz, with the Electron in ${realpathSync(ELECTRON)}.`);
}

await exitOnUserError(async () => {
  // electron-builder silently omits missing files.
  if (!existsSync(DEFAULT_MODEL)) throw new UserError(`Cannot package: ${DEFAULT_MODEL} is missing.`);
  const config = createBuilderConfig(selectPackagedFfmpeg());
  if (process.platform === 'linux' && lstatSync(ELECTRON).isSymbolicLink()) await packageLocalBuild(config);
  else await build({ config });
});
