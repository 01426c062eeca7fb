export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

/** Several times faster than `Math.hypot`. */
export const hypot = (x: number, y: number): number => Math.sqrt(x * x + y * y);

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export const mean = (values: ArrayLike<number>): number => sum(values) / values.length;

/** NaN for no values. */
export function quantile(values: ArrayLike<number>, fraction: number): number {
  const sorted = Float64Array.from(values).sort();
  const position = (sorted.length - 1) * fraction;
  const below = Math.floor(position);
  return sorted[below] + (sorted[Math.ceil(position)] - sorted[below]) * (position - below);
}

export const median = (values: ArrayLike<number>): number => quantile(values, 0.5);

/** The first index whose value is at least `target`, or the length if there is none. */
export function lowerBound(sorted: ArrayLike<number>, target: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < target) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Rounds as Python does, which the published metrics depend on. */
export function roundHalfEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** Returns the count of each item, in order of first occurrence. */
export function countOccurrences<Item>(items: Iterable<Item>): Map<Item, number> {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

const PLURAL_RULES = new Intl.PluralRules('en');

export const pluralize = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${PLURAL_RULES.select(count) === 'one' ? '' : 's'}`;

/** Size options for an `LRUCache`. Its `max` option would preallocate all entries. */
export const createLruLimit = (maxEntries: number) => ({ maxSize: maxEntries, sizeCalculation: () => 1 });
