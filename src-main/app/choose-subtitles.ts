import { basename } from 'node:path';
import { UserError } from '../../src-shared/errors';
import { isScriptName } from '../../src-shared/script';
import type { LoadedCaptions } from '../jobs/script';
import type { LoadedSubtitles, SubtitleLoadRequest } from '../jobs/subtitles';
import type { AppContext } from './app-context';

/** Prompts for a tier if there are several. Returns undefined if the user cancels. */
export async function readSubtitles(
  context: AppContext,
  request: SubtitleLoadRequest,
): Promise<LoadedSubtitles | undefined> {
  const { loaded, tiers } = await context.sharedWorker.run('loadSubtitles', [request]);
  if (loaded && (tiers.length < 2 || request.tier !== undefined)) return loaded;
  const defaultTier = tiers.find(({ value }) => value === loaded?.source.tier);
  const tier = await context.promptChoice('Which tier holds the subtitles?', tiers, defaultTier);
  return tier && readSubtitles(context, { ...request, tier: tier.value });
}

/** Reads subtitles or a script. */
export function readCaptions(
  context: AppContext,
  request: SubtitleLoadRequest & { video: string },
): Promise<LoadedCaptions | undefined> {
  return request.subtitles && isScriptName(request.subtitles)
    ? context.sharedWorker.run('loadCaptions', [{ ...request, qualityRules: context.settings.values.quality }])
    : readSubtitles(context, request);
}

export async function readEmbeddedTrack(
  context: AppContext,
  video: string,
  mustExist: boolean,
): Promise<LoadedSubtitles | undefined> {
  const { tracks, hasBitmapTracks } = await context.sharedWorker.run('listTextTracks', [video]);
  if (tracks.length === 0 && hasBitmapTracks)
    throw new UserError(`The subtitles in ${basename(video)} are pictures, not text. Open a subtitle file.`);
  if (tracks.length === 0 && mustExist) throw new UserError(`${basename(video)} has no subtitle track.`);
  const track = tracks.length > 1 ? await context.promptChoice('Which track of the video?', tracks) : tracks.at(0);
  return track && readSubtitles(context, { video, track: track.value });
}

/** Prompts for the programme start, for a broadcast file whose start timecode was inferred wrongly. */
export async function readSubtitlesFromTimecode(
  context: AppContext,
  video: string,
  source: SubtitleLoadRequest['source'],
) {
  const { timecode } = await context.sharedWorker.run('probeVideo', [video]);
  const commonTimecodes = ['00:00:00:00', '01:00:00:00', '10:00:00:00'].filter((value) => value !== timecode);
  const starts = [
    ...(timecode ? [{ value: timecode, label: `${timecode}, the video's own` }] : []),
    ...commonTimecodes.map((value) => ({ value, label: value })),
  ];
  const start = await context.promptChoice('At what time in the subtitles does the video begin?', starts);
  return start && readSubtitles(context, { video, source, tier: source?.tier, programmeStart: start.value });
}

/** Loads a video's sidecar subtitle file, or else an embedded track, or else a script. */
export async function findSubtitles(context: AppContext, video: string): Promise<LoadedCaptions | undefined> {
  const files = (await context.sharedWorker.run('findSubtitleFiles', [video])).map((path) => ({
    path,
    label: basename(path),
  }));
  if (files.length === 0) return readEmbeddedTrack(context, video, false);
  const file = files.length > 1 ? await context.promptChoice('Which subtitles?', files) : files[0];
  return file && readCaptions(context, { video, subtitles: file.path });
}
