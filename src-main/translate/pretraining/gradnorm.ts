// GradNorm (Chen et al., 2018), with α = 1: adapts the loss weights so that the loss that has decreased least has the
// largest gradient norm on the shared parameters.
import { sum as total } from '../../../src-shared/numbers';
import { computeGradients } from '../../nn/gradients';
import type { NetBuilder } from '../../nn/net-builder';
import { add, concat, mul, reshape, slice, sqrt, square, stopGradient, sum, type GraphTensor } from '../../nn/ops';
import type { FloatTensor } from '../../nn/tensor';
import { getLearningRate, type AuxiliaryState, type LearningRateSchedule } from '../../nn/train';
import { attachGradient, type GradEdge } from '../../nn/graph-tensor';

const BETAS = [0.9, 0.95];
const EPSILON = 1e-8;

const addAll = (values: GraphTensor[]) => values.reduce((all, value) => add(all, value));
const stack = (scalars: GraphTensor[]) => concat(scalars.map((value) => reshape(value, [1])));

/** Returns the weighted sum of `losses`, and the losses and gradient norms that `createGradNormState` reads. */
export function balanceLosses(net: NetBuilder, losses: GraphTensor[], isShared: (parameter: string) => boolean) {
  const lossWeights = net.addInput('lossWeights', [losses.length]);
  const gradients = losses.map(computeGradients);
  const parameters = [...net.state.parameters];
  const shared = parameters.filter(([name]) => isShared(name)).map(([, parameter]) => parameter);
  const norms = gradients.map((lossGradients) =>
    sqrt(
      addAll(
        shared.flatMap((parameter) => lossGradients.get(parameter) ?? []).map((gradient) => sum(square(gradient))),
      ),
    ),
  );
  // Reuse each loss's gradients, so that the sum needs no further backward pass.
  const weights = losses.map((_, index) => reshape(slice(lossWeights, 0, index, index + 1), []));
  const gradEdges = parameters.flatMap(([, parameter]): GradEdge[] => {
    const contributions = gradients.flatMap((lossGradients, index) => {
      const gradient = lossGradients.get(parameter);
      return gradient ? [{ gradient, weight: weights[index] }] : [];
    });
    const backward = (g: GraphTensor) =>
      addAll(contributions.map(({ gradient, weight }) => mul(gradient, mul(g, weight))));
    return contributions.length > 0 ? [[parameter, backward]] : [];
  });
  const loss = attachGradient(stopGradient(sum(mul(stack(losses), lossWeights))), ...gradEdges);
  return { loss, losses: stack(losses), gradientLengths: stack(norms) };
}

/** Updates the loss weights of `balanceLosses` with a separate Adam optimiser. They stay positive, with a mean of 1. */
export function createGradNormState(lossCount: number, schedule: LearningRateSchedule): AuxiliaryState {
  const toTensor = (data: Float32Array): FloatTensor => ({ data, shape: [lossCount] });
  const zeros = toTensor(new Float32Array(lossCount));
  return {
    initial: {
      lossWeights: toTensor(new Float32Array(lossCount).fill(1)),
      firstLosses: zeros,
      drift: zeros,
      spread: zeros,
    },
    update(current, { losses, gradientLengths: { data: norms } }, step) {
      const firstLosses = step === 0 ? losses : current.firstLosses;
      const weightedNorms = current.lossWeights.data.map((weight, i) => weight * norms[i]);
      const lossRatios = losses.data.map((loss, i) => loss / firstLosses.data[i]);
      const weightGradients = weightedNorms.map(
        (weightedNorm, i) =>
          Math.sign(weightedNorm - (total(weightedNorms) * lossRatios[i]) / total(lossRatios)) * norms[i],
      );

      const firstMoment = current.drift.data.map((mean, i) => BETAS[0] * mean + (1 - BETAS[0]) * weightGradients[i]);
      const secondMoment = current.spread.data.map(
        (mean, i) => BETAS[1] * mean + (1 - BETAS[1]) * weightGradients[i] ** 2,
      );
      const [firstCorrection, secondCorrection] = BETAS.map((beta) => 1 - beta ** (step + 1));
      const updated = current.lossWeights.data.map((weight, i) =>
        Math.abs(
          weight -
            (getLearningRate(step, schedule) * firstMoment[i]) /
              firstCorrection /
              (Math.sqrt(secondMoment[i] / secondCorrection) + EPSILON),
        ),
      );
      const lossWeights = toTensor(updated.map((weight) => (lossCount * weight) / total(updated)));
      return { lossWeights, firstLosses, drift: toTensor(firstMoment), spread: toTensor(secondMoment) };
    },
  };
}
