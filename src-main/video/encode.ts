import type { JobControl } from '../../src-shared/progress';
import { getDefaultAudioTrack, type VideoInfo } from '../../src-shared/video-info';
import { toFileArg, getInputArgs, runFfmpeg } from './ffmpeg';
import type { FrameSize } from './filters';

/** Input arguments that shift timestamps so that the first frame is at zero, as in subtitles. */
export const getZeroBasedInputArgs = (path: string, info: VideoInfo): string[] => [
  ...['-copyts', '-itsoffset', (-info.firstFrameMs / 1000).toFixed(6)],
  ...getInputArgs(path),
];

/** Output arguments that map the audio track that players play. The video must have audio. */
export const getDefaultAudioArgs = ({ audioTracks }: VideoInfo): string[] => [
  '-map',
  `0:${getDefaultAudioTrack(audioTracks)?.streamIndex}`,
];

/** Trims or pads the audio to start at the first frame, and fills its gaps. */
export const AUDIO_SYNC_FILTER = 'aresample=async=1:first_pts=0';

/** Scales a size down to fit `maxShortSide`, with even dimensions as H.264 requires. */
export function fitEvenSize({ width, height }: FrameSize, maxShortSide = Infinity): FrameSize {
  const scale = Math.min(1, maxShortSide / Math.min(width, height));
  const scaleToEven = (length: number) => Math.max(2, 2 * Math.round((length * scale) / 2));
  return { width: scaleToEven(width), height: scaleToEven(height) };
}

/** Output arguments that apply `filters` to the video stream. Every frame keeps its time. */
export const getVideoStreamArgs = (info: VideoInfo, filters: string[]): string[] => [
  ...['-map', `0:${info.streamIndex}`, '-vf', filters.join()],
  ...['-fps_mode', 'passthrough', '-enc_time_base:v', '1/90000'],
];

export interface EncodeRequest extends JobControl {
  video: string;
  info: VideoInfo;
  output: string;
  stage: string;
  cwd?: string;
}

export async function encodeWithProgress(args: string[], request: EncodeRequest): Promise<void> {
  const { video, info, output, stage, cwd, signal, onProgress } = request;
  const reportProgress = (done: number) =>
    onProgress?.({ stage, done: Math.min(done, info.durationMs), total: info.durationMs });
  reportProgress(0);
  await runFfmpeg(['-progress', 'pipe:2', ...args, '-max_muxing_queue_size', '9999', toFileArg(output)], {
    video,
    signal,
    cwd,
    onLogLine(line) {
      const microseconds = /^out_time_us=(\d+)/.exec(line)?.[1];
      if (microseconds) reportProgress(Number(microseconds) / 1000);
    },
  });
  reportProgress(info.durationMs);
}
