import { countElements } from '../tensor';
import { resolveAxis, attachGradient, createIntConstant, addOnnxOp, type GraphTensor } from '../graph-tensor';
import { add, div, exp, log, mul, sub } from './arithmetic';
import { expand, reshape } from './shape';

type Reduction = (x: GraphTensor, axis?: number, options?: { keepDims?: boolean }) => GraphTensor;

/** Without an axis it reduces all of them. `backward` sees the reduced axes as size 1. */
function createReduction(
  opType: string,
  backward: (gradient: GraphTensor, x: GraphTensor, result: GraphTensor) => GraphTensor,
): Reduction {
  return (x, axis, { keepDims = false } = {}) => {
    const axes = axis === undefined ? [...x.shape.keys()] : [resolveAxis(x, axis)];
    const keepDimsShape = x.shape.map((size, other) => (axes.includes(other) ? 1 : size));
    const shape = keepDims ? keepDimsShape : x.shape.filter((_, other) => !axes.includes(other));
    const result = addOnnxOp(opType, [x, createIntConstant(x, axes)], shape, { keepdims: Number(keepDims) });
    return attachGradient(result, [x, (g, y) => backward(reshape(g, keepDimsShape), x, reshape(y, keepDimsShape))]);
  };
}

export const sum = createReduction('ReduceSum', (g, x) => expand(g, x.shape));

export const mean = createReduction('ReduceMean', (g, x) =>
  expand(mul(g, countElements(g.shape) / countElements(x.shape)), x.shape),
);

/** Tied values share the gradient. */
export const max: Reduction = createReduction('ReduceMax', (g, x, y) => {
  const isLargest = add(addOnnxOp('Sign', [sub(x, y)], x.shape), 1);
  const axes = [...y.shape.keys()].filter((axis) => y.shape[axis] === 1);
  return mul(isLargest, div(g, addOnnxOp('ReduceSum', [isLargest, createIntConstant(x, axes)], y.shape)));
});

export const logSumExp: Reduction = (x, axis, options) => {
  const maximum = max(x, axis, { keepDims: true });
  const result = add(log(sum(exp(sub(x, maximum)), axis, options)), max(x, axis, options));
  return attachGradient(result, [x, (g, y) => mul(reshape(g, maximum.shape), exp(sub(x, reshape(y, maximum.shape))))]);
};

export const softmax = (x: GraphTensor, axis = -1): GraphTensor =>
  attachGradient(addOnnxOp('Softmax', [x], x.shape, { axis }), [
    x,
    (g, y) => mul(y, sub(g, sum(mul(g, y), axis, { keepDims: true }))),
  ]);

export const logSoftmax = (x: GraphTensor, axis = -1): GraphTensor =>
  attachGradient(addOnnxOp('LogSoftmax', [x], x.shape, { axis }), [
    x,
    (g, y) => sub(g, mul(exp(y), sum(g, axis, { keepDims: true }))),
  ]);
