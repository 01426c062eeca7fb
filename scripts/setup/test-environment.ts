// Gives a Linux machine what the tests need, without root: missing Debian packages are unpacked into .runtime.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, globSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { UserError } from '../../src-shared/errors';
import { canRunProgram, findOnPath } from './programs';

const ROOT = resolve(import.meta.dirname, '../..');
const UNPACKED_DIRECTORY = join(ROOT, '.runtime/debian');

const PACKAGES_BY_PROGRAM = { Xvfb: 'xvfb', xauth: 'xauth', strace: 'strace', ip: 'iproute2' };
/** With their dependencies, these are all that Electron loads. */
const ELECTRON_PACKAGES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'fonts-dejavu-core'];

/** The variables that make programs find the unpacked files. */
function getUnpackedVariables(): NodeJS.ProcessEnv {
  const findPaths = (pattern: string): string[] =>
    globSync(pattern, { cwd: UNPACKED_DIRECTORY }).map((path) => join(UNPACKED_DIRECTORY, path));
  const appendPaths = (name: string, pattern: string): string =>
    [process.env[name], ...findPaths(pattern)].filter(Boolean).join(delimiter);
  const variables = {
    PATH: appendPaths('PATH', '{usr/,}bin'),
    LD_LIBRARY_PATH: appendPaths('LD_LIBRARY_PATH', '{usr/,}lib/*-linux-gnu'),
    FONTCONFIG_FILE: findPaths('fonts.conf')[0],
    XKB_CONFIG_ROOT: findPaths('usr/share/X11/xkb')[0],
  };
  return Object.fromEntries(Object.entries(variables).filter(([, value]) => value));
}

function listMissingPackages(env: NodeJS.ProcessEnv): string[] {
  const { stdout } = spawnSync('ldd', [join(ROOT, 'node_modules/electron/dist/electron')], { env, encoding: 'utf8' });
  // ONNX Runtime loads this at run time, for the WebGPU tests.
  const libraryDirectories = ['/usr/lib*', '/usr/lib/*', ...(env.LD_LIBRARY_PATH?.split(delimiter) ?? [])];
  const hasVulkan = globSync(libraryDirectories.map((directory) => `${directory}/libvulkan.so.1`)).length > 0;
  return [
    ...(hasVulkan ? [] : ['libvulkan1']),
    ...Object.entries(PACKAGES_BY_PROGRAM)
      .filter(([program]) => findOnPath(program, env).length === 0)
      .map(([, name]) => name),
    ...(stdout?.includes('not found') ? ELECTRON_PACKAGES : []),
  ];
}

/** Xvfb runs xkbcomp from a directory that is compiled in. Emptying that string makes it search the PATH. */
function relocateXvfb(path: string): void {
  const bytes = readFileSync(path);
  const offset = bytes.indexOf('\0/usr/bin\0');
  if (offset >= 0) writeFileSync(path, bytes.fill(0, offset, offset + 2));
}

/** Unpacks `packages`, and those of their dependencies that the system lacks. apt's own state stays unchanged. */
function unpackPackages(packages: string[]): void {
  const tempDirectory = `${UNPACKED_DIRECTORY}.tmp`;
  const [lists, archives, root] = ['lists', 'archives', 'root'].map((name) => join(tempDirectory, name));
  rmSync(tempDirectory, { recursive: true, force: true });
  for (const directory of [join(lists, 'partial'), join(archives, 'partial'), root])
    mkdirSync(directory, { recursive: true });
  const options = [`Dir::State::lists=${lists}`, `Dir::Cache=${tempDirectory}`, `Dir::Cache::archives=${archives}`];
  const runApt = (...args: string[]): unknown =>
    execFileSync('apt-get', [
      '-qq',
      ...[...options, 'Debug::NoLocking=1'].flatMap((option) => ['-o', option]),
      ...args,
    ]);
  runApt('update', '-o', 'Acquire::Languages=none');
  const architecture = execFileSync('dpkg', ['--print-architecture'], { encoding: 'utf8' }).trim();
  // Debian 13 and Ubuntu 24.04 add `t64` to some libraries' names.
  const patterns = packages.map(
    (name) => `?and(?name("^${name}(t64)?$"),?architecture(${architecture}),?not(?virtual))`,
  );
  runApt('install', '--download-only', '--no-install-recommends', ...patterns);
  for (const archive of globSync('*.deb', { cwd: archives }))
    execFileSync('dpkg-deb', ['--extract', join(archives, archive), root]);

  if (existsSync(join(root, 'usr/bin/Xvfb'))) relocateXvfb(join(root, 'usr/bin/Xvfb'));
  writeFileSync(
    join(root, 'fonts.conf'),
    '<fontconfig><include ignore_missing="yes">/etc/fonts/fonts.conf</include>' +
      '<dir prefix="relative">usr/share/fonts</dir><cachedir prefix="xdg">signcue/fontconfig</cachedir></fontconfig>',
  );
  rmSync(UNPACKED_DIRECTORY, { recursive: true, force: true });
  renameSync(root, UNPACKED_DIRECTORY);
  rmSync(tempDirectory, { recursive: true });
}

/** False outside Linux. Ubuntu 24.04 and most containers deny namespaces to users other than root. */
export const canCreateNamespaces = (): boolean => canRunProgram('unshare', '--map-root-user', '--net', 'true');

/** Returns the environment in which Electron, Xvfb and the tests' other programs run. */
export function prepareTestEnvironment(): NodeJS.ProcessEnv {
  // Without namespaces, Chromium's sandbox cannot start.
  const sandboxVariables = canCreateNamespaces() ? {} : { ELECTRON_DISABLE_SANDBOX: '1' };
  const getEnvironment = (): NodeJS.ProcessEnv => ({ ...process.env, ...sandboxVariables, ...getUnpackedVariables() });
  if (listMissingPackages(getEnvironment()).length === 0) return getEnvironment();
  const packages = listMissingPackages(process.env);
  try {
    console.error(`Unpacking ${packages.join(', ')} into .runtime/debian…`);
    unpackPackages(packages);
    if (listMissingPackages(getEnvironment()).length > 0) throw new Error('some are still missing after unpacking');
  } catch (cause) {
    const [reason] = (cause as Error).message.split('\n');
    throw new UserError(`Install these packages, or your system's equivalents: ${packages.join(' ')} (${reason}).`);
  }
  return getEnvironment();
}
