import { clamp } from '../../src-shared/numbers';
import { FULL_FRAME_BOX, type NormalizedBox } from '../../src-shared/track';
import type { VideoInfo } from '../../src-shared/video-info';
import { fitEvenSize } from './encode';
import { getInputArgs, runFfmpeg } from './ffmpeg';
import { getScaleFilters, JPEG_FILTERS, type FrameSize } from './filters';

/** Decoding through a gap of this length is cheaper than a new seek. */
const MAX_GAP_MS = 3000;
const MAX_THUMBNAILS_PER_RUN = 24;
const JPEG_END = Buffer.from([0xff, 0xd9]);

export interface ThumbnailRequest {
  time: number;
  /** Defaults to the full frame. */
  box?: NormalizedBox;
}

/** Filters that center-crop `box` to `size`, in the first frame at or after `time`. */
function getThumbnailFilters(
  { time, box = FULL_FRAME_BOX }: ThumbnailRequest,
  info: VideoInfo,
  size: FrameSize,
): string {
  const aspectMismatch = (box.width * info.width * size.height) / (box.height * info.height * size.width);
  const [width, height] = [box.width / Math.max(aspectMismatch, 1), box.height * Math.min(aspectMismatch, 1)];
  const [x, y] = [box.x + (box.width - width) / 2, box.y + (box.height - height) / 2];
  const crop = `crop=iw*${clamp(width, 0.05, 1)}:ih*${clamp(height, 0.05, 1)}:iw*${x}:ih*${y}`;
  const start = ((time + info.firstFrameMs) / 1000).toFixed(3);
  return [
    ...[`trim=start=${start}`, 'trim=end_frame=1', ...getScaleFilters(info, fitEvenSize(info)), crop],
    ...[`scale=${size.width}:${size.height}`, 'setsar=1', ...JPEG_FILTERS],
  ].join();
}

function splitJpegs(stream: Buffer): Uint8Array<ArrayBuffer>[] {
  const jpegs = [];
  for (let from = 0, end; (end = stream.indexOf(JPEG_END, from)) >= 0; from = end + JPEG_END.length) {
    jpegs.push(new Uint8Array(stream.subarray(from, end + JPEG_END.length)));
  }
  return jpegs;
}

async function readRun(path: string, info: VideoInfo, run: ThumbnailRequest[], size: FrameSize, signal?: AbortSignal) {
  const formatLabels = (name: string) => run.map((_, index) => `[${name}${index}]`).join('');
  const graph = [
    `[0:${info.streamIndex}]split=${run.length}${formatLabels('in')}`,
    ...run.map((request, index) => `[in${index}]${getThumbnailFilters(request, info, size)}[out${index}]`),
    `${formatLabels('out')}concat=n=${run.length},settb=1,setpts=N`,
  ];
  const seek = (run[0].time + info.firstFrameMs - info.containerStartMs) / 1000;
  const args = [
    ...['-copyts', '-threads', '1', '-skip_loop_filter', 'all', '-noaccurate_seek', '-ss', seek.toFixed(3)],
    // A rebuilt graph would serve the earlier requests again. The filter that rotates needs one for a new frame size.
    ...(info.rotated ? [] : ['-reinit_filter', '0']),
    ...[...getInputArgs(path), '-filter_complex_threads', '1', '-filter_complex', graph.join(';')],
    ...[
      '-frames:v',
      `${run.length}`,
      '-fps_mode',
      'passthrough',
      '-c:v',
      'mjpeg',
      '-q:v',
      '6',
      '-f',
      'mjpeg',
      'pipe:1',
    ],
  ];
  return splitJpegs((await runFfmpeg(args, { video: path, signal })).output);
}

/** Returns one JPEG per request, in order. A JPEG is empty if the video has no frame at that time. */
export async function readThumbnails(
  path: string,
  info: VideoInfo,
  requests: ThumbnailRequest[],
  size: FrameSize,
  signal?: AbortSignal,
): Promise<Uint8Array<ArrayBuffer>[]> {
  const lastTime = Math.max(0, info.durationMs - 2000 / info.fps);
  const clampedRequests = requests.map(({ time, box }, index) => ({ time: clamp(time, 0, lastTime), box, index }));
  const runs: (typeof clampedRequests)[] = [];
  for (const request of clampedRequests.toSorted((a, b) => a.time - b.time)) {
    const run = runs.at(-1);
    if (run && run.length < MAX_THUMBNAILS_PER_RUN && request.time - run[run.length - 1].time <= MAX_GAP_MS)
      run.push(request);
    else runs.push([request]);
  }
  const jpegs = requests.map(() => new Uint8Array());
  for (const run of runs) {
    (await readRun(path, info, run, size, signal)).forEach((jpeg, position) => (jpegs[run[position].index] = jpeg));
  }
  return jpegs;
}
