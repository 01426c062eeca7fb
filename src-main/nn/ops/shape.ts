import { countElements } from '../tensor';
import {
  resolveAxis,
  broadcastShapes,
  attachGradient,
  createIntConstant,
  addOnnxOp,
  isSameShape,
  type TensorShape,
  type GradEdge,
  type GraphTensor,
} from '../graph-tensor';

const SLICE_END = 2 ** 31 - 1;

/** One size may be -1, and is then inferred. An axis that is DYNAMIC in both shapes stays dynamic. */
export function reshape(x: GraphTensor, targetShape: TensorShape): GraphTensor {
  const inferredSize = countElements(x.shape) / -countElements(targetShape);
  const shape = targetShape.map((size) => (size === -1 ? inferredSize : size));
  if (Math.abs(countElements(shape) - countElements(x.shape)) > 0.5 || shape.some((size) => size % 1 > 0)) {
    throw new Error(`Cannot reshape [${x.shape}] to [${targetShape}]`);
  }
  if (isSameShape(shape, x.shape)) return x;
  const isDynamicAxis = (axis: number) => Number.isNaN(targetShape[axis]) && Number.isNaN(x.shape[axis]);
  const sizes = shape.map((size, axis) => (isDynamicAxis(axis) ? 0 : size || -1));
  return attachGradient(addOnnxOp('Reshape', [x, createIntConstant(x, sizes)], shape), [x, (g) => reshape(g, x.shape)]);
}

/** Inserts an axis of size 1 at index `axis` of the result. */
export function unsqueeze(x: GraphTensor, axis: number): GraphTensor {
  const shape = x.shape.toSpliced(axis < 0 ? x.shape.length + 1 + axis : axis, 0, 1);
  return attachGradient(addOnnxOp('Unsqueeze', [x, createIntConstant(x, [axis])], shape), [
    x,
    (g) => reshape(g, x.shape),
  ]);
}

/** Swaps two axes. */
export function transpose(x: GraphTensor, first = -2, second = -1): GraphTensor {
  const [a, b] = [resolveAxis(x, first), resolveAxis(x, second)];
  const perm = x.shape.map((_, axis) => (axis === a ? b : axis === b ? a : axis));
  const shape = perm.map((axis) => x.shape[axis]);
  return attachGradient(addOnnxOp('Transpose', [x], shape, { perm }), [x, (g) => transpose(g, a, b)]);
}

/** As `Array.prototype.slice`, along one axis. */
export function slice(x: GraphTensor, axis: number, start: number, end = SLICE_END): GraphTensor {
  const size = x.shape[resolveAxis(x, axis)];
  const [from, to] = [start, end].map((edge) => (edge < 0 ? size + edge : size < edge ? size : edge));
  const shape = x.shape.with(axis, end === SLICE_END ? size - from : to - from);
  const bounds = [start, end, axis].map((value) => createIntConstant(x, [value]));
  return attachGradient(addOnnxOp('Slice', [x, ...bounds], shape), [x, (g) => pad(g, axis, from, size - to)]);
}

/** Adds zeros at both ends of one axis. */
export function pad(x: GraphTensor, axis: number, before: number, after: number): GraphTensor {
  const axisIndex = resolveAxis(x, axis);
  const size = x.shape[axisIndex];
  const pads = [before, after].flatMap((count) => x.shape.map((_, other) => (other === axisIndex ? count : 0)));
  const result = addOnnxOp('Pad', [x, createIntConstant(x, pads)], x.shape.with(axis, before + size + after));
  return attachGradient(result, [x, (g) => slice(g, axis, before, before + size)]);
}

export function concat(parts: GraphTensor[], axis = -1): GraphTensor {
  let end = 0;
  const gradEdges = parts.map((part): GradEdge => {
    const from = end;
    const to = (end += part.shape[resolveAxis(part, axis)]);
    return [part, (g) => slice(g, axis, from, to)];
  });
  return attachGradient(addOnnxOp('Concat', parts, parts[0].shape.with(axis, end), { axis }), ...gradEdges);
}

/** Broadcasts `x` to `shape`. */
export function expand(x: GraphTensor, shape: TensorShape): GraphTensor {
  if (isSameShape(x.shape, shape)) return x;
  const sizes = shape.map((size) => size || 1);
  const result = addOnnxOp('Expand', [x, createIntConstant(x, sizes)], broadcastShapes(x.shape, shape));
  return attachGradient(result, [x, (g) => sumToShape(g, x.shape)]);
}

/** Undoes broadcasting in a gradient. */
export function sumToShape(gradient: GraphTensor, shape: TensorShape): GraphTensor {
  const extraRank = gradient.shape.length - shape.length;
  const axes = gradient.shape.flatMap((size, axis) => (size === (shape[axis - extraRank] ?? 1) ? [] : [axis]));
  if (axes.length === 0) return reshape(gradient, shape);
  const keepDimsShape = gradient.shape.map((size, axis) => (axes.includes(axis) ? 1 : size));
  return reshape(addOnnxOp('ReduceSum', [gradient, createIntConstant(gradient, axes)], keepDimsShape), shape);
}
