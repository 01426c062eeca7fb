import { add, binaryCrossEntropy, concat, div, logSoftmax, mean, mul, neg, slice, softplus, sum } from '../../nn/ops';
import type { GraphTensor } from '../../nn/ops';

const EPSILON = 1e-6;

/** Binary cross-entropy of `logits` and 0/1 `targets`, both [batch, steps]. */
export const computeAlignmentLoss = (logits: GraphTensor, targets: GraphTensor, positiveWeight = 1): GraphTensor =>
  mean(binaryCrossEntropy(logits, targets, { positiveWeight }));

/**
 * The selective alignment loss. `negativeLogits` pair each text with another item's video, where the target is 0. The
 * relative term keeps the target steps' logits above all others, so that the output does not collapse to 0.
 */
export function computeSelectiveLoss(
  logits: GraphTensor,
  negativeLogits: GraphTensor,
  targets: GraphTensor,
  positiveWeight = 1,
) {
  const align = computeAlignmentLoss(logits, targets, positiveWeight);
  const negative = mean(softplus(negativeLogits));
  const logProbs = slice(logSoftmax(concat([logits, negativeLogits])), 1, 0, logits.shape[1]);
  const relativePerItem = neg(div(sum(mul(targets, logProbs), 1), add(sum(targets, 1), EPSILON)));
  const relative = mean(relativePerItem);
  return { align, negative, relativePerItem, relative, total: add(add(align, negative), relative) };
}
