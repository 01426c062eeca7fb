import {
  broadcastShapes,
  attachGradient,
  getLastDim,
  createLeaf,
  addOnnxOp,
  createScalar,
  type GradEdge,
  type GraphTensor,
} from '../graph-tensor';
import { add, mul, sub } from './arithmetic';
import { mean } from './reductions';
import { expand, reshape, sumToShape, transpose, unsqueeze } from './shape';

/** [..., m, k] by [..., k, n]. The leading axes broadcast. */
export function matmul(a: GraphTensor, b: GraphTensor): GraphTensor {
  if (Math.abs(getLastDim(a) - b.shape[b.shape.length - 2]) > 0) {
    throw new Error(`Shapes [${a.shape}] and [${b.shape}] cannot be multiplied`);
  }
  const batch = broadcastShapes(a.shape.slice(0, -2), b.shape.slice(0, -2));
  return attachGradient(
    addOnnxOp('MatMul', [a, b], [...batch, a.shape[a.shape.length - 2], getLastDim(b)]),
    [a, (g) => sumToShape(matmul(g, transpose(b)), a.shape)],
    [b, (g) => sumToShape(matmul(transpose(a), g), b.shape)],
  );
}

const flattenToRows = (x: GraphTensor) => reshape(x, [-1, getLastDim(x)]);

/** x·Wᵀ + b over the last axis, with `weight` [out, in]. */
export function affine(x: GraphTensor, weight: GraphTensor, bias?: GraphTensor): GraphTensor {
  if (x.shape.filter(Number.isNaN).length > 1) {
    const product = matmul(x, transpose(weight));
    return bias ? add(product, bias) : product;
  }
  const rows = flattenToRows(x);
  const [outFeatures] = weight.shape;
  const product = attachGradient(
    addOnnxOp('Gemm', bias ? [rows, weight, bias] : [rows, weight], [rows.shape[0], outFeatures], { transB: 1 }),
    [rows, (g) => matmul(g, weight)],
    [weight, (g) => addOnnxOp('Gemm', [g, rows], weight.shape, { transA: 1 })],
    ...(bias ? [[bias, (g) => sumToShape(g, bias.shape)] satisfies GradEdge] : []),
  );
  return reshape(product, [...x.shape.slice(0, -1).map((size) => size || -1), outFeatures]);
}

/** Layer normalisation over the last axis. */
export function applyLayerNorm(x: GraphTensor, gain: GraphTensor, bias: GraphTensor, epsilon: number): GraphTensor {
  const { graph } = x;
  const names = graph.addMultiOutputNode(3, 'LayerNormalization', [x.name, gain.name, bias.name], {
    epsilon: { float: epsilon },
  });
  const [inputMean, inverseStdDev] = names.slice(1).map((name) => createLeaf(graph, name, x.shape.with(-1, 1)));
  const normalised = mul(sub(x, inputMean), inverseStdDev);
  const rowMean = (values: GraphTensor) => mean(values, -1, { keepDims: true });
  const backwardX = (g: GraphTensor) => {
    const scaled = mul(g, gain);
    return mul(sub(sub(scaled, rowMean(scaled)), mul(normalised, rowMean(mul(scaled, normalised)))), inverseStdDev);
  };
  return attachGradient(
    createLeaf(graph, names[0], x.shape),
    [x, backwardX],
    [gain, (g) => sumToShape(flattenToRows(mul(g, normalised)), gain.shape)],
    [bias, (g) => sumToShape(flattenToRows(g), bias.shape)],
  );
}

/** Zeros shaped like `target`, with `updates` added at `indices` along an axis. */
const scatterAdd = (target: GraphTensor, indices: GraphTensor, updates: GraphTensor, axis: number) =>
  addOnnxOp('ScatterElements', [expand(createScalar(target, 0), target.shape), indices, updates], target.shape, {
    axis,
    reduction: 'add',
  });

/** Gathers the rows of `table` [rows, dim] at integer `indices` [...]. Returns [..., dim]. */
export function gatherRows(table: GraphTensor, indices: GraphTensor): GraphTensor {
  const result = addOnnxOp('Gather', [table, indices], [...indices.shape, getLastDim(table)]);
  return attachGradient(result, [
    table,
    (g) => scatterAdd(table, expand(reshape(indices, [-1, 1]), flattenToRows(g).shape), flattenToRows(g), 0),
  ]);
}

/** Gathers one element from each row of `x` [..., n] at integer `indices` [...]. Returns [...]. */
export function gatherLastAxis(x: GraphTensor, indices: GraphTensor): GraphTensor {
  const column = unsqueeze(indices, -1);
  const gathered = addOnnxOp('GatherElements', [x, column], column.shape, { axis: -1 });
  return reshape(attachGradient(gathered, [x, (g) => scatterAdd(x, column, g, -1)]), indices.shape);
}
