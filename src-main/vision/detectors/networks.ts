import type { FloatTensor, Tensor } from '../../nn/tensor';
import { getBuildPath } from '../../store/paths';
import { releaseBytes } from '../../video/release-bytes';
import type { RotatedRegion } from './region';
import { cropImage, type YuvImage } from './yuv-crop';

/** Each MediaPipe model takes a square of this many pixels. */
export const INPUT_SIZES = { face: 192, body: 256, handCrop: 256, hand: 224 };
export const GPU_BATCH_SIZE = 32;

export type LandmarkNetworkName = keyof typeof INPUT_SIZES;

/** `faceAnySize` is the face detector for inputs whose width and height are any multiples of 32. */
export type VisionModelName = LandmarkNetworkName | 'faceAnySize';

export type NetworkOutputs = Record<string, FloatTensor>;

/** Runs a network on one `image` of shape [(y, u, v), rows, columns]. Concurrent calls may share a batch. */
export type RunNetwork = (name: VisionModelName, image: Tensor<Uint8Array>) => Promise<NetworkOutputs>;

export interface LandmarkNetwork {
  sideLength: number;
  /** Returns the outputs for each of `regions`. */
  runInference(frame: YuvImage, regions: RotatedRegion[]): Promise<NetworkOutputs[]>;
}

export type LandmarkNetworks = Record<LandmarkNetworkName, LandmarkNetwork>;

export const getNetworkPath = (name: VisionModelName): string => getBuildPath('models', `${name}.onnx`);

export function createLandmarkNetworks(runNetwork: RunNetwork): LandmarkNetworks {
  const createNetwork = (name: LandmarkNetworkName): LandmarkNetwork => {
    const sideLength = INPUT_SIZES[name];
    const runInference = (frame: YuvImage, regions: RotatedRegion[]): Promise<NetworkOutputs[]> =>
      Promise.all(
        regions.map(async (region) => {
          const crop = cropImage(frame, region, { columns: sideLength });
          const outputs = await runNetwork(name, crop);
          releaseBytes(crop.data);
          return outputs;
        }),
      );
    return { sideLength, runInference };
  };
  return {
    face: createNetwork('face'),
    body: createNetwork('body'),
    handCrop: createNetwork('handCrop'),
    hand: createNetwork('hand'),
  };
}
