// The only code that applies consent and blur boxes: to copies, to exports, and to the frames that encoders read.
import { computeBlurMask, type BlurBox, type FaceTracks } from '../../src-shared/faces';
import { getRgbPlanes, blurRegions, type ImagePlane } from '../../src-shared/blur-renderer';
import { FULL_FRAME_BOX, type NormalizedBox } from '../../src-shared/track';
import type { VideoInfo } from '../../src-shared/video-info';
import type { BlurStore } from '../store/blur-store';
import { hasConsentForKey } from '../store/consent';
import { streamFrames, type DecodedFrame, type FrameRequest } from '../video/frames';
import { getScaleFilters } from '../video/filters';

/** Whether the signer's face is blurred with all the others. */
export type SignerBlurMode = 'blur' | 'keep' | 'keep-if-consented';

/** What the user decided about one video. */
export interface BlurPolicy {
  keepsSignerFace: boolean;
  boxes: BlurBox[];
}

/** `projectBoxes` is the copy in a project that the caller has open. */
export async function readBlurPolicy(
  store: BlurStore,
  mode: SignerBlurMode,
  projectBoxes?: BlurBox[],
): Promise<BlurPolicy> {
  const keepsSignerFace = mode === 'keep-if-consented' ? hasConsentForKey(await store.getVideoKey()) : mode === 'keep';
  return { keepsSignerFace, boxes: await store.readBoxes(projectBoxes) };
}

export interface VideoBlurInputs {
  faces: FaceTracks;
  policy: BlurPolicy;
}

/** Blurs `planes` in place. Returns false if the frame at `time` was never searched, and so was blurred whole. */
export function blurFrame(
  planes: ImagePlane[],
  { faces, policy }: VideoBlurInputs,
  time: number,
  cropBox: NormalizedBox,
): boolean {
  const mask = computeBlurMask(
    policy.keepsSignerFace ? faces : { ...faces, unblurredTrackIds: [] },
    time,
    policy.boxes,
  );
  blurRegions(planes, mask, cropBox);
  return mask.boxes[0] !== FULL_FRAME_BOX;
}

export interface BlurredFrameRequest extends Pick<FrameRequest, 'span' | 'stepMs' | 'size' | 'signal'> {
  /** The region of the frame that is scaled to `size`. Pixels outside the frame are black. */
  box?: NormalizedBox;
}

/** RGB frames in which every blur box, and every face but the signer's if it is kept, is already blurred. */
export async function* streamBlurredFrames(
  video: string,
  info: VideoInfo,
  blurInputs: VideoBlurInputs,
  { box = FULL_FRAME_BOX, ...request }: BlurredFrameRequest,
): AsyncGenerator<DecodedFrame> {
  const { width, height } = request.size;
  const fullSize = { width: Math.round(width / box.width), height: Math.round(height / box.height) };
  const [left, top] = [Math.round(box.x * fullSize.width), Math.round(box.y * fullSize.height)];
  const [padLeft, padTop] = [Math.max(0, -left), Math.max(0, -top)];
  const padded = [padLeft + Math.max(fullSize.width, left + width), padTop + Math.max(fullSize.height, top + height)];
  const filters = [
    ...getScaleFilters(info, fullSize),
    'format=rgb24',
    `pad=${padded.join(':')}:${padLeft}:${padTop}`,
    `crop=${width}:${height}:${left + padLeft}:${top + padTop}`,
  ];
  const cropBox = {
    x: left / fullSize.width,
    y: top / fullSize.height,
    width: width / fullSize.width,
    height: height / fullSize.height,
  };
  for await (const frame of streamFrames(video, info, { ...request, filters, pixelFormat: 'rgb24' })) {
    blurFrame(getRgbPlanes(frame.data, width, height), blurInputs, frame.time, cropBox);
    yield frame;
  }
}
