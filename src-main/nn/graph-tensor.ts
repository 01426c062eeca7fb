import type { OnnxAttributes, OnnxGraph } from './onnx-graph';

/** A dimension whose size is known only at run time. For inference only: gradients need static shapes. */
export const DYNAMIC = NaN;

export type TensorShape = readonly number[];

/** An operator input, and the function that maps the gradient of the result to the gradient of that input. */
export type GradEdge = readonly [
  input: GraphTensor,
  backward: (gradient: GraphTensor, result: GraphTensor) => GraphTensor,
];

/** A symbolic tensor: the name and shape of a value in an ONNX graph, with no data. */
export interface GraphTensor {
  graph: OnnxGraph;
  name: string;
  shape: TensorShape;
  /** Whether it depends on a parameter that is being trained. */
  requiresGrad: boolean;
  gradEdges: readonly GradEdge[];
}

export const createLeaf = (graph: OnnxGraph, name: string, shape: TensorShape, requiresGrad = false): GraphTensor => ({
  graph,
  name,
  shape,
  requiresGrad,
  gradEdges: [],
});

/** Returns the tensor with backward functions for those inputs that have `requiresGrad`. */
export function attachGradient({ graph, name, shape }: GraphTensor, ...gradEdges: GradEdge[]): GraphTensor {
  const requiredEdges = gradEdges.filter(([input]) => input.requiresGrad);
  return { graph, name, shape, requiresGrad: requiredEdges.length > 0, gradEdges: requiredEdges };
}

/** Adds any ONNX operator. Its backward pass throws, unless `attachGradient` defines one. */
export function addOnnxOp(
  opType: string,
  inputs: GraphTensor[],
  shape: TensorShape,
  attributes?: OnnxAttributes,
): GraphTensor {
  const { graph } = inputs[0];
  const names = inputs.map(({ name }) => name);
  const throwNoGradient = () => {
    throw new Error(`${opType} has no gradient`);
  };
  const result = createLeaf(graph, graph.addNode(opType, names, attributes), shape);
  return attachGradient(result, ...inputs.map((input): GradEdge => [input, throwNoGradient]));
}

export const stopGradient = ({ graph, name, shape }: GraphTensor): GraphTensor => createLeaf(graph, name, shape);

export const createIntConstant = ({ graph }: GraphTensor, values: readonly number[]): GraphTensor =>
  createLeaf(graph, graph.addIntegers([...values]), [values.length]);

export const createScalar = ({ graph }: GraphTensor, value: number): GraphTensor =>
  createLeaf(graph, graph.addScalar(value), []);

/** Negative axes count from the last. */
export const resolveAxis = (x: GraphTensor, axis: number): number => (axis < 0 ? x.shape.length + axis : axis);

export const getLastDim = (x: GraphTensor): number => x.shape[x.shape.length - 1];

export const isSameShape = (a: TensorShape, b: TensorShape): boolean =>
  a.length === b.length && a.every((size, axis) => Object.is(size, b[axis]));

export function broadcastShapes(a: TensorShape, b: TensorShape): TensorShape {
  const rank = Math.max(a.length, b.length);
  return Array.from({ length: rank }, (_, axis) => {
    const [left, right] = [a, b].map((shape) => shape[axis - rank + shape.length] ?? 1);
    if (left === 1 || right === 1) return left * right;
    if (left && right && left !== right) throw new Error(`Shapes [${a}] and [${b}] cannot be broadcast`);
    return left || right;
  });
}
