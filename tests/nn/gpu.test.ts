import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { selectProvider } from '../../src-main/nn/devices';
import { OnnxGraph } from '../../src-main/nn/onnx-graph';
import { ort } from '../../src-main/nn/runtime';
import { OnnxSession } from '../../src-main/nn/session';
import { trainNetwork } from '../../src-main/nn/train';
import { clearCache } from '../../src-main/store/cache-contents';
import { runCli } from '../support/cli';
import { SOFTWARE_VULKAN_ICD } from '../support/files';
import { expectWithin } from '../support/golden';
import { echoTrainingOptions } from './echo-task';

// Vulkan reads its list of drivers once in each process.
process.env.VK_ICD_FILENAMES = SOFTWARE_VULKAN_ICD;

const runInference = ort.InferenceSession.prototype.run;

/** `onStep` gets the 1-based number and the inputs of each training call to the runtime, and may throw. */
async function trainOnDevice(device, onStep = () => {}) {
  let callCount = 0;
  vi.spyOn(ort.InferenceSession.prototype, 'run').mockImplementation(async function (feeds) {
    if ('optimiser/rate' in feeds) onStep(++callCount, feeds);
    return runInference.call(this, feeds);
  });
  const reports = [];
  const validation = { steps: [2, 5], score: async () => 0 };
  // Softmax ignores the keys' bias, so its gradient is rounding noise, which Adam magnifies.
  const { 'attention.in_proj_bias': noise, ...weights } = await trainNetwork(
    { ...echoTrainingOptions, steps: 5, muon: ['conv.'], validation, device },
    { onProgress: ({ done, note }) => reports.push(`${done} ${note.match(/[CG]PU/)}`) },
  );
  return { reports, weights: Object.values(weights).flatMap(({ data }) => [...data]) };
}

afterEach(() => vi.restoreAllMocks());

describe.runIf(process.platform === 'linux' && process.arch === 'x64')('WebGPU', () => {
  let expected;
  beforeAll(async () => void (expected = await trainOnDevice('cpu')));

  test('training keeps its state on the GPU, and agrees with the CPU', async () => {
    const locations = [];
    const { reports, weights } = await trainOnDevice('gpu', (_, feeds) => {
      const state = Object.entries(feeds).filter(([name]) => /^(weight|first|second)\//.test(name));
      locations.push([...new Set(state.map(([, { location }]) => location))].join());
    });
    expect(locations).toEqual(['cpu', 'gpu-buffer', 'gpu-buffer', 'gpu-buffer', 'gpu-buffer']);
    expect(reports).toEqual(['1 GPU', '2 GPU', '3 GPU', '4 GPU', '5 GPU']);
    expectWithin(weights, expected.weights, 1e-3);
  });

  test('after a GPU failure, the CPU continues from the last read-back, and the provider is not chosen again', async () => {
    const { reports, weights } = await trainOnDevice('gpu', (callNumber) => {
      if (callNumber === 4) throw new Error('Device lost');
    });
    // Validation read the state back after step 2.
    expect(reports).toEqual(['1 GPU', '2 GPU', '3 GPU', '3 CPU', '4 CPU', '5 CPU']);
    expectWithin(weights, expected.weights, 1e-3);
    expect(await selectProvider('gpu', new Uint8Array(), {})).toBe('cpu');
    await clearCache({ kind: 'devices' });
  });

  test('an input of the wrong shape is not blamed on the GPU', async () => {
    const graph = new OnnxGraph();
    const model = graph.serialize({ y: graph.addNode('Relu', [graph.addInput('x', [1])]) });
    const session = await OnnxSession.open(model, { provider: 'webgpu' });
    expect(session.provider).toBe('webgpu');
    await expect(session.run({ x: { data: new Float32Array(2), shape: [2] } })).rejects.toThrow('invalid dimensions');
    expect(await selectProvider('gpu', model, {})).toBe('webgpu');
  });

  test('without a driver, asking for the GPU gives the CPU and prints no error', () => {
    const env = { ...process.env, VK_ICD_FILENAMES: 'no-such-driver.json' };
    const { stdout, stderr } = runCli(['doctor', '--device', 'gpu'], { env });
    expect(stdout).toMatch(/Device {2}CPU.*\n.*CUDA: not usable/);
    expect(stderr).toBe('');
  });
});
