import { linear } from '../../nn/layers';
import type { NetBuilder } from '../../nn/net-builder';
import { add, crossEntropy, div, exp, gelu, getLastDim, matmul, mean, mul, sqrt, square, sum } from '../../nn/ops';
import { transpose, unsqueeze, type GraphTensor } from '../../nn/ops';

const INITIAL_TEMPERATURE = 0.07;

/** `states` is [batch, steps, width], and `mask` [batch, steps] is 0 for padding. */
export interface PaddedSequences {
  states: GraphTensor;
  mask: GraphTensor;
}

/** Masked mean pooling, projection to the joint video-text space and L2 normalisation: [batch, embeddingDim]. */
function poolAndProject(net: NetBuilder, { states, mask }: PaddedSequences, embeddingDim: number): GraphTensor {
  const pooled = div(sum(mul(states, unsqueeze(mask, -1)), 1), sum(mask, 1, { keepDims: true }));
  const hidden = gelu(linear(net.getScope('fc1'), pooled, getLastDim(pooled), { bias: false }));
  const projected = linear(net.getScope('fc2'), hidden, embeddingDim, { bias: false });
  return div(projected, sqrt(sum(square(projected), -1, { keepDims: true })));
}

/** Returns temperature-scaled cosine similarities [clips, texts]. */
export function computeSimilarityLogits(net: NetBuilder, video: PaddedSequences, text: PaddedSequences): GraphTensor {
  const embeddingDim = getLastDim(video.states);
  const [clips, texts] = [
    poolAndProject(net.getScope('video_proj'), video, embeddingDim),
    poolAndProject(net.getScope('text_proj'), text, embeddingDim),
  ];
  const scale = net.getParameter('logit_scale', [], () => -Math.log(INITIAL_TEMPERATURE));
  return mul(matmul(clips, transpose(texts)), exp(scale));
}

/** Symmetric InfoNCE loss over `logits` [batch, batch], whose diagonal holds the positive pairs. */
export function computeContrastiveLoss(net: NetBuilder, logits: GraphTensor): GraphTensor {
  const [batch] = logits.shape;
  const labels = net.addConstant({ data: Int32Array.from(new Array(batch).keys()), shape: [batch] });
  return mul(mean(add(crossEntropy(logits, labels), crossEntropy(transpose(logits), labels))), 0.5);
}
