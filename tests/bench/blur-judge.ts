import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { getPeerPython } from './python';

export const BLUR_BENCH_DIRECTORY = resolve(import.meta.dirname, '../../.bench/blur');
mkdirSync(BLUR_BENCH_DIRECTORY, { recursive: true });

export const defacePython = getPeerPython('deface');

/** For each copy, lists the frames in which a face that MTCNN detects in the original is still visible. */
export function evaluateBlur(original, everyNthFrame, ...copies) {
  const faces = join(BLUR_BENCH_DIRECTORY, `${parse(original).name}.faces-${everyNthFrame}.json`);
  const args = [join(import.meta.dirname, 'blur-judge.py'), original, faces, `${everyNthFrame}`, ...copies];
  const stdout = execFileSync(defacePython, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  return JSON.parse(stdout.trim().split('\n').at(-1));
}
