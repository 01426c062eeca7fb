import { clamp, sum } from '../../src-shared/numbers';
import type { Span } from '../../src-shared/span';

export interface TargetSpan extends Span {
  minDurationMs: number;
}

/** Least-squares non-decreasing fit, by the pool-adjacent-violators algorithm. */
function isotonicRegression(values: number[]): number[] {
  const pools: { total: number; count: number }[] = [];
  for (const value of values) {
    const pool = { total: value, count: 1 };
    for (let last = pools.at(-1); last && last.total / last.count > pool.total / pool.count; last = pools.at(-1)) {
      pool.total += last.total;
      pool.count += last.count;
      pools.pop();
    }
    pools.push(pool);
  }
  return pools.flatMap(({ total, count }) => Array<number>(count).fill(total / count));
}

/**
 * Moves `targets` minimally so that they are ordered, disjoint, inside `bounds` and at least `minDurationMs` long. If
 * `bounds` is too short, they share it in proportion to that duration, with at least 1 ms each.
 */
export function resolveOverlaps(targets: TargetSpan[], bounds: Span): Span[] {
  const requiredMs = sum(targets.map(({ minDurationMs }) => minDurationMs));
  const availableMs = Math.max(0, bounds.end - bounds.start);
  let usedMs = 0;
  if (requiredMs > availableMs) {
    return targets.map(({ minDurationMs }) => {
      const start = bounds.start + Math.floor((usedMs * availableMs) / requiredMs);
      usedMs += minDurationMs;
      return { start, end: Math.max(start + 1, bounds.start + Math.floor((usedMs * availableMs) / requiredMs)) };
    });
  }
  // After subtracting the cumulative minimum durations, the only constraint is that the edges are non-decreasing.
  const offsets = targets.flatMap(({ minDurationMs }) => [usedMs, (usedMs += minDurationMs)]);
  const slack = targets.flatMap(({ start, end }) => [start, end]).map((edge, i) => edge - offsets[i]);
  const edges = isotonicRegression(slack).map(
    (edge, i) => clamp(Math.round(edge), bounds.start, bounds.end - requiredMs) + offsets[i],
  );
  return targets.map((_, i) => ({ start: edges[2 * i], end: edges[2 * i + 1] }));
}

/** For each index, returns the interval between the nearest fixed spans before and after it. */
export function computeFreeBounds(fixedSpans: (Span | undefined)[], outerBounds: Span): Span[] {
  let { start, end } = outerBounds;
  const allBounds = fixedSpans.map((fixedSpan) => {
    const bounds = { start, end };
    start = fixedSpan?.end ?? start;
    return bounds;
  });
  for (let i = fixedSpans.length - 1; i >= 0; i--) {
    allBounds[i].end = end;
    end = fixedSpans[i]?.start ?? end;
  }
  return allBounds;
}

/**
 * Resolves each run of `targets` between its enclosing `fixedSpans`. Fixed spans, and indices with neither, are
 * unchanged.
 */
export function resolveOverlapsBetweenFixed(
  fixedSpans: (Span | undefined)[],
  targets: (TargetSpan | undefined)[],
  outerBounds: Span,
): (Span | undefined)[] {
  const allBounds = computeFreeBounds(fixedSpans, outerBounds);
  const spans = [...fixedSpans];
  let run: { index: number; target: TargetSpan }[] = [];
  const flushRun = () => {
    if (run.length === 0) return;
    const resolved = resolveOverlaps(
      run.map(({ target }) => target),
      allBounds[run[0].index],
    );
    run.forEach(({ index }, i) => (spans[index] = resolved[i]));
    run = [];
  };
  targets.forEach((target, index) => {
    if (fixedSpans[index]) flushRun();
    else if (target) run.push({ index, target });
  });
  flushRun();
  return spans;
}
