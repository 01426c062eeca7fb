import type { FrameIndex } from '../frame-index';
import { lowerBound } from '../numbers';

export interface SnapTargets {
  frames: FrameIndex;
  /** Sorted lists of times, by descending priority: neighbours' edges, then sign boundaries. */
  snapPoints: ArrayLike<number>[];
  toleranceMs: number;
}

function getOffsetToNearest(sorted: ArrayLike<number>, time: number): number {
  const next = lowerBound(sorted, time);
  const [before, after] = [(sorted[next - 1] ?? -Infinity) - time, (sorted[next] ?? Infinity) - time];
  return -before < after ? before : after;
}

/** Adjusts `deltaMs` so that one of `edges` lands on a snap point within `toleranceMs`, or else on a frame start. */
export function snapMove(
  edges: number[],
  deltaMs: number,
  targets: SnapTargets,
): { deltaMs: number; snapPoint?: number } {
  for (const snapPoints of targets.snapPoints) {
    const [best] = edges
      .map((edge) => ({ edge, offset: getOffsetToNearest(snapPoints, edge + deltaMs) }))
      .sort((a, b) => Math.abs(a.offset) - Math.abs(b.offset));
    if (Math.abs(best.offset) > targets.toleranceMs) continue;
    const snapPoint = Math.round(best.edge + deltaMs + best.offset);
    return { deltaMs: snapPoint - best.edge, snapPoint };
  }
  return { deltaMs: targets.frames.snapToFrame(edges[0] + deltaMs) - edges[0] };
}
