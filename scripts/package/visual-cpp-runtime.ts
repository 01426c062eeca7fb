import { globSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../../src-shared/errors';
import { copyImportedLibraries, listFiles } from './native-imports';

/** Returns the newest directory of redistributable runtime DLLs that a Visual Studio under `programDirectories` has. */
export function findVisualCppRuntime(programDirectories: string[], arch: string): string {
  const pattern = `Microsoft Visual Studio/*/*/VC/Redist/MSVC/*/${arch}/Microsoft.VC*.CRT`;
  const getVersion = (path: string): string => path.split(/[\\/]/).at(-3) ?? '';
  const newest = programDirectories
    .flatMap((cwd) => globSync(pattern, { cwd }).map((path) => join(cwd, path)))
    .toSorted((a, b) => getVersion(a).localeCompare(getVersion(b), 'en', { numeric: true }))
    .at(-1);
  if (newest) return newest;
  throw new UserError(
    `Cannot package: the ${arch} Visual C++ runtime is missing. Install Visual Studio or its Build Tools, with the C++ workload.`,
  );
}

/** Puts the runtime's DLLs beside each binary under `appDirectory` that imports them, where Windows looks first. */
export function copyVisualCppRuntime(runtimeDirectory: string, appDirectory: string): void {
  for (const path of listFiles(appDirectory)) copyImportedLibraries(path, runtimeDirectory, dirname(path));
}
