import { AsyncLocalStorage } from 'node:async_hooks';

/** Throws if the result of the enclosing task must not be stored. */
type WriteGuard = () => void | Promise<void>;

const activeGuards = new AsyncLocalStorage<WriteGuard[]>();

/** Runs the guard of every enclosing `withWriteGuard` call. Every atomic write calls it before it commits. */
export async function checkWriteGuards(): Promise<void> {
  for (const guard of activeGuards.getStore() ?? []) await guard();
}

/** Runs `task`. Once `guard` throws, every atomic write of `task` is refused, and so is its result. Calls can be nested. */
export const withWriteGuard = <Result>(guard: WriteGuard, task: () => Promise<Result>): Promise<Result> =>
  activeGuards.run([...(activeGuards.getStore() ?? []), guard], task).finally(guard);
