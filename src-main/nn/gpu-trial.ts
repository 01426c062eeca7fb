// Runs as a child process: a faulty driver can crash or hang, and a missing one prints errors that cannot be
// suppressed. Times one workload on the provider that its argument names.
import type { TrialResult } from './device-records';
import { releaseDeviceBuffers } from './device-tensor';
import type { TrialMessage, TrialWorkload } from './device-trial';
import { OnnxGraph } from './onnx-graph';
import { fillBlankFeeds, findMismatchedOutput } from './output-agreement';
import type { ExecutionProvider } from './providers';
import { ort } from './runtime';
import { OnnxSession, type InputFeeds } from './session';
import type { FloatTensor } from './tensor';

const TIMED_RUNS = 5;
const TIMING_BUDGET_MS = 300;

// The log names a missing library, which the exception does not.
ort.env.logLevel = 'error';

function createProbeWorkload(): TrialWorkload {
  const graph = new OnnxGraph();
  const model = graph.serialize({ y: graph.addNode('Relu', [graph.addInput('x', [1])]) });
  return { model, feeds: { x: { data: new Float32Array(1), shape: [1] } } };
}

async function assertCpuAgrees(
  { model, residentOutputs = [] }: TrialWorkload,
  feeds: InputFeeds,
  outputs: Record<string, FloatTensor>,
): Promise<void> {
  const session = await OnnxSession.open(model);
  const expected = await session.run(feeds).finally(() => session.release());
  const hostOutputs = Object.entries(outputs).filter(([name]) => !residentOutputs.includes(name));
  const name = findMismatchedOutput(Object.fromEntries(hostOutputs), expected);
  if (name) throw new Error(`Its output "${name}" differs from the CPU's.`);
}

async function measureMinRunMs(provider: ExecutionProvider, workload: TrialWorkload): Promise<number> {
  const { model, threads, residentInputs = [], residentOutputs } = workload;
  const feeds = fillBlankFeeds(workload.feeds);
  const session = await OnnxSession.open(model, { provider, threads, residentOutputs, allowsFallback: false });
  await session.uploadTensors(residentInputs.map((name) => feeds[name] as FloatTensor));
  const runOnce = async () => releaseDeviceBuffers(Object.values(await session.run(feeds)));
  // The first run compiles shaders and allocates.
  const outputs = await session.run(feeds);
  releaseDeviceBuffers(Object.values(outputs));
  let minRunMs = Infinity;
  const deadline = performance.now() + TIMING_BUDGET_MS;
  for (let run = 0; run === 0 || (run < TIMED_RUNS && performance.now() < deadline); run++) {
    const startTime = performance.now();
    await runOnce();
    minRunMs = Math.min(minRunMs, performance.now() - startTime);
  }
  await session.release();
  await new Promise((resolve) => process.send?.('timed' satisfies TrialMessage, resolve));
  if (provider !== 'cpu') await assertCpuAgrees(workload, feeds, outputs);
  return minRunMs;
}

process.once('message', async ({ workload = createProbeWorkload() }: { workload?: TrialWorkload }) => {
  const result = await measureMinRunMs(process.argv[2] as ExecutionProvider, workload).then(
    (runMs): TrialResult => ({ status: 'ok', runMs }),
    (error: Error): TrialResult => ({ status: 'error', reason: error.message }),
  );
  process.send?.(result, () => process.exit());
});
