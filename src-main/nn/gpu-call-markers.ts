// A process that crashes or hangs in a driver cannot record that. So each thread has a marker file whose one byte says
// whether a GPU call is in progress, and a later process reads it.
import { mkdirSync, openSync, readdirSync, readFileSync, rmSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { isMainThread, threadId } from 'node:worker_threads';
import { onExit } from 'signal-exit';
import { ignoreFileError } from '../store/optional-file';
import { isProcessRunning } from '../store/temp-files';
import { getDeviceRecordDirectory } from './device-records';
import type { GpuProvider } from './providers';

/** A call that has run for this long counts as hung. */
export const GPU_HANG_MS = 60_000;
const [IDLE, IN_CALL] = ['0', '1'];

interface MarkerState {
  path: string;
  provider: string;
  pid: number;
  /** Undefined if no call is in progress. */
  callAgeMs?: number;
}

const markers = new Map<GpuProvider, { descriptor?: number; callCount: number }>();
let hasExitHandler = false;

const getMarkerDirectory = (): string => join(getDeviceRecordDirectory(), 'calls');

function readMarkers(): MarkerState[] {
  const directory = getMarkerDirectory();
  const readMarker = (name: string): MarkerState => {
    const [path, [provider, pid]] = [join(directory, name), name.split('-')];
    const isInCall = readFileSync(path, 'utf8') === IN_CALL;
    return { path, provider, pid: Number(pid), callAgeMs: isInCall ? Date.now() - statSync(path).mtimeMs : undefined };
  };
  const names = ignoreFileError(() => readdirSync(directory)) ?? [];
  return names.flatMap((name) => ignoreFileError(() => readMarker(name)) ?? []);
}

/** Call this when the process `pid` is ended on purpose. Only the marker of a hung call stays. */
export function removeGpuCallMarkers(pid: number): void {
  for (const marker of readMarkers()) {
    if (marker.pid === pid && (marker.callAgeMs ?? 0) < GPU_HANG_MS) ignoreFileError(() => rmSync(marker.path));
  }
}

/** Has an effect only in the main thread, which also removes the markers of terminated worker threads. */
export function removeGpuCallMarkersOnExit(): void {
  if (!isMainThread || hasExitHandler) return;
  hasExitHandler = true;
  onExit(() => removeGpuCallMarkers(process.pid));
}

/** Whether a process ended inside a call to `provider`, or is hung in one. */
export const hasUnfinishedGpuCall = (provider: GpuProvider): boolean =>
  readMarkers().some(
    ({ provider: markerProvider, pid, callAgeMs }) =>
      markerProvider === provider && callAgeMs !== undefined && (callAgeMs >= GPU_HANG_MS || !isProcessRunning(pid)),
  );

function openMarker(provider: GpuProvider): number {
  const directory = getMarkerDirectory();
  mkdirSync(directory, { recursive: true });
  removeGpuCallMarkersOnExit();
  return openSync(join(directory, `${provider}-${process.pid}-${threadId}`), 'w');
}

/** Marks `call` as in progress, at the cost of two one-byte writes. */
export async function markGpuCall<Result>(provider: GpuProvider, call: () => Promise<Result>): Promise<Result> {
  const marker = markers.get(provider) ?? { descriptor: ignoreFileError(() => openMarker(provider)), callCount: 0 };
  markers.set(provider, marker);
  const addCalls = (count: number): void => {
    const { descriptor } = marker;
    marker.callCount += count;
    if (descriptor !== undefined) ignoreFileError(() => writeSync(descriptor, marker.callCount ? IN_CALL : IDLE, 0));
  };
  addCalls(1);
  try {
    return await call();
  } finally {
    addCalls(-1);
  }
}
