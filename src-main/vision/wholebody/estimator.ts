import { UserError } from '../../../src-shared/errors';
import type { InferenceOptions } from '../../nn/inference';
import { OnnxSession } from '../../nn/session';
import type { PixelBounds } from '../detectors/crop-geometry';
import { createBlankImages, ImageNetwork } from './image-network';
import { DETECTOR_INPUT_FORMAT, choosePerson, findDetectionsTensor, getDetectorGrid } from './person-detector';
import { findSimccTensors, POSE_INPUT_FORMAT, getPoseGrid, decodeKeypoints } from './keypoints';
import type { ImageInputFormat, RgbImage } from './resample';

/** The two ONNX files. */
export type PoseNetworks = Record<'detector' | 'pose', Uint8Array>;

/** Identifies an ONNX file by its input and output shapes, since both networks are published under one file name. */
export async function identifyPoseNetwork(onnx: Uint8Array): Promise<keyof PoseNetworks | undefined> {
  const session = await OnnxSession.open(onnx).catch(() => undefined);
  if (!session) return undefined;
  const tryInference = (format: ImageInputFormat) =>
    session.run({ [session.inputNames[0]]: createBlankImages(format) }).then(Object.values, () => []);
  try {
    if (findSimccTensors(await tryInference(POSE_INPUT_FORMAT))) return 'pose';
    return findDetectionsTensor(await tryInference(DETECTOR_INPUT_FORMAT)) && 'detector';
  } finally {
    await session.release();
  }
}

/** OpenMMLab's person detector and whole-body pose network. */
export class PoseEstimator {
  private constructor(
    private readonly detector: ImageNetwork,
    private readonly pose: ImageNetwork,
  ) {}

  static async open(networks: PoseNetworks, options: InferenceOptions = {}): Promise<PoseEstimator> {
    return new PoseEstimator(
      await ImageNetwork.open(networks.detector, DETECTOR_INPUT_FORMAT, options),
      await ImageNetwork.open(networks.pose, POSE_INPUT_FORMAT, options),
    );
  }

  get batchSize(): number {
    return Math.max(this.detector.batchSize, this.pose.batchSize);
  }

  /** Returns [point, (x, y, score)] in frame pixels for each of `frames`, which have one size. */
  async estimate(frames: RgbImage[], signer?: PixelBounds): Promise<Float32Array[]> {
    const detections = await this.detector.runInference(frames, frames.map(getDetectorGrid));
    const people = detections.map((outputs, index) =>
      choosePerson(findDetectionsTensor(outputs) ?? throwIncompatibleNetworks(), frames[index], signer),
    );
    const poses = await this.pose.runInference(frames, people.map(getPoseGrid));
    return poses.map((outputs, index) =>
      decodeKeypoints(findSimccTensors(outputs) ?? throwIncompatibleNetworks(), people[index]),
    );
  }
}

function throwIncompatibleNetworks(): never {
  throw new UserError("The model's pose networks are not YOLOX-tiny and RTMW. Add the model again.");
}
