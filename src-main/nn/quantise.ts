// 8-bit inference: one scale for each output channel of a weight, and one for each row of its input.
import { createMemorySource } from './byte-source';
import { ones, zeros } from './layers';
import type { NetBuilder } from './net-builder';
import { abs, add, div, matmul, max, mul, transpose } from './ops';
import { ONNX_DATA_TYPES } from './onnx-graph';
import { createStoredTensor, decodeTensorData, getStorageLocation } from './stored-tensor';
import type { FloatTensor } from './tensor';
import { getLastDim, addOnnxOp, type GraphTensor } from './graph-tensor';

const INT8_MAX = 127;
const MIN_SCALE = 1e-12;

/** Quantises a weight [out, in], where `in` is even, to `weight` [in, out], stored as I8, and `scale` [out]. */
export function quantiseWeight(tensor: FloatTensor): { weight: FloatTensor; scale: FloatTensor } {
  const [outputDim, inputDim] = tensor.shape;
  // A stored tensor's `data` would stay in memory until the event loop's next turn, and so would a whole model's.
  const source = getStorageLocation(tensor);
  const data = source ? decodeTensorData(source) : tensor.data;
  const values = new Int8Array(data.length);
  const scales = new Float32Array(outputDim);
  for (let row = 0; row < outputDim; row++) {
    const offset = row * inputDim;
    let peak = MIN_SCALE;
    // Without VNNI, x64 adds two adjacent products in 16 bits. That cannot saturate if each pair's sum also fits 8 bits.
    for (let i = offset; i < offset + inputDim; i += 2) {
      peak = Math.max(peak, Math.abs(data[i]), Math.abs(data[i + 1]), Math.abs(data[i] + data[i + 1]));
    }
    scales[row] = peak / INT8_MAX;
    const factor = INT8_MAX / peak;
    for (let i = 0; i < inputDim; i++) values[i * outputDim + row] = Math.floor(data[offset + i] * factor + 0.5);
  }
  const location = { bytes: createMemorySource(new Uint8Array(values.buffer)), start: 0, end: values.length };
  return {
    weight: createStoredTensor({ ...location, type: 'I8' }, [inputDim, outputDim]),
    scale: { data: scales, shape: [outputDim] },
  };
}

const castToFloat = (x: GraphTensor): GraphTensor => addOnnxOp('Cast', [x], x.shape, { to: ONNX_DATA_TYPES.float32 });

function getQuantisedWeight(net: NetBuilder, inputDim: number, outputDim: number): GraphTensor[] {
  return [net.getParameter('weight', [inputDim, outputDim], zeros), net.getParameter('scale', [outputDim], ones)];
}

/** The runtime folds this to a constant when it loads the graph. */
const dequantise = (weight: GraphTensor, scale: GraphTensor): GraphTensor => mul(castToFloat(weight), scale);

function multiplyQuantised(x: GraphTensor, weight: GraphTensor, scale: GraphTensor): GraphTensor {
  // The operator has one scale for all of its input, so one row's outlier would cost every other row its precision.
  const rowPeak = add(max(abs(x), -1, { keepDims: true }), MIN_SCALE);
  const shape = x.shape.with(-1, getLastDim(weight));
  return mul(addOnnxOp('com.microsoft.DynamicQuantizeMatMul', [div(x, rowPeak), weight, scale], shape), rowPeak);
}

/**
 * `linear` with the tensors of `quantiseWeight`: [..., in] to [..., outputDim]. It has no gradient. The 8-bit operator
 * exists only on the CPU, so a GPU's graph multiplies by the same weights as floats.
 */
export function quantisedLinear(net: NetBuilder, x: GraphTensor, outputDim: number, { bias = true } = {}): GraphTensor {
  const [weight, scale] = getQuantisedWeight(net, getLastDim(x), outputDim);
  const product = net.state.isForGpu ? matmul(x, dequantise(weight, scale)) : multiplyQuantised(x, weight, scale);
  return bias ? add(product, net.getParameter('bias', [outputDim], zeros)) : product;
}

/** Uses the weight of a `quantisedLinear` as an embedding table: `ids` [count] to [count, embeddingDim]. */
export function quantisedEmbedding(
  net: NetBuilder,
  ids: GraphTensor,
  vocabularySize: number,
  embeddingDim: number,
): GraphTensor {
  const [weight, scale] = getQuantisedWeight(net, embeddingDim, vocabularySize);
  const gatherColumns = (x: GraphTensor) => addOnnxOp('Gather', [x, ids], x.shape.with(-1, ids.shape[0]), { axis: -1 });
  return transpose(
    net.state.isForGpu
      ? gatherColumns(dequantise(weight, scale))
      : dequantise(gatherColumns(weight), gatherColumns(scale)),
  );
}
