import { STEP_MS, FULL_FRAME_BOX } from '../../../src-shared/track';
import type { VideoInfo } from '../../../src-shared/video-info';
import { getNextIntervalStart, streamFrames } from '../../video/frames';
import { createLandmarkNetworks, type RunNetwork } from '../detectors/networks';
import type { Point2D } from '../detectors/region';
import { pasteImage, type YuvImage } from '../detectors/yuv-crop';
import { MultiPersonTracker } from './multi-person-tracker';
import { DetectionTableBuilder } from './table-builder';
import type { ChunkControl, ChunkTask } from '../chunks/chunks';
import { createFrameCrop, scaleFrameSize, type FrameCrop } from '../detectors/crop-geometry';

/** Enough to resolve the hands in a small inset. Larger frames are downscaled to it. */
const MAX_PIXELS = 1300 * 720;
/** Hands extend outside the box that a user draws around the body. */
const BOX_MARGIN = 0.12;
/** A shorter focus saves less than restarting ffmpeg costs. */
const MIN_FOCUS_MS = 5000;

/** The region to decode, and the mapping of its pixels to frame heights. */
function getCropRegion(
  info: VideoInfo,
  box = FULL_FRAME_BOX,
): FrameCrop & { toFrameHeights(point: Point2D): number[] } {
  const scale = Math.min(1, Math.sqrt(MAX_PIXELS / (info.width * box.width * info.height * box.height)));
  const { width, height } = scaleFrameSize(info, scale);
  const bounds = {
    left: (box.x - BOX_MARGIN * box.width) * width,
    top: (box.y - BOX_MARGIN * box.height) * height,
    right: (box.x + (1 + BOX_MARGIN) * box.width) * width,
    bottom: (box.y + (1 + BOX_MARGIN) * box.height) * height,
  };
  const crop = createFrameCrop(info, { width, height }, bounds);
  return { ...crop, toFrameHeights: ({ x, y }) => [(x + crop.left) / height, (y + crop.top) / height] };
}

/** Tracks every possible signer in `chunk` and returns the detection table. */
export async function trackPeopleInChunk(
  runNetwork: RunNetwork,
  { video, info, chunk, allowsHardwareDecoding }: ChunkTask,
  { signal, onFrame }: ChunkControl = {},
): Promise<Float32Array> {
  const { size, filters, toFrameHeights } = getCropRegion(info, chunk.box);
  const tracker = new MultiPersonTracker(createLandmarkNetworks(runNetwork));
  const table = new DetectionTableBuilder(chunk.start, toFrameHeights);
  const request = {
    stepMs: STEP_MS,
    pixelFormat: 'yuv420p',
    allowsFastDecoding: true,
    allowsHardwareDecoding,
    signal,
  } as const;
  const image: YuvImage = { ...size, data: new Uint8Array() };

  /** Tracks from `start` until the tracker's focus changes. Returns the time at which to continue. */
  const trackSegment = async (start: number): Promise<number> => {
    const { focus } = tracker;
    const crop = focus && createFrameCrop(info, size, focus.bounds);
    const segment = {
      ...request,
      span: { start, end: chunk.end },
      size: crop?.size ?? size,
      filters: crop?.filters ?? filters,
    };
    for await (const { time, data } of streamFrames(video, info, segment)) {
      // Around a focus, the last whole frame stays, so the tracker's coordinates do not change.
      if (crop) pasteImage(image, { ...crop.size, data }, crop.left, crop.top);
      else image.data = data;
      await tracker.update(image, time, !chunk.box && chunk.end - time >= MIN_FOCUS_MS);
      table.addFrame(time, tracker.candidates);
      onFrame?.(time);
      if (tracker.focus !== focus) return getNextIntervalStart(time, STEP_MS);
    }
    return chunk.end;
  };
  for (let start = chunk.start; start < chunk.end;) start = await trackSegment(start);
  return table.build();
}
