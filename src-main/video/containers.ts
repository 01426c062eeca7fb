import { basename } from 'node:path';
import { UserError } from '../../src-shared/errors';
import { getExtension } from '../../src-shared/subtitles';

export interface ContainerFormat {
  videoCodecs: RegExp;
  audioCodecs: RegExp;
  videoEncoderArgs: string[];
  audioEncoder: string;
  /** If undefined, the subtitle stream is copied. */
  subtitleEncoder?: string;
}

export const H264_ENCODER_ARGS = ['-c:v', 'libx264', '-preset', 'veryfast', '-crf', '18'];
const MP4: ContainerFormat = {
  videoCodecs: /^(h264|hevc|av1|vp9|mpeg[12]video|mpeg4)$/,
  audioCodecs: /^(aac|mp3|e?ac3|alac)$/,
  videoEncoderArgs: H264_ENCODER_ARGS,
  audioEncoder: 'aac',
  subtitleEncoder: 'mov_text',
};
export const CONTAINER_FORMATS: Record<string, ContainerFormat> = {
  mp4: MP4,
  m4v: { ...MP4, videoCodecs: /^(h264|mpeg4)$/, audioCodecs: /^(aac|ac3|alac)$/ },
  mov: {
    ...MP4,
    videoCodecs: /^(h264|hevc|mpeg[124].*|prores|dnxhd|dvvideo|mjpeg)$/,
    audioCodecs: /^(aac|mp3|ac3|alac|pcm_[sf].*)$/,
  },
  mkv: {
    videoCodecs: /./,
    audioCodecs: /^(?!pcm_(bluray|dvd))/,
    videoEncoderArgs: H264_ENCODER_ARGS,
    audioEncoder: 'aac',
  },
  webm: {
    videoCodecs: /^(vp[89]|av1)$/,
    audioCodecs: /^(opus|vorbis)$/,
    videoEncoderArgs: ['-c:v', 'libvpx-vp9', '-crf', '28', '-b:v', '0', '-cpu-used', '5', '-row-mt', '1'],
    audioEncoder: 'libopus',
    subtitleEncoder: 'webvtt',
  },
};

/** The subtitle codecs that Matroska accepts without conversion. */
export const MATROSKA_SUBTITLE_CODECS = /^(subrip|ass|webvtt|dvd_subtitle|dvb_subtitle|hdmv_pgs_subtitle)$/;

export function getContainerFormat(output: string, formats = CONTAINER_FORMATS): ContainerFormat {
  if (Object.hasOwn(formats, getExtension(output))) return formats[getExtension(output)];
  throw new UserError(
    `Cannot write ${basename(output)}: a video's name must end in .${Object.keys(formats).join(', .')}.`,
  );
}
