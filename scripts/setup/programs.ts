import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { UserError } from '../../src-shared/errors';

export const canRunProgram = (program: string, ...args: string[]): boolean => spawnSync(program, args).status === 0;

export function findOnPath(program: string, { PATH = '' }: NodeJS.ProcessEnv = process.env): string[] {
  return PATH.split(delimiter)
    .map((directory) => join(directory, program))
    .filter((path) => existsSync(path));
}

/** Creates a conda-forge environment. False where micromamba is absent or cannot get the packages. */
export function installFromCondaForge(prefixDirectory: string, ...packageArgs: string[]): boolean {
  return canRunProgram(
    'micromamba',
    'create',
    '--yes',
    '--prefix',
    prefixDirectory,
    '--channel',
    'conda-forge',
    ...packageArgs,
  );
}

/** Runs a script's `task`. A UserError is printed without its stack, and ends the process. */
export async function exitOnUserError(task: () => unknown): Promise<void> {
  try {
    await task();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.error(error.message);
    process.exit(1);
  }
}
