import { fromBinary } from '@bufbuild/protobuf';
import { ModelProtoSchema } from 'onnx-buf';

/** Describes the first input of an ONNX file without loading it into the runtime. The weights are not copied. */
export function readOnnxInput(model: Uint8Array): { name: string; hasDynamicBatch: boolean } {
  const input = fromBinary(ModelProtoSchema, model).graph?.input[0];
  const type = input?.type?.value;
  if (!input || type?.case !== 'tensorType') throw new Error('The ONNX model has no tensor input.');
  return { name: input.name, hasDynamicBatch: type.value.shape?.dim[0]?.value.case !== 'dimValue' };
}
