import { computeGradients } from './gradients';
import type { NetBuilder } from './net-builder';
import { add, div, matmul, mul, sqrt, square, sub, sum, transpose } from './ops';
import type { InputFeeds } from './session';
import type { Weights } from './tensor';
import { addOnnxOp, createScalar, type GraphTensor } from './graph-tensor';

export interface OptimiserSettings {
  /** Decoupled, as in AdamW, and only on matrices. */
  weightDecay?: number;
  /** Clips the global L2 norm of the gradients to this value. */
  clipNorm?: number;
  betas?: [number, number];
  /**
   * Matrices whose names start with one of these prefixes use the Muon update (Jordan et al., 2024) instead of Adam, at
   * the same learning rate. It suits hidden layers, but not embeddings or classifier weights.
   */
  muon?: string[];
}

const EPSILON = 1e-8;
const BETAS: [number, number] = [0.9, 0.999];
const NEWTON_SCHULZ = { iterations: 4, linear: 3.4445, cubic: -4.775, quintic: 2.0315 };
/** Typical RMS of an Adam update, divided by the learning rate. */
const ADAM_STEP_SIZE = 0.2;

/**
 * Adds the backward pass and one step of the optimiser to a network's graph. The graph reads each entry of `state` as
 * an input, and writes its next value as the output `next/` + that name.
 */
export function addOptimiserStep(net: NetBuilder, loss: GraphTensor, settings: OptimiserSettings) {
  const { weightDecay, clipNorm, muon = [], betas = BETAS } = settings;
  const gradients = computeGradients(loss);
  const trainable = [...net.state.parameters].flatMap(([name, weight]) => {
    const gradient = weight.requiresGrad && gradients.get(weight);
    return gradient ? [{ name, weight, gradient }] : [];
  });
  if (trainable.length === 0) throw new Error('The loss depends on no parameter that can be trained');
  const [rate, adamRate, epsilon] = ['rate', 'adamRate', 'epsilon'].map((name) =>
    net.addInput(`optimiser/${name}`, []),
  );
  const allGradients = trainable.map(({ gradient }) => gradient);
  const clipScale = clipNorm ? computeClipScale(allGradients, clipNorm) : undefined;

  const state: Weights = {};
  const outputs: Record<string, GraphTensor> = {};
  for (const { name, weight, gradient } of trainable) {
    const { data, shape } = net.state.weights[name];
    // Moments are stored without the factor (1 − β). `createOptimiserFeeds` folds it into two scalars.
    const updateMoment = (kind: string, beta: number, increment: GraphTensor) => {
      state[`${kind}/${name}`] = { data: new Float32Array(data.length), shape };
      return (outputs[`next/${kind}/${name}`] = add(mul(net.addInput(`${kind}/${name}`, shape), beta), increment));
    };
    const g = clipScale ? mul(gradient, clipScale) : gradient;
    const firstMoment = updateMoment('first', betas[0], g);
    const step =
      shape.length === 2 && muon.some((prefix) => name.startsWith(prefix))
        ? mul(
            orthogonalise(add(mul(firstMoment, betas[0]), g)),
            mul(rate, ADAM_STEP_SIZE * Math.sqrt(Math.max(...shape))),
          )
        : mul(div(firstMoment, add(sqrt(updateMoment('second', betas[1], square(g))), epsilon)), adamRate);
    const decayed = weightDecay && shape.length > 1 ? mul(weight, sub(1, mul(rate, weightDecay))) : weight;
    state[`weight/${name}`] = { data, shape };
    outputs[`next/weight/${name}`] = sub(decayed, step);
  }
  return { state, outputs };
}

/**
 * Newton-Schulz iteration: moves the singular values of `matrix` towards 1, so that no direction dominates the update.
 */
function orthogonalise(matrix: GraphTensor): GraphTensor {
  if (matrix.shape[0] > matrix.shape[1]) return transpose(orthogonalise(transpose(matrix)));
  const { iterations, linear, cubic, quintic } = NEWTON_SCHULZ;
  let x = div(matrix, add(sqrt(sum(square(matrix))), EPSILON));
  for (let iteration = 0; iteration < iterations; iteration++) {
    const gram = matmul(x, transpose(x));
    x = add(mul(x, linear), matmul(add(mul(gram, cubic), mul(matmul(gram, gram), quintic)), x));
  }
  return x;
}

function computeClipScale(gradients: GraphTensor[], maxNorm: number): GraphTensor {
  const globalNorm = sqrt(gradients.map((gradient) => sum(square(gradient))).reduce((total, part) => add(total, part)));
  return div(maxNorm, addOnnxOp('Max', [globalNorm, createScalar(globalNorm, maxNorm)], []));
}

/** Returns the learning rate and the bias-corrected Adam scalars for the 0-based `step`. */
export function createOptimiserFeeds(step: number, rate: number, { betas = BETAS }: OptimiserSettings): InputFeeds {
  const [firstScale, secondScale] = betas.map((beta) => (1 - beta) / (1 - beta ** (step + 1)));
  const toScalarTensor = (value: number) => ({ data: Float32Array.of(value), shape: [] });
  return {
    'optimiser/rate': toScalarTensor(rate),
    'optimiser/adamRate': toScalarTensor((rate * firstScale) / Math.sqrt(secondScale)),
    'optimiser/epsilon': toScalarTensor(EPSILON / Math.sqrt(secondScale)),
  };
}
