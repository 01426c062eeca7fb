import { basename } from 'node:path';
import { getExtension } from '../../src-shared/subtitles';
import { isDecodableTrack, type VideoInfo } from '../../src-shared/video-info';
import { getAddedTrackCodec, getTrackLanguageCode, type AddedTrack } from './add-subtitles';
import {
  getContainerFormat,
  CONTAINER_FORMATS,
  H264_ENCODER_ARGS,
  MATROSKA_SUBTITLE_CODECS,
  type ContainerFormat,
} from './containers';

const MPEG_TS: ContainerFormat = {
  videoCodecs: /^(h264|hevc)$/,
  audioCodecs: /^(aac|aac_latm|mp[23]|e?ac3|dts|opus|s302m)$/,
  videoEncoderArgs: H264_ENCODER_ARGS,
  audioEncoder: 'aac',
};
export const BROADCAST_EXTENSIONS = ['ts', 'm2t', 'm2ts', 'mts'];

/** Containers that store a timestamp for each frame. */
export const VARIABLE_RATE_CONTAINERS = {
  ...CONTAINER_FORMATS,
  ...Object.fromEntries(BROADCAST_EXTENSIONS.map((extension) => [extension, MPEG_TS])),
};

function getSubtitleCodecs(extension: string): RegExp {
  if (BROADCAST_EXTENSIONS.includes(extension)) return /^dvb_(subtitle|teletext)$/;
  return { mkv: MATROSKA_SUBTITLE_CODECS, webm: /^webvtt$/ }[extension] ?? /^mov_text$/;
}

export const describeUndecodableTracks = (video: string, { audioTracks }: VideoInfo): string[] =>
  audioTracks
    .filter((track) => !isDecodableTrack(track))
    .map(({ number }) => `Sound track ${number} of ${basename(video)} is in an unknown format, and was left out.`);

export interface TrackOptions {
  /** False leaves out every audio track. */
  audio?: boolean;
  /** The audio is then encoded, since a copy would hold the trimmed packets. */
  isAudioTrimmed?: boolean;
  /** Added tracks are the last inputs and come first, the first as the default. `burned` subtitles replace all tracks. */
  addedSubtitles?: { tracks: AddedTrack[]; mode: 'track' | 'burned' };
}

/**
 * Output arguments that copy the audio of input 1 and the subtitles of input 2, with no metadata but their languages.
 * `warnings` lists the tracks that are converted or dropped.
 */
export function getTrackCopyArgs(
  video: string,
  info: VideoInfo,
  output: string,
  { audio = true, isAudioTrimmed, addedSubtitles }: TrackOptions = {},
): { args: string[]; warnings: string[] } {
  const { audioCodecs, audioEncoder, subtitleEncoder } = getContainerFormat(output, VARIABLE_RATE_CONTAINERS);
  const extension = getExtension(output);
  const args: string[] = [];
  const warnings = audio ? describeUndecodableTracks(video, info) : [];
  let outputIndex = 1;
  const mapStream = (stream: string, codec: string, language?: string) => {
    args.push('-map', stream, `-c:${outputIndex}`, codec);
    if (language && /^[a-z]{2,3}(-\w{2,8})?$/.test(language))
      args.push(`-metadata:s:${outputIndex}`, `language=${language}`);
    outputIndex++;
  };

  (audio ? info.audioTracks : []).filter(isDecodableTrack).forEach(({ number, streamIndex, codec, language }) => {
    const name = `Sound track ${number} of ${basename(video)}`;
    const isSupported = audioCodecs.test(codec) || (extension === 'mp4' && /^(opus|flac)$/.test(codec));
    if (!isSupported) warnings.push(`${name} was converted, because .${extension} cannot hold ${codec}.`);
    mapStream(`1:${streamIndex}`, isSupported && !isAudioTrimmed ? 'copy' : audioEncoder, language);
  });
  if (addedSubtitles?.mode === 'burned') return { args, warnings };
  addedSubtitles?.tracks.forEach((track, index) => {
    args.push(`-disposition:${outputIndex}`, index === 0 ? 'default' : '0');
    const inputIndex = (info.subtitleTracks.length > 0 ? 3 : 2) + index;
    mapStream(`${inputIndex}:0`, getAddedTrackCodec(output), getTrackLanguageCode(track, output));
  });
  for (const { number, streamIndex, codec, isText, isForced, language } of info.subtitleTracks) {
    const converter = isText ? (extension === 'mkv' ? 'srt' : subtitleEncoder) : undefined;
    const encoder = getSubtitleCodecs(extension).test(codec) ? 'copy' : converter;
    if (encoder && addedSubtitles) args.push(`-disposition:${outputIndex}`, isForced ? 'forced' : '0');
    if (encoder) mapStream(`2:${streamIndex}`, encoder, language);
    else warnings.push(`Subtitle track ${number} was left out, because .${extension} cannot hold ${codec}.`);
  }
  return { args, warnings };
}
