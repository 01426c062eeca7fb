import { basename } from 'node:path';
import { UserError } from '../../src-shared/errors';
import { AmbiguousInputError, type SelectOption } from '../../src-shared/subtitles';
import type { SubtitleTrack, VideoInfo } from '../../src-shared/video-info';
import { getInputArgs, runFfmpeg } from './ffmpeg';

const NATIVE_FORMATS: Record<string, string | undefined> = { subrip: 'srt', ass: 'ass', ssa: 'ass', webvtt: 'webvtt' };

const CAPTION_CHANNELS = ['CC1', 'CC2', 'CC3', 'CC4'];

/** The channels of the closed captions inside the video stream, whose `streamIndex` is that stream's. */
export function listCaptionChannels({ subtitleTracks, hasClosedCaptions, streamIndex }: VideoInfo): SubtitleTrack[] {
  if (!hasClosedCaptions) return [];
  const details = { streamIndex, codec: 'eia_608', isText: true, isDefault: false, isForced: false };
  return CAPTION_CHANNELS.map((title, index) => ({ ...details, number: subtitleTracks.length + 1 + index, title }));
}

/** The subtitle streams, then one track for the closed captions: only reading them shows which channels have text. */
export const listReadableTracks = (info: VideoInfo): SubtitleTrack[] => [
  ...info.subtitleTracks,
  ...listCaptionChannels(info)
    .slice(0, 1)
    .map((track) => ({ ...track, title: 'closed captions' })),
];

export const listTrackOptions = (info: VideoInfo, tracks = listReadableTracks(info)): SelectOption[] =>
  tracks
    .filter(({ isText }) => isText)
    .map(({ number, language, title, isForced }) => ({
      value: `${number}`,
      label: [`Track ${number}`, language, title, isForced && 'forced'].filter(Boolean).join(', '),
    }));

/** `requested` is a track number, a language or a caption channel. Defaults to the only text track, or the one marked as default. */
export function selectSubtitleTrack(video: string, info: VideoInfo, requested?: string | number): SubtitleTrack {
  const name = basename(video);
  const isRequested = ({ number, language, title, streamIndex }: SubtitleTrack) =>
    [`${number}`, streamIndex === info.streamIndex ? title?.toLowerCase() : language].includes(
      `${requested}`.toLowerCase(),
    );
  const tracks =
    requested === undefined
      ? listReadableTracks(info)
      : [...info.subtitleTracks, ...listCaptionChannels(info)].filter(isRequested);
  const textTracks = tracks.filter(({ isText }) => isText);
  if (tracks.length > 0 && textTracks.length === 0) {
    throw new UserError(`The subtitles in ${name} are not a text track (${tracks[0].codec}). Give a subtitle file.`);
  }
  const unforcedTracks = textTracks.filter(({ isForced }) => !isForced);
  const separateTracks = unforcedTracks.filter(({ streamIndex }) => streamIndex !== info.streamIndex);
  const unique = [textTracks, unforcedTracks, separateTracks, unforcedTracks.filter(({ isDefault }) => isDefault)].find(
    (list) => list.length === 1,
  );
  if (unique) return unique[0];
  const problem = textTracks.length === 0 ? `has no track "${requested}". It has` : 'has several subtitle tracks';
  throw new AmbiguousInputError(`${name} ${problem}:`, 'track', listTrackOptions(info));
}

/** Returns `track` as UTF-8 file content, with container timestamps. */
export async function extractSubtitleTrack(video: string, track: SubtitleTrack, signal?: AbortSignal): Promise<Buffer> {
  const format = NATIVE_FORMATS[track.codec];
  const codec = format ? 'copy' : 'srt';
  const args = [
    '-copyts',
    ...getInputArgs(video),
    '-map',
    `0:${track.streamIndex}`,
    '-c:s',
    codec,
    '-f',
    format ?? 'srt',
  ];
  return (await runFfmpeg([...args, 'pipe:1'], { video, signal })).output;
}
