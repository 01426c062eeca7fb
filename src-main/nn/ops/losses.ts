import type { GraphTensor } from '../graph-tensor';
import { add, mul, neg, softplus, sub } from './arithmetic';
import { gatherLastAxis } from './matrices';
import { logSoftmax, mean } from './reductions';

/** Element-wise loss, with no reduction. `targets` are in [0, 1]. */
export const binaryCrossEntropy = (
  logits: GraphTensor,
  targets: GraphTensor,
  { positiveWeight = 1 } = {},
): GraphTensor => add(mul(mul(targets, positiveWeight), softplus(neg(logits))), mul(sub(1, targets), softplus(logits)));

/** One loss for each row of `logits` [..., classes], given integer `labels` [...]. */
export function crossEntropy(logits: GraphTensor, labels: GraphTensor, { smoothing = 0 } = {}): GraphTensor {
  const logProbs = logSoftmax(logits);
  const targetLoss = mul(gatherLastAxis(logProbs, labels), smoothing - 1);
  return smoothing ? sub(targetLoss, mul(mean(logProbs, -1), smoothing)) : targetLoss;
}
