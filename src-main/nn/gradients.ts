import { add } from './ops';
import { createScalar, type GraphTensor } from './graph-tensor';

/** Reverse-mode autodiff: adds to the graph the gradient of the scalar `loss` for every tensor with `requiresGrad`. */
export function computeGradients(loss: GraphTensor): Map<GraphTensor, GraphTensor> {
  if (loss.shape.length > 0) throw new Error(`loss must be a scalar, got shape [${loss.shape}]`);
  const topologicalOrder = new Set<GraphTensor>();
  const visit = (value: GraphTensor) => {
    if (topologicalOrder.has(value)) return;
    value.gradEdges.forEach(([input]) => visit(input));
    topologicalOrder.add(value);
  };
  visit(loss);

  const gradients = new Map([[loss, createScalar(loss, 1)]]);
  for (const value of [...topologicalOrder].reverse()) {
    for (const [input, backward] of value.gradEdges) {
      const contribution = backward(gradients.get(value) as GraphTensor, value);
      const accumulated = gradients.get(input);
      gradients.set(input, accumulated ? add(accumulated, contribution) : contribution);
    }
  }
  return gradients;
}
