import { broadcastShapes, attachGradient, addOnnxOp, createScalar, type GraphTensor } from '../graph-tensor';
import { sumToShape } from './shape';

type Operand = GraphTensor | number;
type BinaryBackward = (gradient: GraphTensor, a: GraphTensor, b: GraphTensor, result: GraphTensor) => GraphTensor;

function createBinaryOp(opType: string, backwardA: BinaryBackward, backwardB: BinaryBackward) {
  return (left: Operand, right: Operand): GraphTensor => {
    const symbolic = (typeof left === 'number' ? right : left) as GraphTensor;
    const [a, b] = [left, right].map((operand) =>
      typeof operand === 'number' ? createScalar(symbolic, operand) : operand,
    );
    return attachGradient(
      addOnnxOp(opType, [a, b], broadcastShapes(a.shape, b.shape)),
      [a, (g, result) => sumToShape(backwardA(g, a, b, result), a.shape)],
      [b, (g, result) => sumToShape(backwardB(g, a, b, result), b.shape)],
    );
  };
}

function createUnaryOp(
  opType: string,
  backward: (gradient: GraphTensor, x: GraphTensor, result: GraphTensor) => GraphTensor,
) {
  return (x: GraphTensor): GraphTensor =>
    attachGradient(addOnnxOp(opType, [x], x.shape), [x, (g, y) => backward(g, x, y)]);
}

const identityGradient: BinaryBackward = (g) => g;
const sign = (x: GraphTensor) => addOnnxOp('Sign', [x], x.shape);

export const add = createBinaryOp('Add', identityGradient, identityGradient);
export const sub = createBinaryOp('Sub', identityGradient, (g) => neg(g));
export const mul = createBinaryOp(
  'Mul',
  (g, _, b): GraphTensor => mul(g, b),
  (g, a): GraphTensor => mul(g, a),
);
export const div = createBinaryOp(
  'Div',
  (g, _, b): GraphTensor => div(g, b),
  (g, _, b, quotient): GraphTensor => neg(div(mul(g, quotient), b)),
);

export const square = (x: GraphTensor): GraphTensor => mul(x, x);
export const neg = createUnaryOp('Neg', (g): GraphTensor => neg(g));
export const abs = createUnaryOp('Abs', (g, x) => mul(g, sign(x)));
export const exp = createUnaryOp('Exp', (g, _, y) => mul(g, y));
export const log = createUnaryOp('Log', (g, x) => div(g, x));
export const sqrt = createUnaryOp('Sqrt', (g, _, y) => div(g, mul(y, 2)));
export const tanh = createUnaryOp('Tanh', (g, _, y) => mul(g, sub(1, square(y))));
export const sigmoid = createUnaryOp('Sigmoid', (g, _, y) => mul(g, mul(y, sub(1, y))));
export const relu = createUnaryOp('Relu', (g, _, y) => mul(g, sign(y)));

/** The exact form, with the error function. */
export const gelu = createUnaryOp('Gelu', (g, x) => {
  const scaled = mul(x, Math.SQRT1_2);
  const twiceDensity = mul(exp(neg(square(scaled))), 2 / Math.sqrt(Math.PI));
  const twiceSlope = add(add(addOnnxOp('Erf', [scaled], x.shape), 1), mul(scaled, twiceDensity));
  return mul(g, mul(twiceSlope, 0.5));
});

/** ln(1 + eˣ), in a form that cannot overflow on any device. */
export const softplus = (x: GraphTensor): GraphTensor =>
  attachGradient(add(relu(x), log(add(exp(neg(abs(x))), 1))), [x, (g) => mul(g, sigmoid(x))]);
