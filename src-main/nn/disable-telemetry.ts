// ONNX Runtime uploads telemetry and stores a device id unless ORT_DISABLE_TELEMETRY=1 is in the process's native
// environment when it loads. Importing this module sets that, for this process and its later threads and children.
import { isMainThread } from 'node:worker_threads';

if (isMainThread) process.env.ORT_DISABLE_TELEMETRY = '1';
// A worker thread's `process.env` is a copy that native code does not see, so the value has to be inherited.
else if (process.env.ORT_DISABLE_TELEMETRY !== '1')
  throw new Error('Set ORT_DISABLE_TELEMETRY=1 in the main thread before a worker thread loads ONNX Runtime.');
