import type { JobControl } from '../../../src-shared/progress';
import { getMedianShoulderPose } from '../../../src-shared/signer-regions';
import { getSpanDuration, type Span } from '../../../src-shared/span';
import type { LandmarkTrack } from '../../../src-shared/track';
import type { VideoInfo } from '../../../src-shared/video-info';
import { streamFrames } from '../../video/frames';
import { getScaleFilters, type FrameSize } from '../../video/filters';
import { createFrameCrop, scaleFrameSize, type PixelBounds } from '../detectors/crop-geometry';
import type { PoseEstimator } from './estimator';
import type { RgbImage } from './resample';

/** In shoulder widths from the shoulder midpoint, with the aspect ratio of the How2Sign crops. */
const CROP = { left: -1.8, top: -1.7, right: 1.8, bottom: 2.8 };
const ASPECT = 0.8;
const BODY = { left: -0.9, top: -1.1, right: 0.9, bottom: 2 };
/** A higher resolution does not help the networks. */
const MAX_HEIGHT = 640;
/** Faster video is subsampled to the frame rates of the training data. */
const MAX_FPS = 31;

export interface PoseVideo {
  path: string;
  info: VideoInfo;
  track: LandmarkTrack;
}

/** The region around the signer, or the full frame if there is no signer. */
function getCropRegion(
  { info, track }: PoseVideo,
  span: Span,
): { size: FrameSize; filters: string[]; signer?: PixelBounds } {
  const stance = getMedianShoulderPose(track, span);
  const scale = Math.min(1, MAX_HEIGHT / (info.height * Math.min(1, (stance?.size ?? 1) * (CROP.bottom - CROP.top))));
  const scaledSize = scaleFrameSize(info, scale);
  if (!stance) return { size: scaledSize, filters: getScaleFilters(info, scaledSize) };

  const [x, y, shoulderWidth] = [stance.x, stance.y, stance.size].map((value) => value * scaledSize.height);
  const toPixels = (bounds: PixelBounds, origin = { left: 0, top: 0 }): PixelBounds => ({
    left: x + bounds.left * shoulderWidth - origin.left,
    top: y + bounds.top * shoulderWidth - origin.top,
    right: x + bounds.right * shoulderWidth - origin.left,
    bottom: y + bounds.bottom * shoulderWidth - origin.top,
  });
  const crop = createFrameCrop(info, scaledSize, toPixels(CROP));
  const body = toPixels(BODY, crop);
  return { ...crop, signer: { ...body, bottom: Math.min(body.bottom, crop.size.height) } };
}

/**
 * Returns the signer's [point, (x, y, score)] for each frame of `span`, subsampled uniformly to at most `maxFrames`. x
 * and y are normalized to the full crop, even where the frame edge clips it.
 */
export async function estimatePoses(
  estimator: Pick<PoseEstimator, 'estimate' | 'batchSize'>,
  video: PoseVideo,
  { span, maxFrames }: { span: Span; maxFrames: number },
  { signal, onProgress }: JobControl = {},
): Promise<Float32Array[]> {
  const { size, filters, signer } = getCropRegion(video, span);
  const total = getSpanDuration(span);
  const stride = Math.ceil(video.info.fps / MAX_FPS) || 1;
  const request = { span, stepMs: 1, filters, size, pixelFormat: 'rgb24' as const, signal };
  const poses: Float32Array[] = [];
  const units = [ASPECT * size.height, size.height, 1];
  const pending: RgbImage[] = [];
  const estimatePending = async (): Promise<void> => {
    for (const pose of await estimator.estimate(pending.splice(0), signer))
      poses.push(pose.map((value, index) => value / units[index % 3]));
  };
  let [frame, lastSlot] = [0, -1];
  for await (const { time, data } of streamFrames(video.path, video.info, request)) {
    signal?.throwIfAborted();
    const slot = Math.floor(((time - span.start) * maxFrames) / total);
    if (frame++ % stride !== 0 || slot === lastSlot) continue;
    lastSlot = slot;
    // The stream reuses its buffer.
    if (pending.push({ ...size, data: new Uint8Array(data) }) === estimator.batchSize) await estimatePending();
    onProgress?.({ stage: 'Reading the signer’s pose', done: time - span.start, total });
  }
  if (pending.length > 0) await estimatePending();
  return poses;
}
