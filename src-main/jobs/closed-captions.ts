import { basename } from 'node:path';
import { UserError } from '../../src-shared/errors';
import type { SelectOption } from '../../src-shared/subtitles';
import type { SubtitleTrack, VideoInfo } from '../../src-shared/video-info';
import { decodeCaptions } from '../subtitles/cea608-decode';
import { writeSrt } from '../subtitles/srt';
import { readCaptionCodes } from '../video/closed-captions';
import { listCaptionChannels, listTrackOptions } from '../video/subtitle-tracks';

/**
 * Extracts the CEA-608 channel `selected` as SRT, with container timestamps. An empty CC1 stands for the first channel
 * that has text. `tracks` lists the subtitle streams and those channels.
 */
export async function extractClosedCaptions(
  video: string,
  info: VideoInfo,
  selected: SubtitleTrack,
  signal?: AbortSignal,
): Promise<{ track: SubtitleTrack; tracks: SelectOption[]; extracted: Buffer }> {
  const codes = await readCaptionCodes(video, info, signal);
  const allChannels = listCaptionChannels(info);
  const channels = allChannels
    .map((track, index) => {
      const fieldCodes = codes.filter(({ field }) => field === (index < 2 ? 1 : 2));
      return { track, captions: decodeCaptions(fieldCodes, index % 2 === 0 ? 1 : 2) };
    })
    .filter(({ captions }) => captions.length > 0);
  if (channels.length === 0) throw new UserError(`${basename(video)} has no text in its CEA-608 closed captions.`);
  const tracks = channels.map(({ track }) => track);
  const channel =
    selected.number === allChannels[0].number
      ? channels[0]
      : channels.find(({ track }) => track.number === selected.number);
  if (!channel) {
    const available = tracks.map(({ title }) => title).join(', ');
    throw new UserError(
      `${basename(video)} has no text in the closed caption channel ${selected.title}. It has: ${available}.`,
    );
  }
  return {
    track: channel.track,
    tracks: listTrackOptions(info, [...info.subtitleTracks, ...tracks]),
    extracted: Buffer.from(writeSrt(channel.captions)),
  };
}
