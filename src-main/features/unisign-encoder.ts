import { UserError } from '../../src-shared/errors';
import { decodeFileFromTensor } from '../nn/stored-tensor';
import { PoseEstimator } from '../vision/wholebody/estimator';
import { WHOLE_BODY_POINTS } from '../vision/wholebody/keypoints';
import { estimatePoses } from '../vision/wholebody/poses';
import { poseEncoderConfigSchema } from '../encoders/unisign/encoder';
import { encodePoseClips, openPoseEncoder } from '../encoders/unisign/features';
import type { VisualEncoder, VisualEncoderFactory } from './visual-encoder';

/** The maximum clip length in Uni-Sign's training. */
const MAX_FRAMES = 256;

/** The part `unisign` holds the pose encoder's weights, and the two ONNX files of the pose estimator. */
export const createEncoder: VisualEncoderFactory = async (model, options) => {
  const { config, weights } = model.parts.unisign;
  const { data: encoderConfig } = poseEncoderConfigSchema.safeParse(config);
  const { 'detector.onnx': detector, 'pose.onnx': pose } = weights;
  if (!encoderConfig || !detector || !pose) {
    throw new UserError(`The model ${model.name} is damaged, or is from a newer version of Signcue.`);
  }
  const encoder = await openPoseEncoder(encoderConfig, weights, options);
  const estimator = await PoseEstimator.open(
    { detector: decodeFileFromTensor(detector), pose: decodeFileFromTensor(pose) },
    options,
  );
  const encodeSpans: VisualEncoder['encodeSpans'] = async (video, spans, control) => {
    const clips: Float32Array[][] = [];
    for (const span of spans) {
      const poses = await estimatePoses(estimator, video, { span, maxFrames: MAX_FRAMES }, control);
      // A span can lie between two frames, or past the last.
      clips.push(poses.length > 0 ? poses : [new Float32Array(3 * WHOLE_BODY_POINTS)]);
    }
    return encodePoseClips(encoder, clips);
  };
  return { encodeSpans, encode: async (video, span, control) => (await encodeSpans(video, [span], control))[0] };
};
