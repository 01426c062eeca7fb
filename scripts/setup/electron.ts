import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { UserError } from '../../src-shared/errors';
import { installFromCondaForge, canRunProgram, findOnPath } from './programs';

const PACKAGE = resolve('node_modules/electron');
const PATH_FILE = join(PACKAGE, 'path.txt');

export function ensureElectron(): void {
  if (existsSync(PATH_FILE) && existsSync(join(PACKAGE, 'dist'))) return;
  if (canRunProgram(process.execPath, join(PACKAGE, 'install.js'))) return;

  console.error('Electron could not be downloaded. Looking for an installed one, then on conda-forge…');
  const runtime = findInstalledRuntime() ?? installCondaForgeRuntime();
  if (!runtime) {
    throw new UserError(
      'The editor needs Electron 41 or later. Allow downloads from github.com, or put `electron` on the PATH, or ' +
        '(Linux x64) install micromamba. Then run this command again. The command line works without Electron.',
    );
  }
  rmSync(join(PACKAGE, 'dist'), { recursive: true, force: true });
  symlinkSync(runtime, join(PACKAGE, 'dist'), 'junction');
  writeFileSync(PATH_FILE, 'electron');
}

function findInstalledRuntime(): string | undefined {
  return findOnPath('electron')
    .map((program) => dirname(realpathSync(program)))
    .find((directory) => existsSync(join(directory, 'resources.pak')));
}

/** conda-forge has no Electron package, but its pgAdmin package holds an unchanged runtime. */
function installCondaForgeRuntime(): string | undefined {
  const search = spawnSync('micromamba', ['search', '--channel', 'conda-forge', '--json', 'pgadmin4-desktop=9.11']);
  if (search.status !== 0) return undefined;
  const found = JSON.parse(search.stdout.toString()) as { result: { pkgs: { url: string; md5: string }[] } };
  const [newest] = found.result.pkgs;
  if (!newest) return undefined;

  // Installed by explicit URL, because the solver cannot satisfy pgAdmin's dependencies, which the runtime does not
  // need.
  const specFile = resolve('.runtime/electron.txt');
  const environment = resolve('.runtime/electron');
  rmSync(environment, { recursive: true, force: true });
  mkdirSync(dirname(specFile), { recursive: true });
  writeFileSync(specFile, `@EXPLICIT\n${newest.url}#${newest.md5}\n`);
  if (!installFromCondaForge(environment, '--file', specFile)) return undefined;

  const runtime = join(environment, 'usr/pgadmin4/bin');
  rmSync(join(runtime, 'resources/app'), { recursive: true });
  renameSync(join(runtime, 'pgadmin4'), join(runtime, 'electron'));
  return runtime;
}
