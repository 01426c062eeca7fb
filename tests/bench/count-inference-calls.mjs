// Preloaded into every thread of a command. Appends one byte to INFERENCE_CALLS for each call of ONNX Runtime.
import { appendFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import process from 'node:process';

process.env.ORT_DISABLE_TELEMETRY = '1';
const { prototype } = createRequire(process.env.COUNTED_CLI)('onnxruntime-node').InferenceSession;
const { run } = prototype;
prototype.run = function (...args) {
  appendFileSync(process.env.INFERENCE_CALLS, '.');
  return run.apply(this, args);
};
