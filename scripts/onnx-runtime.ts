// Signcue ships its own copy of onnxruntime-node. If it were a dependency, npm 11 would run its install script, which on
// Linux x64 downloads CUDA libraries and fails the installation where they cannot be reached.
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { dirname, join, relative, resolve, sep } from 'node:path';

const ROOT = resolve(import.meta.dirname, '..');
const PACKAGE_DIRECTORY = join('node_modules', 'onnxruntime-node');
/** CUDA's libraries, and a duplicate of the macOS library that nothing imports. */
const EXCLUDED_FILE = /libonnxruntime(_providers_\w+\.so|\.\d+\.\d+\.\d+\.dylib)$/;

const readManifest = (directory: string): { version: string; dependencies?: Record<string, string> } =>
  JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));

/** The directories of onnxruntime-node and of all that it depends on, relative to the repository. */
export function listOnnxRuntimePackages(): string[] {
  const directories = new Set([join(ROOT, PACKAGE_DIRECTORY)]);
  for (const directory of directories) {
    for (const name of Object.keys(readManifest(directory).dependencies ?? {}))
      directories.add(dirname(findPackageJSON(name, join(directory, 'package.json')) as string));
  }
  return [...directories].map((directory) => relative(ROOT, directory));
}

/**
 * Copies the packages into `buildDirectory`/node_modules, where the built code finds them first. `target`, such as
 * ['win32', 'x64'], keeps only that platform's binaries.
 */
export function copyOnnxRuntime(buildDirectory: string, target?: [platform: string, arch: string]): void {
  const copy = join(buildDirectory, PACKAGE_DIRECTORY);
  // A copy of the same version can hold the CUDA libraries that the user installed.
  if (existsSync(copy) && readManifest(copy).version !== readManifest(join(ROOT, PACKAGE_DIRECTORY)).version)
    rmSync(join(buildDirectory, 'node_modules'), { recursive: true });
  const isForTarget = (path: string): boolean => {
    const segments = path.split(/[\\/]napi-v\d+[\\/]/)[1]?.split(sep) ?? [];
    return !target || segments.slice(0, 2).every((segment, index) => segment === target[index]);
  };
  const filter = (path: string): boolean => isForTarget(path) && !EXCLUDED_FILE.test(path);
  for (const directory of listOnnxRuntimePackages())
    cpSync(join(ROOT, directory), join(buildDirectory, directory), { recursive: true, filter });
}
