import { cpSync, existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { UserError } from '../../src-shared/errors';
import { type NativeBinary, readNativeBinary } from './native-binary';

/** ONNX Runtime's libraries are built for this version. */
export const MIN_MACOS_VERSION = '14.0';

/** Part of Windows 10 and later. The Visual C++ runtime is not. `node.exe` stands for the process that loads an add-on. */
const WINDOWS_LIBRARIES = new Set(
  (
    'advapi32 avicap32 avrt bcrypt bcryptprimitives cfgmgr32 crypt32 d2d1 d3d9 d3d11 d3d12 dbghelp dwrite dxcore dxgi ' +
    'dxva2 gdi32 imm32 iphlpapi kernel32 msimg32 msvcrt ncrypt ntdll ole32 oleaut32 psapi rpcrt4 secur32 setupapi ' +
    'shell32 shlwapi ucrtbase user32 userenv usp10 version winhttp winmm ws2_32'
  )
    .split(' ')
    .map((name) => `${name}.dll`)
    .concat('node.exe'),
);

const IS_SYSTEM_LIBRARY: Record<NativeBinary['format'], (name: string) => boolean> = {
  // glibc and GCC's runtime.
  elf: (name) => /^(ld-linux[\w-]*|lib(c|m|mvec|dl|rt|pthread|resolv|util|gcc_s|stdc\+\+))\.so\.\d+$/.test(name),
  pe: (name) => /^(api|ext)-ms-win-/i.test(name) || WINDOWS_LIBRARIES.has(name.toLowerCase()),
  'mach-o': (name) => /^\/(usr\/lib|System\/Library)\//.test(name),
};

/** Returns the file that the import `name` resolves to, for a binary in `binaryDirectory`. */
function findLibrary({ format, searchPaths }: NativeBinary, name: string, binaryDirectory: string): string | undefined {
  // The loader does not search for an absolute install name.
  if (name.startsWith('/')) return undefined;
  const normalize = (fileName: string): string => (format === 'pe' ? fileName.toLowerCase() : fileName);
  return ['.', ...searchPaths]
    .map((searchPath) => resolve(binaryDirectory, searchPath))
    .filter((directory) => existsSync(directory))
    .flatMap((directory) => readdirSync(directory).map((fileName) => join(directory, fileName)))
    .find((path) => normalize(basename(path)) === normalize(basename(name)));
}

export function listFiles(directory: string): string[] {
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
}

/**
 * Copies the libraries that `binaryPath` would load if it were in `sourceDirectory`, directly or not, to the same paths
 * relative to `targetDirectory`. Returns the real paths of the sources.
 */
export function copyImportedLibraries(binaryPath: string, sourceDirectory: string, targetDirectory: string): string[] {
  const binary = readNativeBinary(binaryPath);
  if (!binary) return [];
  return binary.imports.flatMap((name) => {
    const source = findLibrary(binary, name, sourceDirectory);
    if (!source || findLibrary(binary, name, targetDirectory)) return [];
    const target = join(targetDirectory, relative(sourceDirectory, source));
    cpSync(realpathSync(source), target);
    return [realpathSync(source), ...copyImportedLibraries(source, dirname(source), dirname(target))];
  });
}

function listViolations(path: string): string[] {
  const binary = readNativeBinary(path);
  if (!binary) return [];
  const { format, imports, minMacOsVersion } = binary;
  const missing = imports.filter(
    (name) => !IS_SYSTEM_LIBRARY[format](name) && !findLibrary(binary, name, dirname(path)),
  );
  const isTooNew = minMacOsVersion?.localeCompare(MIN_MACOS_VERSION, 'en', { numeric: true }) === 1;
  return [
    ...(missing.length > 0 ? [`imports ${missing.join(', ')}`] : []),
    ...(isTooNew ? [`needs macOS ${minMacOsVersion}, not ${MIN_MACOS_VERSION}`] : []),
  ];
}

/** Throws unless each import of each binary under `directory` is beside it, on its run path, or a system library. */
export function checkNativeImports(directory: string): void {
  const violations = listFiles(directory).flatMap((path) =>
    listViolations(path).map((violation) => `\n  ${relative(directory, path)} ${violation}`),
  );
  if (violations.length > 0)
    throw new UserError(
      `Cannot package: these files need more than the package and the system have:${violations.join('')}`,
    );
}
