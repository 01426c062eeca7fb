import type { Span } from '../../../src-shared/span';
import { STEP_MS, type NormalizedBox, type SignerBox } from '../../../src-shared/track';
import type { VideoInfo } from '../../../src-shared/video-info';

/** A time span of a video that is tracked and cached independently. */
export interface VideoChunk extends Span {
  box?: NormalizedBox;
}

export interface ChunkTask {
  video: string;
  info: VideoInfo;
  chunk: VideoChunk;
  allowsHardwareDecoding?: boolean;
}

export interface ChunkControl {
  signal?: AbortSignal;
  onFrame?: (time: number) => void;
}

/** Part of the cache key. Increment it whenever the tracker's output changes. */
export const TRACKER_VERSION = 2;
const MAX_CHUNK_MS = 60_000;
/** `cuts` are in chunks: the first is split in four, and the second in two. */
const SHORT_START = { minDurationMs: 16 * MAX_CHUNK_MS, cuts: [0.25, 0.5, 0.75, 1.5] };

/** Counts divide evenly over common core counts, but do not depend on the machine, so results are reproducible. */
function getChunkCount(durationMs: number): number {
  if (durationMs < 3000) return 1;
  if (durationMs < MAX_CHUNK_MS) return 2;
  return durationMs < 4 * MAX_CHUNK_MS ? 4 : 8 * Math.ceil(durationMs / (8 * MAX_CHUNK_MS));
}

/**
 * Splits a video into equal chunks, and again at the start and end of each of `boxes`. Of overlapping boxes, the last
 * applies. With `hasShortStart`, a long video's first chunks are subdivided, so that the first results come early.
 */
export function planChunks(durationMs: number, boxes: SignerBox[] = [], hasShortStart = false): VideoChunk[] {
  const count = getChunkCount(durationMs);
  const stepCount = Math.ceil(durationMs / STEP_MS);
  const startCuts = hasShortStart && durationMs >= SHORT_START.minDurationMs ? SHORT_START.cuts : [];
  const uniformCuts = [...Array(count + 1).keys(), ...startCuts].map((index) => (index * stepCount) / count);
  const boxCuts = boxes
    .flatMap(({ start, end }) => [start / STEP_MS, end / STEP_MS])
    .filter((step) => step > 0 && step < stepCount);
  const cuts = [...new Set([...uniformCuts, ...boxCuts].map((step) => Math.round(step) * STEP_MS))].sort(
    (a, b) => a - b,
  );
  return cuts.slice(1).map((end, i) => {
    const midpoint = (cuts[i] + end) / 2;
    return { start: cuts[i], end, box: boxes.findLast((box) => box.start <= midpoint && midpoint < box.end)?.box };
  });
}

export function getChunkKey({ start, end, box }: VideoChunk): string {
  const coordinates = box ? [box.x, box.y, box.width, box.height].map((fraction) => Math.round(fraction * 1e4)) : [];
  return [`v${TRACKER_VERSION}`, start, end, ...coordinates].join('-');
}
