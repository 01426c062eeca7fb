import { fork } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { getBuildPath } from '../store/paths';
import type { TrialResult } from './device-records';
import type { ExecutionProvider } from './providers';
import type { InputFeeds, OnnxModelSource } from './session';

export interface TrialWorkload {
  model: OnnxModelSource;
  feeds: InputFeeds;
  threads?: number;
  /** The inputs and outputs that the real job keeps on the GPU between runs. */
  residentInputs?: string[];
  residentOutputs?: string[];
}

/** After `timed`, only the comparison with the CPU remains, for which the provider is not to blame. */
export type TrialMessage = 'timed' | TrialResult;

/** These come from the user or the system, not from a driver. */
const TERMINATION_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const MAX_LOG_LENGTH = 10_000;

/** Joins the runtime's message with the logged name of a missing library, without C++ paths and signatures. */
function formatReason(message: string, log: string): string {
  const missingLibrary = /Failed to load library .* with error: (.*)/.exec(stripVTControlCharacters(log))?.[1];
  return (missingLibrary ?? message.replace(/^.* was false\. /, '')).replaceAll(/\s+/g, ' ').trim();
}

/**
 * Times `workload` on `provider` in a child process. Without `workload`, checks only that the provider runs. Returns
 * undefined if the trial was interrupted or could not start, which says nothing about the provider.
 */
export function runTrial(
  provider: ExecutionProvider,
  workload?: TrialWorkload,
  timeoutMs?: number,
): Promise<TrialResult | undefined> {
  const child = fork(getBuildPath('main', 'gpu-trial.js'), [provider], {
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    serialization: 'advanced',
  });
  let result: TrialResult | undefined;
  let isTimed = false;
  let log = '';
  const timeout = timeoutMs === undefined ? undefined : setTimeout(() => child.kill('SIGKILL'), timeoutMs);
  child.stderr?.on('data', (text) => (log = `${log}${text}`.slice(-MAX_LOG_LENGTH)));
  child.on('message', (message: TrialMessage) => {
    clearTimeout(timeout);
    if (message === 'timed') isTimed = true;
    else result = message;
  });
  return new Promise<TrialResult | undefined>((resolve) => {
    child.on('error', () => resolve(undefined));
    child.on('close', (code, signal) => {
      if (result?.status === 'error') resolve({ ...result, reason: formatReason(result.reason, log) });
      else if (child.killed) resolve({ status: 'crash', reason: 'It hung in a trial.' });
      else if (isTimed) resolve(result);
      // Node exits with 1 after an uncaught exception.
      else if (code === 0 || code === 1 || TERMINATION_SIGNALS.includes(signal ?? '')) resolve(result);
      else resolve({ status: 'crash', reason: `It crashed in a trial (${signal ?? `exit code ${code}`}).` });
    });
    // The write fails if the child has crashed, which `close` reports.
    child.send({ workload }, () => {});
  }).finally(() => clearTimeout(timeout));
}
