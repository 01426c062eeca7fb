import type { Span } from '../../src-shared/span';
import type { VideoInfo } from '../../src-shared/video-info';
import { getInputArgs, startFfmpeg, type FfmpegOptions } from './ffmpeg';
import type { FrameSize } from './filters';
import { releaseBytes } from './release-bytes';

const BYTES_PER_PIXEL = { yuv420p: 1.5, rgb24: 3 };
/** Broadcast streams have no index, so a seek can land after the key frame that it needs. */
const UNINDEXED_PREROLL_MS = 10_000;
/** These store each frame's presentation time. In others, ffmpeg derives it by counting the decoded frames. */
const TIMESTAMPED_CONTAINERS = new Set(['mov', 'matroska', 'mpegts']);
/** Frame skipping stops when more intervals than `count` plus this `fraction` of them have had no frame. */
const MAX_EMPTY_INTERVALS = { count: 1, fraction: 0.06 };
const MIN_FRAMES_PER_INTERVAL = 1.9;
/** Up to this size, starting a hardware decoder and copying its frames back saves little. */
const MAX_SOFTWARE_PIXELS = 1280 * 720;

export interface FrameRequest {
  span: Span;
  /** Selects the first frame in each interval of this length. */
  stepMs: number;
  /** ffmpeg filters whose output has the dimensions `size`. */
  filters: string[];
  size: FrameSize;
  pixelFormat: keyof typeof BYTES_PER_PIXEL;
  /**
   * Skips the frames that no other frame refers to, for as long as the rest fill the intervals of `stepMs`. Also skips
   * H.264's deblocking filter, which is a third of its decoding time and hardly changes a hand's landmarks.
   */
  allowsFastDecoding?: boolean;
  allowsHardwareDecoding?: boolean;
  signal?: AbortSignal;
}

export interface DecodedFrame {
  /** Presentation time, in whole milliseconds from the first frame. */
  time: number;
  /** Overwritten by the next frame. */
  data: Uint8Array;
}

function getDecodeArgs(
  path: string,
  info: VideoInfo,
  { span, stepMs, filters, pixelFormat, allowsFastDecoding }: FrameRequest,
): string[] {
  const prerollMs = info.container.startsWith('mpeg') ? UNINDEXED_PREROLL_MS : 0;
  const seekMs = info.firstFrameMs - info.containerStartMs + span.start - prerollMs;
  const graph = [
    'settb=AVTB',
    `setpts=round((PTS-(${Math.round(info.firstFrameMs * 1000)}))/1000)*1000`,
    `trim=start_pts=${span.start * 1000}:end_pts=${span.end * 1000}`,
    `select='not(lte(floor(pts/${stepMs * 1000}),floor(prev_selected_pts/${stepMs * 1000})))'`,
    ...filters,
    `format=${pixelFormat}`,
    'settb=AVTB',
    'showinfo=checksum=0',
  ];
  return [
    ...['-copyts', '-threads', '1', '-filter_threads', '1'],
    ...(allowsFastDecoding && info.codec === 'h264' ? ['-skip_loop_filter', 'all'] : []),
    ...(span.start > prerollMs ? ['-noaccurate_seek', '-ss', `${seekMs / 1000}`] : []),
    ...getInputArgs(path),
    ...['-map', `0:${info.streamIndex}`, '-vf', graph.join(), '-fps_mode', 'passthrough', '-enc_time_base', '1/1000'],
    ...['-threads', '1', '-avioflags', 'direct', '-f', 'rawvideo', '-'],
  ];
}

export interface RawFrame {
  /** In the time base of the `showinfo` filter. */
  ticks: number;
  /** Overwritten by the next frame. */
  data: Uint8Array;
}

/** Runs ffmpeg with arguments that pass each frame through `showinfo` and write it raw to standard output. */
export async function* readRawFrames(
  args: string[],
  frameBytes: number,
  options: Pick<FfmpegOptions, 'video' | 'signal'>,
): AsyncGenerator<RawFrame> {
  const times: number[] = [];
  let notifyTimestamp = () => {};
  const ffmpeg = startFfmpeg(args, {
    ...options,
    logLevel: 'info',
    onLogLine(line) {
      const ticks = /^\[Parsed_showinfo.* n: *\d+ pts: *(-?\d+)/.exec(line)?.[1];
      if (ticks === undefined) return;
      times.push(Number(ticks));
      notifyTimestamp();
    },
  });
  // The log and the frames arrive on separate pipes, in either order.
  const waitForTimestamp = async () => {
    if (times.length === 0)
      await Promise.race([new Promise<void>((resolve) => (notifyTimestamp = resolve)), ffmpeg.finished]);
    const time = times.shift();
    if (time === undefined) throw new Error('ffmpeg output a frame without a showinfo timestamp');
    return time;
  };

  const data = new Uint8Array(frameBytes);
  let filled = 0;
  try {
    for await (const chunk of ffmpeg.stdout as AsyncIterable<Buffer>) {
      for (let offset = 0; offset < chunk.length;) {
        const copied = chunk.copy(data, filled, offset);
        offset += copied;
        filled = (filled + copied) % data.length;
        if (filled === 0) yield { ticks: await waitForTimestamp(), data };
      }
      releaseBytes(chunk);
    }
    await ffmpeg.finished;
  } catch (error) {
    options.signal?.throwIfAborted();
    throw error;
  } finally {
    ffmpeg.stop();
  }
}

/** Returns the start of the interval of `stepMs` after the one that holds `time`, where decoding can resume. */
export const getNextIntervalStart = (time: number, stepMs: number): number => (Math.floor(time / stepMs) + 1) * stepMs;

/** Deinterlacing needs each frame's neighbours. */
const canSkipFrames = ({ interlaced, container, fps }: VideoInfo, stepMs: number): boolean =>
  !interlaced && TIMESTAMPED_CONTAINERS.has(container) && (fps * stepMs) / 1000 >= MIN_FRAMES_PER_INTERVAL;

async function* decodeFrames(
  video: string,
  info: VideoInfo,
  request: FrameRequest,
  decoderArgs: string[] = [],
): AsyncGenerator<DecodedFrame> {
  const { size, pixelFormat, signal } = request;
  const frameBytes = size.width * size.height * BYTES_PER_PIXEL[pixelFormat];
  const args = [...decoderArgs, ...getDecodeArgs(video, info, request)];
  for await (const { ticks, data } of readRawFrames(args, frameBytes, { video, signal })) {
    yield { time: Math.round(ticks / 1000), data };
  }
}

/**
 * Decodes a span of a video on one thread, holding one frame at a time. If frame skipping leaves gaps, or the hardware
 * decoder fails, the rest of the span is decoded without either.
 */
export async function* streamFrames(
  video: string,
  info: VideoInfo,
  request: FrameRequest,
): AsyncGenerator<DecodedFrame> {
  const { span, stepMs, signal } = request;
  const skipsFrames = Boolean(request.allowsFastDecoding) && canSkipFrames(info, stepMs);
  const usesHardware = request.allowsHardwareDecoding && info.width * info.height > MAX_SOFTWARE_PIXELS;
  const decoderArgs = [...(skipsFrames ? ['-skip_frame', 'noref'] : []), ...(usesHardware ? ['-hwaccel', 'auto'] : [])];
  let [start, frameCount] = [span.start, 0];
  const hasGapsBefore = (time: number): boolean => {
    const intervalCount = Math.floor((time - span.start) / stepMs);
    return intervalCount - frameCount > MAX_EMPTY_INTERVALS.count + MAX_EMPTY_INTERVALS.fraction * intervalCount;
  };
  if (decoderArgs.length > 0) {
    let hasGaps = false;
    try {
      for await (const frame of decodeFrames(video, info, request, decoderArgs)) {
        if ((hasGaps = skipsFrames && hasGapsBefore(frame.time))) break;
        yield frame;
        frameCount++;
        start = getNextIntervalStart(frame.time, stepMs);
      }
      if (!hasGaps) return;
    } catch (error) {
      if (!usesHardware || signal?.aborted) throw error;
    }
  }
  yield* decodeFrames(video, info, { ...request, span: { start, end: span.end } });
}
