import { basename } from 'node:path';
import { UserError } from '../../src-shared/errors';
import type { ImagePlane } from '../../src-shared/blur-renderer';
import { getExtension } from '../../src-shared/subtitles';
import type { NormalizedBox } from '../../src-shared/track';
import type { VideoInfo } from '../../src-shared/video-info';
import { getContainerFormat } from './containers';
import type { EncodeRequest } from './encode';
import { toFileArg, getInputArgs, startFfmpeg, TIMESTAMP_RESET_MESSAGE } from './ffmpeg';
import { readRawFrames } from './frames';
import { getHevcArgs, getToneMapFilters, isHdr, retainsHdr } from './hdr';
import { BROADCAST_EXTENSIONS, VARIABLE_RATE_CONTAINERS } from './copy-tracks';
import { createScaleFilters, type FrameSize } from './filters';
import { encodeFrameHeader, encodeMatroskaHeader, type RawPixelFormat } from './raw-matroska';

export interface ReencodeRequest extends EncodeRequest {
  /** From `getTrackCopyArgs`. */
  trackArgs: string[];
  /** Inputs that follow the original's, for `trackArgs` to map. */
  extraInputArgs?: string[];
  /** Applied to each frame after `processFrame`, on the output's clock. */
  extraFilters?: string[];
  /** The last frame's time, which determines its duration. */
  lastFrameMs: number;
  /** Modifies a frame in place. `planeBox` is the region of the frame that the planes cover. */
  processFrame(planes: ImagePlane[], time: number, planeBox: NormalizedBox): void;
}

/** The x264 features with the best compression for their cost. 1.7 times as fast as `veryfast`, with a larger file. */
const FAST_H264_ARGS = [
  ...['-c:v', 'libx264', '-preset', 'ultrafast', '-crf', '18'],
  ...['-x264-params', 'cabac=1:deblock=0,0:subme=1:mbtree=1:rc-lookahead=8:aq-mode=1'],
];
const MPEG_TS_ARGS = ['-f', 'mpegts', '-mpegts_copyts', '1', '-muxdelay', '0'];
/** After a larger backward jump, frames would be confused with earlier ones and could get the wrong blur mask. */
const MAX_BACKWARD_JUMP_US = 100_000;

const formatSeconds = (ms: number) => (ms / 1000).toFixed(6);

/** A rate that ffmpeg printed as 29.97 is 30000/1001. */
function getExactFrameRate(fps: number): number {
  const ntscRate = Math.round(fps * 1.001) / 1.001;
  return Math.abs(ntscRate - fps) < 0.006 && !Number.isInteger(fps) ? ntscRate : fps;
}

function getDecodeArgs({ video, info }: ReencodeRequest, size: FrameSize, format: RawPixelFormat): string[] {
  const { width, height } = info.coding;
  const [right, bottom] = [size.width - width, size.height - height];
  const border = ['format=yuv444p16le', `pad=${size.width}:${size.height}`, `fillborders=0:${right}:0:${bottom}`];
  const filters = [
    ...(info.interlaced ? ['yadif=mode=send_frame'] : []),
    ...createScaleFilters(info, { width, height }, 'out_range=tv'),
    ...(right + bottom > 0 ? border : []),
    ...[`format=${format}`, 'settb=AVTB', 'showinfo=checksum=0'],
  ];
  return [
    ...['-copyts', ...getInputArgs(video), '-map', `0:${info.streamIndex}`, '-vf', filters.join()],
    ...['-fps_mode', 'passthrough', '-enc_time_base', '1/1000000', '-threads', '1', '-f', 'rawvideo', '-'],
  ];
}

/** The encoder gives the last frame the nominal duration, which is wrong at a variable frame rate. */
function getLastFrameArgs(
  { durationMs, fps, firstFrameMs }: VideoInfo,
  lastFrameMs: number,
  shiftMs: number,
): string[] {
  const lengthMs = durationMs - lastFrameMs;
  if (lengthMs < 1 || Math.abs(lengthMs - 1000 / fps) < 1.5) return [];
  const isLast = `gte(PTS*TB\\,${formatSeconds(firstFrameMs + shiftMs + lastFrameMs - 1)})`;
  return ['-bsf:v', `setts=pts=PTS:dts=DTS:duration=if(${isLast}\\,round(${formatSeconds(lengthMs)}/TB)\\,DURATION)`];
}

/** Added to every timestamp. A broadcast's clock may stand at many hours, which other containers would play as a wait. */
export const getTimestampShiftMs = (info: VideoInfo, output: string): number =>
  info.container.startsWith('mpeg') && !BROADCAST_EXTENSIONS.includes(getExtension(output))
    ? -info.containerStartMs
    : 0;

/** The size of the frames that `reencodeVideo` writes. */
export const getEvenCodingSize = ({ coding: { width, height } }: VideoInfo): FrameSize => ({
  width: width + (width % 2),
  height: height + (height % 2),
});

function getEncodeArgs(request: ReencodeRequest): string[] {
  const { video, info, output, trackArgs, lastFrameMs, extraInputArgs = [], extraFilters = [] } = request;
  const extension = getExtension(output);
  const { videoEncoderArgs, videoCodecs } = getContainerFormat(output, VARIABLE_RATE_CONTAINERS);
  const isMp4 = /^(mp4|m4v|mov)$/.test(extension);
  const isBroadcast = BROADCAST_EXTENSIONS.includes(extension);
  const { pixelAspect, timeBase, colour } = info.coding;
  const shiftMs = getTimestampShiftMs(info, output);
  const tags = Object.entries({
    colorspace: colour.space,
    color_primaries: colour.primaries,
    color_trc: colour.transfer,
  });
  const params = ['range=tv', ...tags.filter(([, name]) => name).map((tag) => tag.join('='))].join(':');
  const filters = [
    ...[`setsar=${pixelAspect}:max=65535`, `setparams=${params}`, ...extraFilters],
    ...(retainsHdr(info, output) ? [] : getToneMapFilters(info)),
  ];
  const original = ['-itsoffset', formatSeconds(shiftMs), ...getInputArgs(video)];
  return [
    ...[
      '-copyts',
      '-itsoffset',
      formatSeconds(info.firstFrameMs + shiftMs),
      '-probesize',
      '32',
      '-f',
      'matroska',
      '-i',
      'pipe:0',
    ],
    // Use separate inputs: in a shared one, ffmpeg would buffer audio up to the next subtitle.
    ...[...original, ...(info.subtitleTracks.length > 0 ? original : [])],
    ...extraInputArgs,
    ...['-map', '0:0', '-vf', filters.join()],
    ...['-fps_mode', 'passthrough'],
    ...['-enc_time_base:v', timeBase, ...getLastFrameArgs(info, lastFrameMs, shiftMs)],
    ...(videoCodecs.test('h264') ? FAST_H264_ARGS : videoEncoderArgs),
    ...(isHdr(info) && videoCodecs.test('hevc') ? getHevcArgs(output) : []),
    ...trackArgs,
    ...['-map_metadata', '-1', '-map_chapters', '-1', '-avoid_negative_ts', 'disabled', '-strict', 'experimental'],
    ...(isBroadcast ? MPEG_TS_ARGS : []),
    ...(isMp4 ? ['-movflags', '+faststart'] : []),
    ...['-max_muxing_queue_size', '9999', toFileArg(output)],
  ];
}

function splitPlanes({ buffer }: Uint8Array, { width, height }: FrameSize, format: RawPixelFormat): ImagePlane[] {
  const samples = format === 'yuv420p' ? new Uint8Array(buffer) : new Uint16Array(buffer);
  const chroma = { width: width / 2, height: height / 2, stride: 1 };
  return [
    { samples, width, height, stride: 1 },
    ...[1, 1.25].map((start) => ({ ...chroma, samples: samples.subarray(start * width * height) })),
  ];
}

/**
 * Writes a copy in which every frame has passed through `processFrame`, with its timestamp preserved. Only the pixels
 * of one video stream reach the encoder, so none of its side data is copied.
 */
export async function reencodeVideo(request: ReencodeRequest): Promise<void> {
  const { video, info, stage, processFrame, signal, onProgress } = request;
  const { width, height } = info.coding;
  const size = getEvenCodingSize(info);
  const planeBox = { x: 0, y: 0, width: size.width / width, height: size.height / height };
  const format = isHdr(info) ? 'yuv420p10le' : 'yuv420p';
  const frameBytes = size.width * size.height * (isHdr(info) ? 3 : 1.5);
  const [timeBaseNumerator, timeBaseDenominator] = info.coding.timeBase.split('/').map(Number);
  const tickUs = Math.max(1, Math.floor((1e6 * timeBaseNumerator) / timeBaseDenominator));

  const encoder = startFfmpeg(getEncodeArgs(request), { video, signal, cwd: request.cwd });
  encoder.stdout.resume();
  const writeToEncoder = async (bytes: Uint8Array) => {
    if (!(await new Promise((resolve) => encoder.stdin.write(bytes, resolve)))) return;
    await encoder.finished;
    throw new Error('ffmpeg exited before the last frame');
  };
  try {
    await writeToEncoder(encodeMatroskaHeader(size, format, getExactFrameRate(info.fps)));
    let previousUs = -tickUs;
    for await (const { ticks, data } of readRawFrames(getDecodeArgs(request, size, format), frameBytes, {
      video,
      signal,
    })) {
      const microseconds = ticks - Math.round(info.firstFrameMs * 1000);
      if (microseconds < previousUs - MAX_BACKWARD_JUMP_US)
        throw new UserError(`${basename(video)} ${TIMESTAMP_RESET_MESSAGE}`);
      const time = Math.round(microseconds / 1000);
      processFrame(splitPlanes(data, size, format), time, planeBox);
      // Containers require strictly increasing timestamps.
      previousUs = Math.max(microseconds, previousUs + tickUs);
      encoder.stdin.write(encodeFrameHeader(previousUs, frameBytes));
      await writeToEncoder(data);
      onProgress?.({ stage, done: time, total: info.durationMs });
    }
    encoder.stdin.end();
    await encoder.finished;
    onProgress?.({ stage, done: info.durationMs, total: info.durationMs });
  } finally {
    encoder.stop();
    // Windows cannot remove the temporary file while ffmpeg has it open.
    await encoder.finished.catch(() => {});
  }
}
