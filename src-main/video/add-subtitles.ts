import { basename, dirname } from 'node:path';
import { iso6392 } from 'iso-639-2';
import { getPrimarySubtag } from '../../src-shared/languages';
import { clamp } from '../../src-shared/numbers';
import { getExtension, type SubtitleFormat } from '../../src-shared/subtitles';
import { isDecodableTrack } from '../../src-shared/video-info';
import { getContainerFormat, MATROSKA_SUBTITLE_CODECS } from './containers';
import { findTrimmedStreams, type TrimmedStreams } from './edit-lists';
import {
  encodeWithProgress,
  fitEvenSize,
  getZeroBasedInputArgs,
  getVideoStreamArgs,
  type EncodeRequest,
} from './encode';
import { getInputArgs, runFfmpeg, toFileArg } from './ffmpeg';
import { getHevcArgs, getToneMapFilters, isHdr, retainsHdr } from './hdr';
import { getGeometryFilters, JPEG_FILTERS, type FrameSize } from './filters';

const PREVIEW_SHORT_SIDE = 540;

export interface AddedTrack {
  /** A UTF-8 file with times relative to the video, and a name that needs no escaping. */
  path: string;
  /** A BCP 47 tag. */
  language?: string;
  /** For burned subtitles, as in `BurnInLayout`. */
  videoScale?: number;
}

export interface AddSubtitlesRequest extends Omit<EncodeRequest, 'stage'> {
  /** Only the first is burned in. */
  tracks: AddedTrack[];
  /** False leaves out every audio track. */
  audio?: boolean;
}

/** Returns the subtitle format to pass to ffmpeg. */
export function chooseFormatForVideo(output: string, burn: boolean, sourceFormat?: SubtitleFormat): SubtitleFormat {
  const { subtitleEncoder } = getContainerFormat(output);
  const styledFormat = sourceFormat === 'ass' || sourceFormat === 'ssa' ? sourceFormat : undefined;
  if (burn) return styledFormat ?? 'ass';
  // ffmpeg drops any word in angle brackets when it converts SRT.
  return subtitleEncoder ? 'vtt' : (styledFormat ?? 'srt');
}

function getReencodeArgs({ info, output }: AddSubtitlesRequest, burnInFilters: string[] = []): string[] {
  const { videoCodecs, videoEncoderArgs } = getContainerFormat(output);
  const filters = [
    ...getGeometryFilters(info, fitEvenSize(info)),
    `format=${isHdr(info) ? 'yuv420p10le' : 'yuv420p'}`,
    ...burnInFilters,
    ...(retainsHdr(info, output) ? [] : getToneMapFilters(info)),
  ];
  return [
    ...getVideoStreamArgs(info, filters),
    ...(isHdr(info) && videoCodecs.test('hevc') ? getHevcArgs(output) : videoEncoderArgs),
  ];
}

function getAudioArgs({ info, output, audio = true }: AddSubtitlesRequest, trimmed: TrimmedStreams): string[] {
  const { audioCodecs, audioEncoder } = getContainerFormat(output);
  return (audio ? info.audioTracks.filter(isDecodableTrack) : []).flatMap(({ streamIndex, codec }, index) => [
    ...['-map', `0:${streamIndex}`],
    ...[`-c:a:${index}`, audioCodecs.test(codec) && !trimmed.audio ? 'copy' : audioEncoder],
  ]);
}

/** ffmpeg must run in the file's directory: a plain name avoids the three levels of escaping in a filter's argument. */
export function getBurnInFilters(
  subtitles: string,
  displaySize: FrameSize,
  { width, height }: FrameSize,
  videoScale = 1,
): string[] {
  const scaled = fitEvenSize({ width: width * videoScale, height: height * videoScale });
  return [
    ...(videoScale < 1
      ? [
          `scale=${scaled.width}:${scaled.height}`,
          `pad=${width}:${height}:(ow-iw)/2:0`,
          `setdar=${displaySize.width}/${displaySize.height}:max=65535`,
        ]
      : []),
    `ass=${basename(subtitles)}:original_size=${displaySize.width}x${displaySize.height}`,
  ];
}

/** A JPEG of the frame at `timeMs`, as `burnInSubtitles` would draw it, at most PREVIEW_SHORT_SIDE pixels high or wide. */
export async function renderBurnedFrame(
  { video, info, signal }: Pick<EncodeRequest, 'video' | 'info' | 'signal'>,
  { path: subtitles, videoScale }: AddedTrack,
  timeMs: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const size = fitEvenSize(info, PREVIEW_SHORT_SIDE);
  const seekMs = clamp(timeMs, 0, info.durationMs - 2000 / info.fps) + info.firstFrameMs - info.containerStartMs;
  const filters = [
    ...getGeometryFilters(info, size),
    `setpts=${timeMs / 1000}/TB`,
    ...getBurnInFilters(subtitles, info, size, videoScale),
    ...getToneMapFilters(info),
    ...JPEG_FILTERS,
  ];
  const args = [
    ...['-ss', (seekMs / 1000).toFixed(3), ...getInputArgs(video), '-map', `0:${info.streamIndex}`],
    ...['-vf', filters.join(), '-frames:v', '1', '-fps_mode', 'passthrough', '-q:v', '3', '-f', 'mjpeg', 'pipe:1'],
  ];
  return new Uint8Array((await runFfmpeg(args, { video, signal, cwd: dirname(subtitles) })).output);
}

export const getSubtitleInputArgs = ({ path }: AddedTrack): string[] => [
  ...['-f', getExtension(path).replace('vtt', 'webvtt').replace('ssa', 'ass')],
  ...['-i', toFileArg(path)],
];

/** Containers take ISO 639-2: MP4 its terminology codes, and the others its bibliographic ones. */
export function getTrackLanguageCode({ language }: AddedTrack, output: string): string | undefined {
  const subtag = language && getPrimarySubtag(language);
  const codes = subtag ? iso6392.find(({ iso6391 }) => iso6391 === subtag) : undefined;
  return (/^(mp4|m4v)$/.test(getExtension(output)) ? codes?.iso6392T : undefined) ?? codes?.iso6392B ?? subtag;
}

/** The codec for a file in the format that `chooseFormatForVideo` chose. */
export const getAddedTrackCodec = (output: string): string =>
  getContainerFormat(output).subtitleEncoder === 'mov_text' ? 'mov_text' : 'copy';

export async function burnInSubtitles(request: AddSubtitlesRequest): Promise<void> {
  const { video, info, tracks } = request;
  const subtitles = tracks[0].path;
  const args = [
    ...getZeroBasedInputArgs(video, info),
    ...getReencodeArgs(request, getBurnInFilters(subtitles, info, fitEvenSize(info), tracks[0].videoScale)),
    ...getAudioArgs(request, await findTrimmedStreams(video, info, request.signal)),
  ];
  return encodeWithProgress(args, { ...request, cwd: dirname(subtitles), stage: 'Drawing the subtitles' });
}

/** The new tracks come first, and the first is the default. Existing tracks follow if the container supports them. */
export async function addSubtitleTrack(request: AddSubtitlesRequest): Promise<{ droppedTrackCount: number }> {
  const { video, info, output, tracks } = request;
  const { videoCodecs, subtitleEncoder } = getContainerFormat(output);
  const isMatroska = getExtension(output) === 'mkv';
  const canCopy = (codec: string) => isMatroska && MATROSKA_SUBTITLE_CODECS.test(codec);
  const retainedTracks = info.subtitleTracks.filter(({ isText, codec }) => isText || canCopy(codec));
  const trimmed = await findTrimmedStreams(video, info, request.signal);
  // ffmpeg before 6.1 writes no rotation to Matroska, and these containers have no B-frame timestamps to copy.
  const copyVideoStream =
    videoCodecs.test(info.codec) &&
    !trimmed.video &&
    !/^(avi|mpeg|asf)$/.test(info.container) &&
    !(info.rotated && !/^(mp4|m4v|mov)$/.test(getExtension(output)));
  const args = [
    ...getZeroBasedInputArgs(video, info),
    ...tracks.flatMap(getSubtitleInputArgs),
    ...(copyVideoStream ? ['-map', `0:${info.streamIndex}`, '-c:v', 'copy'] : getReencodeArgs(request)),
    ...getAudioArgs(request, trimmed),
    ...tracks.flatMap((track, index) => [
      ...['-map', `${index + 1}:0`, `-c:s:${index}`, getAddedTrackCodec(output)],
      ...[`-disposition:s:${index}`, index === 0 ? 'default' : '0'],
      ...(track.language ? [`-metadata:s:s:${index}`, `language=${getTrackLanguageCode(track, output)}`] : []),
    ]),
    ...retainedTracks.flatMap(({ streamIndex, codec, isForced }, index) => [
      ...[
        '-map',
        `0:${streamIndex}`,
        `-c:s:${index + tracks.length}`,
        canCopy(codec) ? 'copy' : (subtitleEncoder ?? 'srt'),
      ],
      ...[`-disposition:s:${index + tracks.length}`, isForced ? 'forced' : '0'],
    ]),
    ...(isMatroska ? ['-map', '0:t?', '-c:t', 'copy'] : []),
  ];
  await encodeWithProgress(args, { ...request, stage: 'Adding the subtitles' });
  return { droppedTrackCount: info.subtitleTracks.length - retainedTracks.length };
}
