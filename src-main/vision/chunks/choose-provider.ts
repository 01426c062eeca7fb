import type { DeviceOption } from '../../../src-shared/device';
import { getBatchSize } from '../../nn/batch-size';
import { mayUseGpu, selectProvider } from '../../nn/devices';
import type { ExecutionProvider } from '../../nn/providers';
import type { InputFeeds } from '../../nn/session';
import { getNetworkPath, GPU_BATCH_SIZE, INPUT_SIZES, type VisionModelName } from '../detectors/networks';
import { MAX_WORKERS } from './worker-count';

const TYPICAL_FACE_TILE_SIZE = 96;
/** Batches are seldom full, so a GPU is timed on this fraction of one. */
const TYPICAL_BATCH_FILL = 0.5;

/** Compares one owner's batches on each GPU provider with the CPU's workers, which run one image each. */
async function chooseProvider(
  device: DeviceOption,
  name: VisionModelName,
  sideLength: number,
): Promise<ExecutionProvider> {
  if (!mayUseGpu(device)) return 'cpu';
  const createFeeds = (count: number): InputFeeds => ({
    image: { data: new Uint8Array(count * 3 * sideLength ** 2), shape: [count, 3, sideLength, sideLength] },
  });
  const imageCount = Math.ceil(TYPICAL_BATCH_FILL * getBatchSize('webgpu', GPU_BATCH_SIZE));
  return selectProvider(device, getNetworkPath(name), createFeeds(imageCount), {
    cpuWorkerCount: MAX_WORKERS,
    cpuWorkload: { feeds: createFeeds(1), runCount: imageCount },
  });
}

/** Times the hand model, which dominates the signer tracker's cost. */
export const chooseTrackingProvider = (device: DeviceOption): Promise<ExecutionProvider> =>
  chooseProvider(device, 'hand', INPUT_SIZES.hand);

export const chooseFaceProvider = (device: DeviceOption): Promise<ExecutionProvider> =>
  chooseProvider(device, 'faceAnySize', TYPICAL_FACE_TILE_SIZE);
