import type { MessagePort } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';

/** Serves `functions` on `port`, and returns the functions of its other end. Pending calls reject when it closes. */
export function createPortRpc<Remote extends object>(
  port: MessagePort,
  functions: object = {},
): BirpcReturn<Remote, object> {
  const rpc = createBirpc<Remote, object>(functions, {
    post: (message) => port.postMessage(message),
    on: (listener) => port.on('message', listener),
    timeout: -1,
  });
  port.on('close', () => rpc.$close(new Error('The thread that runs the vision networks exited.')));
  return rpc;
}
