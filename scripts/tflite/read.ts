import { FlatBufferTable } from './flat-table';

const OPERATORS = {
  0: 'add',
  2: 'concatenation',
  3: 'conv',
  4: 'depthwise',
  6: 'dequantize',
  9: 'fullyConnected',
  14: 'logistic',
  17: 'maxPool',
  19: 'relu',
  22: 'reshape',
  23: 'resizeBilinear',
  34: 'pad',
  40: 'mean',
  45: 'stridedSlice',
  54: 'prelu',
} as const;

export type TfliteOperatorName = (typeof OPERATORS)[keyof typeof OPERATORS];

export interface TfliteTensor {
  /** Channels last. */
  shape: number[];
  /** Empty unless the tensor is a constant. */
  values: Float32Array;
}

export interface TfliteOperator {
  name: TfliteOperatorName;
  inputs: TfliteTensor[];
  output: TfliteTensor;
  options: FlatBufferTable;
}

export interface TfliteModel {
  input: TfliteTensor;
  outputs: TfliteTensor[];
  operators: TfliteOperator[];
}

const FLOAT16 = 1;
const INT32 = 2;

function readValues(type: number, bytes: ArrayBuffer): Float32Array {
  if (type === INT32) return Float32Array.from(new Int32Array(bytes));
  return type === FLOAT16 ? new Float32Array(new Float16Array(bytes)) : new Float32Array(bytes);
}

/** The field numbers are those of TensorFlow Lite's schema.fbs. */
export function readTflite(file: Uint8Array): TfliteModel {
  const model = FlatBufferTable.fromBytes(file);
  const codes = model.readTables(1).map((code) => Math.max(code.readByte(0), code.readInt(3)));
  const buffers = model.readTables(4);
  const [graph] = model.readTables(2);
  const tensors = graph.readTables(0).map((tensor) => ({
    shape: tensor.readInts(0),
    values: readValues(tensor.readByte(1), buffers[tensor.readInt(2)].readBytes(0)),
  }));
  const readTensors = (table: FlatBufferTable, field: number) => table.readInts(field).map((index) => tensors[index]);

  const operators = graph.readTables(3).map((operator) => {
    const code = codes[operator.readInt(0)];
    if (!(code in OPERATORS)) throw new Error(`TFLite operator ${code} is not supported`);
    return {
      name: OPERATORS[code as keyof typeof OPERATORS],
      inputs: readTensors(operator, 1),
      output: readTensors(operator, 2)[0],
      options: operator.readTable(4),
    };
  });
  return { input: readTensors(graph, 1)[0], outputs: readTensors(graph, 2), operators };
}
