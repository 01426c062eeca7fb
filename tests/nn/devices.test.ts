import { fork, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { getBatchSize } from '../../src-main/nn/batch-size';
import { getDeviceRecordDirectory, writeDeviceRecord } from '../../src-main/nn/device-records';
import { runTrial } from '../../src-main/nn/device-trial';
import { selectProvider } from '../../src-main/nn/devices';
import { hasUnfinishedGpuCall, markGpuCall, removeGpuCallMarkers } from '../../src-main/nn/gpu-call-markers';
import { mayHaveGpu } from '../../src-main/nn/gpu-hardware';
import { openInferenceSession } from '../../src-main/nn/inference';
import { OnnxGraph } from '../../src-main/nn/onnx-graph';
import { diagnoseProviders } from '../../src-main/nn/provider-status';
import { clearCache } from '../../src-main/store/cache-contents';
import { createTempDirectory, SOFTWARE_VULKAN_ICD } from '../support/files';

vi.mock('node:child_process', { spy: true });
vi.mock('../../src-main/nn/gpu-hardware', { spy: true });

const createTempPath = (name) => join(tempDirectory, name);
const tempDirectory = createTempDirectory();

const graph = new OnnxGraph();
const x = graph.addInput('x', ['size', 'size']);
const model = graph.serialize({ y: graph.addNode('MatMul', [x, x]) });
const createFeeds = (size = 128) => ({ x: { data: new Float32Array(size * size), shape: [size, size] } });

/** Returns the providers of the trials since the last call. */
function takeTrials() {
  const providers = fork.mock.calls.map(([, [provider]]) => provider);
  fork.mockClear();
  return providers;
}

/** Makes the trial process of `provider` run `code` when it starts. */
function injectFault(provider, code) {
  const path = createTempPath('fault.cjs');
  writeFileSync(path, `if (process.argv[2] === '${provider}') { ${code} }`);
  vi.stubEnv('NODE_OPTIONS', `--require ${path}`);
}

async function skipProbes() {
  await writeDeviceRecord('cuda', { status: 'error', reason: 'No library' });
  await writeDeviceRecord('webgpu', { status: 'ok', runMs: 1 });
}

afterEach(() => vi.unstubAllEnvs());

test('the batch size depends on the provider, unless SIGNCUE_BATCH_SIZE sets it', () => {
  expect([getBatchSize('cpu', 16), getBatchSize('cpu', 16, 4), getBatchSize('cuda', 16, 4)]).toEqual([1, 4, 16]);
  vi.stubEnv('SIGNCUE_BATCH_SIZE', '3');
  expect([getBatchSize('cpu', 16), getBatchSize('cuda', 16)]).toEqual([3, 3]);
  for (const setting of ['0', '1.5', 'many']) {
    vi.stubEnv('SIGNCUE_BATCH_SIZE', setting);
    expect(() => getBatchSize('cpu', 16)).toThrow(`SIGNCUE_BATCH_SIZE must be a whole number of 1 or more`);
  }
});

test('a device without sample inputs is an error', async () => {
  await expect(openInferenceSession(() => ({}), {}, { device: 'gpu' })).rejects.toThrow('requires sample inputs');
});

describe.runIf(process.platform === 'linux' && process.arch === 'x64')('provider selection', () => {
  beforeEach(async () => {
    vi.stubEnv('VK_ICD_FILENAMES', SOFTWARE_VULKAN_ICD);
    vi.stubEnv('CUDA_VISIBLE_DEVICES', '');
    mayHaveGpu.mockReturnValue(true);
    await clearCache({ kind: 'devices' });
    takeTrials();
  });

  test('without a GPU, `auto` starts no trial, and a software adapter is not timed', async () => {
    mayHaveGpu.mockReturnValue(false);
    expect(await selectProvider('auto', model, createFeeds())).toBe('cpu');
    await skipProbes();
    expect(await selectProvider('gpu', model, createFeeds())).toBe('webgpu');
    expect(takeTrials()).toEqual([]);
  });

  test('each workload is timed once, and again if its record is corrupt or the driver changes', async () => {
    await skipProbes();
    expect(await selectProvider('auto', model, createFeeds())).toBe('cpu');
    expect(takeTrials()).toEqual(['cpu', 'webgpu']);
    expect(await selectProvider('auto', model, createFeeds())).toBe('cpu');
    expect(await selectProvider('gpu', model, createFeeds())).toBe('webgpu');
    expect(takeTrials()).toEqual([]);

    const directory = getDeviceRecordDirectory();
    const findRecord = (prefix) =>
      join(
        directory,
        readdirSync(directory).find((name) => name.startsWith(prefix)),
      );
    writeFileSync(findRecord('webgpu-'), '{"result":{"status":"ok","runMs":-1},"recordedAt":0}');
    expect(await selectProvider('auto', model, createFeeds())).toBe('cpu');
    expect(takeTrials()).toEqual(['webgpu']);

    // A GPU that is three times as fast as one CPU thread beats two workers, but not four.
    await selectProvider('auto', model, createFeeds(), { cpuWorkerCount: 2 });
    const setRunMs = (path, runMs) =>
      writeFileSync(path, readFileSync(path, 'utf8').replace(/"runMs":[^}]+/, `"runMs":${runMs}`));
    for (const name of readdirSync(directory).filter((name) => name.includes('-')))
      setRunMs(join(directory, name), name.startsWith('cpu') ? 3 : 1);
    expect(await selectProvider('auto', model, createFeeds(), { cpuWorkerCount: 2 })).toBe('webgpu');
    expect(await selectProvider('auto', model, createFeeds(), { cpuWorkerCount: 4 })).toBe('cpu');

    vi.stubEnv('VK_ICD_FILENAMES', createTempPath('no-such-driver.json'));
    expect(await selectProvider('gpu', model, createFeeds())).toBe('cpu');
    expect(takeTrials().slice(-2)).toEqual(['cuda', 'webgpu']);
  });

  test('a provider that crashes is not tried again, and the others still are', async () => {
    injectFault('cuda', "process.kill(process.pid, 'SIGKILL')");
    expect(await selectProvider('gpu', model, createFeeds(4))).toBe('webgpu');
    expect(takeTrials()).toEqual(['cuda', 'webgpu', 'webgpu']);
    const [cuda] = await diagnoseProviders();
    expect(cuda).toMatchObject({ usable: false, reason: expect.stringMatching(/crashed .*SIGKILL.*--kind devices/) });
    expect(takeTrials()).toEqual(['webgpu']);
  });

  test('a provider whose results are wrong fails its trial', async () => {
    // Negates the results of the process's first run, which is the GPU's.
    injectFault(
      'webgpu',
      `
      const runtime = require('node:module').createRequire(process.argv[1])('onnxruntime-node');
      const { prototype } = runtime.InferenceSession, { run } = prototype;
      prototype.run = async function (feeds) {
        const outputs = await (prototype.run = run).call(this, feeds);
        outputs.y.data.forEach((value, index, data) => (data[index] = -value));
        return outputs;
      };`,
    );
    expect(await runTrial('webgpu', { model, feeds: createFeeds(4) })).toEqual({
      status: 'error',
      reason: `Its output "y" differs from the CPU's.`,
    });
  });

  test('a trial that hangs counts as a crash, but one that the user interrupts does not', async () => {
    injectFault('webgpu', 'for (;;);');
    expect(await runTrial('webgpu', undefined, 200)).toEqual({ status: 'crash', reason: 'It hung in a trial.' });
    injectFault('webgpu', "process.kill(process.pid, 'SIGINT')");
    expect(await runTrial('webgpu')).toBeUndefined();
  });

  test('a provider is not chosen after a job has crashed inside it, unless the job was ended on purpose', async () => {
    await skipProbes();
    const script = `
      import { markGpuCall } from '${join(import.meta.dirname, '../../src-main/nn/gpu-call-markers.ts')}';
      await markGpuCall('cuda', async () => {});
      await markGpuCall('webgpu', async () => process.kill(process.pid, 'SIGKILL'));`;
    const { pid } = spawnSync(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], {
      env: process.env,
    });
    expect(hasUnfinishedGpuCall('cuda')).toBe(false);
    expect(await selectProvider('gpu', model, createFeeds())).toBe('cpu');
    removeGpuCallMarkers(pid);
    expect(hasUnfinishedGpuCall('webgpu')).toBe(false);
  });

  test('a call that has run for over a minute counts as hung, even if its job is then ended on purpose', async () => {
    await markGpuCall('webgpu', async () => {
      expect(hasUnfinishedGpuCall('webgpu')).toBe(false);
      const directory = join(getDeviceRecordDirectory(), 'calls');
      const startTime = new Date(Date.now() - 61_000);
      utimesSync(join(directory, readdirSync(directory)[0]), startTime, startTime);
      removeGpuCallMarkers(process.pid);
      expect(hasUnfinishedGpuCall('webgpu')).toBe(true);
    });
    expect(hasUnfinishedGpuCall('webgpu')).toBe(false);
  });

  test("the diagnosis gives the runtime's reasons, and says how to install the CUDA provider", async () => {
    vi.stubEnv('VK_ICD_FILENAMES', createTempPath('no-such-driver.json'));
    expect(await diagnoseProviders()).toMatchObject([
      { provider: 'cuda', usable: false, reason: expect.stringMatching(/CUDA 13.*onnxruntime-node-install/) },
      { provider: 'dml', usable: false, reason: expect.stringContaining('linux x64') },
      { provider: 'coreml', usable: false },
      { provider: 'webgpu', usable: false, reason: expect.stringMatching(/^Failed to get a WebGPU adapter/) },
    ]);
  });
});
