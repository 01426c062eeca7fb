import type { FloatTensor } from '../../nn/tensor';

export function getTensorRow({ data, shape: [, columnCount] }: FloatTensor, row: number): Float32Array {
  return data.subarray(row * columnCount, (row + 1) * columnCount);
}

export function dot(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

export function computeMeanVector(vectors: Float32Array[]): Float32Array {
  const result = new Float32Array(vectors[0].length);
  for (const vector of vectors) for (let i = 0; i < result.length; i++) result[i] += vector[i] / vectors.length;
  return result;
}

/** The unit vector from `origin` towards `point`. */
export function computeUnitDirection(point: Float32Array, origin: Float32Array): Float32Array {
  const difference = point.map((value, i) => value - origin[i]);
  const length = Math.sqrt(dot(difference, difference)) || 1;
  return difference.map((value) => value / length);
}

/** At most `count` items, evenly spread. */
export const sampleEvenly = <Item>(items: Item[], count: number): Item[] =>
  items.length <= count
    ? items
    : Array.from({ length: count }, (_, i) => items[Math.floor(((i + 0.5) * items.length) / count)]);
