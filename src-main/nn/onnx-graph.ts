import { createHash } from 'node:crypto';
import { basename, dirname } from 'node:path';
import { create, toBinary } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  AttributeProtoSchema,
  ModelProtoSchema,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
} from 'onnx-buf';
import { getStorageLocation, STORAGE_DTYPES, type StorageDtype } from './stored-tensor';
import { getElementType, type TensorElementType, type Tensor } from './tensor';

/** A bare number is an integer attribute. */
export type OnnxAttributes = Record<string, number | number[] | string | { float: number }>;

/** A string names a dynamic dimension. */
export type OnnxDimension = number | string;

interface OnnxNode {
  opType: string;
  input: string[];
  output: string[];
  attributes: OnnxAttributes;
}

export const ONNX_DATA_TYPES: Record<TensorElementType, DataType> = {
  float32: DataType.FLOAT,
  uint8: DataType.UINT8,
  int32: DataType.INT32,
  int64: DataType.INT64,
};

const EXTERNAL_TYPES: Partial<Record<StorageDtype, DataType>> = {
  F32: DataType.FLOAT,
  F16: DataType.FLOAT16,
  BF16: DataType.BFLOAT16,
  I8: DataType.INT8,
};

/** An operator outside the ONNX standard is named with its domain: `com.microsoft.MultiHeadAttention`. */
function splitOpType(name: string): { domain: string; opType: string } {
  const parts = name.split('.');
  return { domain: parts.slice(0, -1).join('.'), opType: parts[parts.length - 1] };
}

/** Collects ONNX nodes, generates names for their outputs, and serialises them as a model. */
export class OnnxGraph {
  private readonly inputs = new Map<string, { shape?: OnnxDimension[]; type: TensorElementType }>();
  private readonly constants = new Map<string, Tensor>();
  private readonly nodes: OnnxNode[] = [];
  private valueCount = 0;

  /** Without `shape`, the input may have any rank. */
  addInput(name: string, shape?: OnnxDimension[], type: TensorElementType = 'float32'): string {
    this.inputs.set(name, { shape, type });
    return name;
  }

  addConstant(tensor: Tensor): string {
    const name = this.generateName();
    this.constants.set(name, tensor);
    return name;
  }

  addIntegers(values: number[]): string {
    return this.addConstant({ data: BigInt64Array.from(values, BigInt), shape: [values.length] });
  }

  addScalar(value: number): string {
    return this.addConstant({ data: Float32Array.of(value), shape: [] });
  }

  addNode(opType: string, input: string[], attributes: OnnxAttributes = {}): string {
    return this.addMultiOutputNode(1, opType, input, attributes)[0];
  }

  addMultiOutputNode(outputCount: number, opType: string, input: string[], attributes: OnnxAttributes = {}): string[] {
    const output = Array.from({ length: outputCount }, () => this.generateName());
    this.nodes.push({ opType, input, output, attributes });
    return output;
  }

  /** The directory of the file that holds the lazily loaded constants, if there are any. */
  get weightsDirectory(): string | undefined {
    const path = [...this.constants.values()]
      .map(getStorageLocation)
      .find((storage) => storage?.bytes.resolvePath)
      ?.bytes.resolvePath?.();
    return path && dirname(path);
  }

  /**
   * Serialises only the subgraph that the float `outputs` depend on. Constants stored in `weightsDirectory` are not
   * copied: they are referenced as ONNX external data.
   */
  serialize(outputs: Record<string, string>, weightsDirectory?: string): Uint8Array {
    const renames = Object.entries(outputs).map(([name, value]) => ({
      opType: 'Identity',
      input: [value],
      output: [name],
      attributes: {},
    }));
    const needed = new Set(Object.keys(outputs));
    const requiredNodes = [...this.nodes, ...renames].reverse().filter((node) => {
      if (!node.output.some((name) => needed.has(name))) return false;
      node.input.forEach((name) => needed.add(name));
      return true;
    });
    const filterNeeded = <T>(values: Map<string, T>) => [...values].filter(([name]) => needed.has(name));

    const constants = filterNeeded(this.constants).map(([name, tensor]) => toConstant(name, tensor, weightsDirectory));
    const nodes = [...constants.flatMap(({ cast }) => cast ?? []), ...requiredNodes.reverse()];

    const graph = {
      name: 'signcue',
      node: nodes.map(({ attributes, ...node }) => ({
        ...node,
        ...splitOpType(node.opType),
        attribute: toAttributes(attributes),
      })),
      initializer: constants.map(({ initializer }) => initializer),
      input: filterNeeded(this.inputs).map(([name, { shape, type }]) => toValueInfo(name, type, shape)),
      output: Object.keys(outputs).map((name) => toValueInfo(name, 'float32')),
    };
    return toBinary(
      ModelProtoSchema,
      create(ModelProtoSchema, {
        irVersion: 9n,
        opsetImport: [{ version: 20n }, { domain: 'com.microsoft', version: 1n }],
        graph,
      }),
    );
  }

  /** Hashes the operators and shapes, but not the weights' values, which do not affect the run time. */
  computeStructureHash(): string {
    const constantShapes = [...this.constants.values()].map(({ shape }) => shape);
    return createHash('sha256')
      .update(JSON.stringify([[...this.inputs], constantShapes, this.nodes]))
      .digest('hex');
  }

  private generateName(): string {
    return `#${this.valueCount++}`;
  }
}

function toConstant(name: string, tensor: Tensor, weightsDirectory?: string) {
  const dims = tensor.shape.map(BigInt);
  const externalRef = weightsDirectory && getExternalDataRef(tensor, weightsDirectory);
  const storage = getStorageLocation(tensor);
  // Quantised weights stay in 8 bits.
  if (storage?.type === 'I8') {
    const content = externalRef || {
      dataType: DataType.INT8,
      rawData: storage.bytes.read(storage.start, storage.end) as Uint8Array<ArrayBuffer>,
    };
    return { initializer: { name, dims, ...content } };
  }
  if (!externalRef) {
    const { data } = tensor;
    const rawData = new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
    return { initializer: { name, dims, dataType: ONNX_DATA_TYPES[getElementType(data)], rawData } };
  }
  if (externalRef.dataType === DataType.FLOAT) return { initializer: { name, dims, ...externalRef } };
  // The runtime folds the cast when it loads the graph.
  const cast: OnnxNode = {
    opType: 'Cast',
    input: [`${name}/stored`],
    output: [name],
    attributes: { to: DataType.FLOAT },
  };
  return { initializer: { name: cast.input[0], dims, ...externalRef }, cast };
}

function getExternalDataRef(tensor: Tensor, directory: string) {
  const storage = getStorageLocation(tensor);
  const path = storage?.bytes.resolvePath?.();
  if (!storage || !path || dirname(path) !== directory) return undefined;
  const dataType = EXTERNAL_TYPES[storage.type];
  if (!dataType || storage.start % STORAGE_DTYPES[storage.type].size !== 0) return undefined;
  const dataRange = { location: basename(path), offset: storage.start, length: storage.end - storage.start };
  const externalData = Object.entries(dataRange).map(([key, value]) => ({ key, value: String(value) }));
  return { dataType, dataLocation: DataLocation.EXTERNAL, externalData };
}

function toAttributes(attributes: OnnxAttributes) {
  return Object.entries(attributes).map(([name, value]) => {
    const fields =
      typeof value === 'number'
        ? { type: AttributeType.INT, i: BigInt(value) }
        : typeof value === 'string'
          ? { type: AttributeType.STRING, s: new TextEncoder().encode(value) }
          : Array.isArray(value)
            ? { type: AttributeType.INTS, ints: value.map(BigInt) }
            : { type: AttributeType.FLOAT, f: value.float };
    return create(AttributeProtoSchema, { name, ...fields });
  });
}

function toValueInfo(name: string, type: TensorElementType, shape?: OnnxDimension[]) {
  const dim = shape?.map((size) => ({
    value:
      typeof size === 'string'
        ? { case: 'dimParam' as const, value: size }
        : { case: 'dimValue' as const, value: BigInt(size) },
  }));
  const tensorType = { elemType: ONNX_DATA_TYPES[type], shape: dim && { dim } };
  return { name, type: { value: { case: 'tensorType' as const, value: tensorType } } };
}
