import { createRequire } from 'node:module';
import type * as OnnxRuntime from 'onnxruntime-node';
import './disable-telemetry';

export type { InferenceSession, Tensor as RuntimeTensor } from 'onnxruntime-node';

// The only place that loads ONNX Runtime. The bundler would hoist a static import above the code that disables telemetry.
export const ort: typeof OnnxRuntime = createRequire(import.meta.url)('onnxruntime-node');

// Failures reach the caller as exceptions. The runtime would print them as well.
ort.env.logLevel = 'fatal';
