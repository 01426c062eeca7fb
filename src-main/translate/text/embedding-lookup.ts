import { selectTensorRows } from '../../nn/stored-tensor';
import type { FloatTensor } from '../../nn/tensor';

/** Returns [1, ids, dim]. Runs outside the ONNX graphs, so that they need no copy of a table of up to 770 MB. */
export function lookUpEmbeddings(table: FloatTensor, ids: number[]): FloatTensor {
  const { data, shape } = selectTensorRows(table, ids);
  return { data, shape: [1, ...shape] };
}
