import type { BurnInPreview } from '../../src-shared/burn-in';
import { isConfirmed } from '../../src-shared/cue';
import type { JobControl } from '../../src-shared/progress';
import { AmbiguousInputError, type SelectOption } from '../../src-shared/subtitles';
import type { FoundProject } from '../jobs/find-project';
import { findScriptFiles, findVideoOfSubtitles, pairVideo } from '../jobs/pair-files';
import type { LoadedCaptions, ScriptLoadRequest } from '../jobs/script';
import type { VideoExportRequest } from '../jobs/subtitled-video';
import type { SubtitleExportRequest, LoadedSubtitles, SubtitleLoadRequest } from '../jobs/subtitles';

export const describeVideo = async (_: JobControl, path: string) =>
  (await import('../jobs/project')).describeVideo(path);

export async function findSubtitleFiles(_: JobControl, video: string): Promise<string[]> {
  const paired = await pairVideo(video);
  return [...paired.candidates, ...(await findScriptFiles(paired, video))];
}

export const findVideoForSubtitles = (_: JobControl, subtitles: string): Promise<string | undefined> =>
  findVideoOfSubtitles(subtitles);

export const findProjectOfVideo = async (
  _: JobControl,
  videoPath: string,
  recentPaths: string[],
): Promise<FoundProject | undefined> =>
  (await import('../jobs/find-project')).findProjectOfVideo(videoPath, recentPaths);

export async function listTextTracks(
  _: JobControl,
  video: string,
): Promise<{ tracks: SelectOption[]; hasBitmapTracks: boolean }> {
  const [{ probeVideo }, { listTrackOptions }] = await Promise.all([
    import('../video/probe'),
    import('../video/subtitle-tracks'),
  ]);
  const info = await probeVideo(video);
  return { tracks: listTrackOptions(info), hasBitmapTracks: info.subtitleTracks.some(({ isText }) => !isText) };
}

/** Returns only `tiers` if the user must choose a tier first. */
export async function loadSubtitles(
  _: JobControl,
  request: SubtitleLoadRequest,
): Promise<{ loaded?: LoadedSubtitles; tiers: SelectOption[] }> {
  try {
    const loaded = await (await import('../jobs/subtitles')).loadSubtitles(request);
    return { loaded, tiers: loaded.tiers };
  } catch (error) {
    if (error instanceof AmbiguousInputError && error.option === 'tier') return { tiers: error.choices };
    throw error;
  }
}

export const loadCaptions = async (_: JobControl, request: ScriptLoadRequest): Promise<LoadedCaptions> =>
  (await import('../jobs/script')).loadCaptions(request);

export const loadPastedText = async (
  _: JobControl,
  text: string,
  request: ScriptLoadRequest,
): Promise<LoadedCaptions> => (await import('../jobs/script')).loadPastedText(text, request);

export const exportSubtitles = async (_: JobControl, request: SubtitleExportRequest) =>
  (await import('../jobs/subtitles')).exportSubtitles(request);

export const exportVideo = async (control: JobControl, request: VideoExportRequest) =>
  (await import('../jobs/subtitled-video')).exportVideo(request, control);

export const renderBurnInPreview = async (
  control: JobControl,
  request: Omit<VideoExportRequest, 'output'>,
  timeMs: number,
): Promise<BurnInPreview> => (await import('../jobs/burn-in-preview')).renderBurnInPreview(request, timeMs, control);

/** Returns 0 for a project that cannot be read. */
export async function countConfirmedCues(_: JobControl, path: string): Promise<number> {
  const project = await (await import('../store/projects')).readProject(path).catch(() => undefined);
  return project?.cues.filter(isConfirmed).length ?? 0;
}
