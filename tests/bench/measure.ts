// Time and memory of a process and its descendants. Linux only, because it reads /proc.
import { readdirSync, readFileSync } from 'node:fs';
import { sum } from '../../src-shared/numbers';

function sumOverProcessTree(pid, read) {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    return read(pid) + sum(children.map((child) => sumOverProcessTree(child, read)));
  } catch {
    // The process exited while it was being read.
    return 0;
  }
}

export const getResidentMegabytes = (root) =>
  sumOverProcessTree(
    root,
    (pid) => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024,
  );

/** The CPU time of a process and its exited children. */
const getCpuSeconds = (pid) =>
  sum(readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ').slice(11, 15).map(Number)) / 100;

/** Adds wall-clock `seconds` and `cpu` seconds to the result of `task`. */
export async function runTimed(task) {
  const [cpuBefore, startTime] = [sumOverProcessTree(process.pid, getCpuSeconds), performance.now()];
  const result = await task();
  const seconds = (performance.now() - startTime) / 1000;
  return { ...result, seconds, cpu: sumOverProcessTree(process.pid, getCpuSeconds) - cpuBefore };
}
