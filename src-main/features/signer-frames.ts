import type { DeviceOption } from '../../src-shared/device';
import type { FaceTracks } from '../../src-shared/faces';
import type { JobControl } from '../../src-shared/progress';
import type { Span } from '../../src-shared/span';
import type { NormalizedBox } from '../../src-shared/track';
import type { VideoInfo } from '../../src-shared/video-info';
import { computeSignerRoi } from '../vision/signer/signer-roi';
import { hashText } from '../store/fingerprint';
import type { SignerVideo } from './visual-encoder';
import { streamBlurredFrames, type BlurPolicy } from './blurred-frames';
import { findSignerFaceTracks } from '../vision/faces/signer-faces';
import { FACE_TRACKER_VERSION } from '../vision/faces/merge-chunks';
import { trackFaces } from '../vision/track-faces';

/** Approximates the crop of the paper's demo: five face heights, starting one face height above the face. */
const FRAMING = { side: 2.5, aboveNose: 0.7 };

export interface ClipVideo extends SignerVideo {
  info: VideoInfo;
}

export interface ClipFormat {
  /** The frames' width and height, in pixels. */
  side: number;
  frameMs: number;
  /** Default: SignHiera's square around the signer. */
  getCropBox?(video: ClipVideo, span: Span): NormalizedBox;
}

/** A network's input for one time span. */
export interface CroppedClip {
  /** Identifies these pixels, together with the video's fingerprint. */
  key: string;
  frameCount: number;
  /** Yields RGB frames in a reused buffer. */
  streamClipFrames(control?: JobControl): AsyncGenerator<Uint8Array>;
}

/** The square around the signer, or the full frame if there is no signer. */
function getSignerCrop({ track, info }: ClipVideo, span: Span): NormalizedBox {
  const maxDimension = Math.max(info.width, info.height);
  const fullFrame = { centerX: info.width / 2, top: (info.height - maxDimension) / 2, side: maxDimension };
  const { centerX, top, side } = computeSignerRoi(track, span, info, FRAMING) ?? fullFrame;
  return {
    x: (centerX - side / 2) / info.width,
    y: top / info.height,
    width: side / info.width,
    height: side / info.height,
  };
}

/** The only source of pixels for SignHiera and I3D: cropped to the signer, with faces and blur boxes already blurred. */
export function createClipReader(
  video: ClipVideo,
  { side, frameMs, getCropBox = getSignerCrop }: ClipFormat,
  { policy, device }: { policy: BlurPolicy; device?: DeviceOption },
): (span: Span) => CroppedClip {
  const { path, info, track } = video;
  let faces: FaceTracks | undefined;
  const loadFaceTracks = async (control: JobControl) => {
    const tracks = await trackFaces(path, { info, device }, control);
    return { ...tracks, unblurredTrackIds: policy.keepsSignerFace ? findSignerFaceTracks(tracks, track) : [] };
  };

  return ({ start, end }) => {
    const firstFrame = Math.round(start / frameMs);
    const frameCount = Math.max(1, Math.round(end / frameMs) - firstFrame);
    const span = { start: firstFrame * frameMs, end: (firstFrame + frameCount) * frameMs };
    const request = { span, stepMs: frameMs, size: { width: side, height: side }, box: getCropBox(video, span) };
    const identity = JSON.stringify([request, FACE_TRACKER_VERSION, policy.keepsSignerFace, policy.boxes]);

    async function* streamClipFrames(control: JobControl = {}) {
      faces ??= await loadFaceTracks(control);
      // Repeat the last frame where the video has a lower frame rate than requested, or has ended.
      const currentFrame = new Uint8Array(3 * side ** 2);
      let [yieldedCount, decodedCount] = [0, 0];
      const frames = streamBlurredFrames(path, info, { faces, policy }, { ...request, signal: control.signal });
      for await (const { time, data } of frames) {
        if (decodedCount++ === 0) currentFrame.set(data);
        for (; yieldedCount < Math.floor(time / frameMs) - firstFrame; yieldedCount++) yield currentFrame;
        currentFrame.set(data);
      }
      for (; yieldedCount < frameCount; yieldedCount++) yield currentFrame;
    }
    return { key: hashText(identity), frameCount, streamClipFrames };
  };
}
