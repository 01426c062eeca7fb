import { afterEach, describe, expect, test, vi } from 'vitest';
import { OnnxSession } from '../../src-main/nn/session';
import { WhisperDecoder } from '../../src-main/speech/whisper-decoder';
import { computeRelativeError, DEVICE_WORKLOADS } from '../support/device-workloads';
import { hasSharedData, SOFTWARE_VULKAN_ICD } from '../support/files';

// Vulkan reads its list of drivers once in each process.
process.env.VK_ICD_FILENAMES = SOFTWARE_VULKAN_ICD;

// Whisper's window is 1 s here, because 30 s take half a minute on a software adapter.
vi.mock('../../src-main/encoders/whisper/audio-format', async (importOriginal) => ({
  ...(await importOriginal()),
  WINDOW_FRAME_COUNT: 50,
  WINDOW_SAMPLE_COUNT: 16_000,
}));

const hasWebGpu = process.platform === 'linux' && process.arch === 'x64';

afterEach(() => vi.unstubAllEnvs());

async function runWorkload(workload, device, batchSize = '') {
  vi.stubEnv('SIGNCUE_BATCH_SIZE', `${batchSize}`);
  const run = await workload.open(device);
  const spy = vi.spyOn(OnnxSession.prototype, 'run');
  const values = await run();
  const providers = spy.mock.contexts.map(({ provider }) => provider);
  spy.mockRestore();
  return { values, callCount: providers.length, providers: new Set(providers) };
}

// Whisper's activations are rounded to 8 bits on the CPU, with one range for each batch, and are floats on a GPU.
describe.for([
  // Two windows: the encoder, three prompt tokens and two more.
  { name: 'whisper', unbatchedCalls: 12, batchedCalls: 6, tolerance: 0.05 },
  // Three spans: each has its own encoder call, and four decoder steps.
  { name: 'text', unbatchedCalls: 15, batchedCalls: 7 },
  { name: 'signhiera', unbatchedCalls: 3, batchedCalls: 1 },
  { name: 'unisign', unbatchedCalls: 3, batchedCalls: 1 },
  { name: 'i3d', unbatchedCalls: 2, batchedCalls: 1 },
  // Three frames, with a resampler before each network. The detector's file has a fixed batch size of 1.
  { name: 'poses', unbatchedCalls: 12, batchedCalls: 8 },
])('$name', ({ name, unbatchedCalls, batchedCalls, tolerance = 1e-4 }) => {
  const isSkipped = name === 'i3d' && !hasSharedData;
  let workload, unbatched;

  async function expectAgreement(device, batchSize) {
    workload ??= DEVICE_WORKLOADS[name](true);
    unbatched ??= await runWorkload(workload, 'cpu', 1);
    const batched = await runWorkload(workload, device, batchSize);
    expect(batched.providers).toEqual(new Set([device === 'gpu' ? 'webgpu' : 'cpu']));
    expect([unbatched.callCount, batched.callCount]).toEqual([unbatchedCalls, batchedCalls]);
    expect(computeRelativeError(batched.values, unbatched.values)).toBeLessThan(tolerance);
    // The items differ by more than the tolerance, so rows that are mixed up would be noticed.
    const itemLength = unbatched.values.length / workload.itemCount;
    const rotated = [...unbatched.values.slice(itemLength), ...unbatched.values.slice(0, itemLength)];
    expect(computeRelativeError(rotated, unbatched.values)).toBeGreaterThan(2 * tolerance);
  }

  test.skipIf(isSkipped)('a batch on the CPU gives the unbatched results in fewer calls', () =>
    expectAgreement('cpu', 4),
  );

  test.skipIf(isSkipped || !hasWebGpu)('so does a batch on WebGPU', () => expectAgreement('gpu'));
});

test.for(hasWebGpu ? ['cpu', 'gpu'] : ['cpu'])(
  'on the %s, a Whisper window that ends early does not disturb the others',
  async (device) => {
    const { model, windows } = DEVICE_WORKLOADS.whisper(true);
    const { end } = model.config.specialIds;
    const whisper = await WhisperDecoder.open(model, { device });
    const runStep = whisper.runStep.bind(whisper);
    /** The first row ends at `firstEndStep`, and all rows at step 6. Returns the last window's attention. */
    async function decodeWindows(batch, firstEndStep) {
      let step = 0;
      whisper.runStep = async (...args) => {
        const rows = await runStep(...args);
        step++;
        rows.forEach(
          ({ probabilities }, row) =>
            (probabilities[step === 6 || (step === firstEndStep && row === 0) ? end : step] = 2),
        );
        return rows;
      };
      const decoded = await whisper.decodeWindows(batch, {
        task: 'transcribe',
        selectLanguages: () => batch.map(() => 'en'),
      });
      return {
        ids: decoded.map(({ tokens }) => tokens.map(({ id }) => id)),
        attention: decoded.at(-1).tokens.flatMap(({ attention }) => [...attention]),
      };
    }
    const [expected, actual] = [await decodeWindows(windows), await decodeWindows(windows, 4)];
    expect(actual.ids).toEqual([[end], [4, 5, end]]);
    expect(computeRelativeError(actual.attention, expected.attention)).toBeLessThan(0.05);
  },
);
