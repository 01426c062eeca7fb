import { getDefaultAudioTrack, type VideoInfo } from '../../src-shared/video-info';
import {
  encodeWithProgress,
  fitEvenSize,
  getDefaultAudioArgs,
  getZeroBasedInputArgs,
  getVideoStreamArgs,
  AUDIO_SYNC_FILTER,
} from './encode';
import type { EncodeRequest } from './encode';
import { getScaleFilters } from './filters';
import { isHdr } from './hdr';

const PROXY_SHORT_SIDE = 720;
/** A short key frame interval makes stepping backward fast. */
const PROXY_KEY_INTERVAL = 12;

/** Checks the stream properties, because Chromium silently plays only the audio of a video that it cannot decode. */
const isVideoStreamPlayable = (info: VideoInfo): boolean =>
  /^(mov|matroska)$/.test(info.container) &&
  /^(h264|vp8|vp9|av1)$/.test(info.codec) &&
  /^yuvj?420p$/.test(info.pixelFormat) &&
  !info.interlaced &&
  !isHdr(info);

export function canPlayDirectly(info: VideoInfo): boolean {
  // Chromium can take the first subtitle of a Matroska file for its start, and then shows no frame before it.
  const isMisread = info.container === 'matroska' && (info.subtitleTracks.length > 0 || info.rotated);
  // Of several video or audio streams, Chromium may play another than the default one.
  return (
    isVideoStreamPlayable(info) &&
    !isMisread &&
    !info.hasOtherVideoStreams &&
    getDefaultAudioTrack(info.audioTracks) === info.audioTracks.at(0) &&
    /^(aac|mp3|opus|vorbis|flac)$/.test(info.audioCodec ?? 'aac')
  );
}

/** Copying takes seconds where encoding takes minutes. MP4 cannot hold VP8. */
export const canCopyVideoStream = (info: VideoInfo): boolean => isVideoStreamPlayable(info) && info.codec !== 'vp8';

/** Writes an MP4 that Chromium can play, with the same frames and timestamps. */
export function writeProxy(request: Omit<EncodeRequest, 'stage'>, copyVideoStream: boolean): Promise<void> {
  const { video, info } = request;
  const encodeArgs = [
    ...getVideoStreamArgs(info, [...getScaleFilters(info, fitEvenSize(info, PROXY_SHORT_SIDE)), 'format=yuv420p']),
    ...['-c:v', 'libx264', '-preset', 'ultrafast', '-crf', '25', '-g', `${PROXY_KEY_INTERVAL}`],
  ];
  const args = [
    ...getZeroBasedInputArgs(video, info),
    ...(copyVideoStream ? ['-map', `0:${info.streamIndex}`, '-c:v', 'copy'] : encodeArgs),
    ...(info.hasAudio
      ? [...getDefaultAudioArgs(info), '-af', AUDIO_SYNC_FILTER, '-c:a', 'aac', '-aac_coder', 'fast']
      : []),
    ...['-ac', '2', '-ar', '48000', '-map_metadata', '-1', '-map_chapters', '-1', '-write_tmcd', '0'],
  ];
  return encodeWithProgress(args, { ...request, stage: 'Making a copy to play' });
}
