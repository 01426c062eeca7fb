import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

export const CLI_PATH = resolve(import.meta.dirname, '../../out/main/signcue.js');

/** Runs the built CLI and returns its `status`, `stdout` and `stderr`. */
export const runCli = (args, options = {}) =>
  spawnSync(process.execPath, [CLI_PATH, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28, ...options });
