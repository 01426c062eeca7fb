import { mkdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { BurnInStyle } from '../../src-shared/burn-in';
import { guardDrafts } from '../../src-shared/draft-guard';
import { UserError } from '../../src-shared/errors';
import type { VideoPrivacyOptions } from '../../src-shared/privacy-api';
import type { JobControl } from '../../src-shared/progress';
import { shiftSpan } from '../../src-shared/span';
import type { CueToExport } from '../../src-shared/subtitles';
import type { VideoInfo } from '../../src-shared/video-info';
import { withUnchangedFile } from '../store/file-version';
import { assertNotSourceVideo } from '../store/same-file';
import { withTempPath } from '../store/temp-files';
import { checkWritable, writeViaTempFile } from '../store/atomic-write';
import { formatTimestamp } from '../subtitles/timestamps';
import { addSubtitleTrack, burnInSubtitles, chooseFormatForVideo, type AddedTrack } from '../video/add-subtitles';
import { describeUndecodableTracks } from '../video/copy-tracks';
import { probeVideo } from '../video/probe';
import { getTimestampShiftMs } from '../video/reencode';
import type { BlurRequest } from './blur';
import { planBurnIn } from './burn-in';
import { serializeGuardedCues, type SubtitleExportRequest, type ExportResult } from './subtitles';

export interface VideoExportOptions
  extends VideoPrivacyOptions, Pick<BlurRequest, 'blurBoxes' | 'signerBoxes' | 'device'> {
  /** Burns the subtitles into the frames, instead of adding a subtitle track. */
  burn?: boolean;
  /** Without any setting, the styles of an ASS or SSA source apply. */
  burnInStyle?: Partial<BurnInStyle>;
}

export interface VideoExportRequest extends SubtitleExportRequest, VideoExportOptions {
  video: string;
}

/** Each writer adds `tracks` to a copy of the video, and returns its warnings. */
type VideoWriter = (
  request: VideoExportRequest,
  info: VideoInfo,
  tracks: AddedTrack[],
  control: JobControl,
) => Promise<string[]>;

/** ASS times are in centiseconds. Rounding up could move a boundary just past its frame, and so one frame late. */
function floorToCentiseconds(cue: CueToExport): CueToExport {
  const floor = (ms: number) => 10 * Math.floor((ms - 1) / 10);
  return { ...cue, start: floor(cue.start), end: floor(cue.end) };
}

const writeUnblurred: VideoWriter = async ({ video, output, overwrite, burn, audio }, info, tracks, control) => {
  const warnings = audio === false ? [] : describeUndecodableTracks(video, info);
  const write = async (tempPath: string): Promise<void> => {
    const addRequest = { video, info, tracks, audio, output: tempPath, ...control };
    if (burn) return burnInSubtitles(addRequest);
    const { droppedTrackCount } = await addSubtitleTrack(addRequest);
    if (droppedTrackCount > 0)
      warnings.push(`${basename(output)} cannot hold ${droppedTrackCount} of the video's own subtitle tracks.`);
  };
  await writeViaTempFile(output, write, { overwrite });
  return warnings;
};

const writeBlurred: VideoWriter = async (request, info, tracks, control) => {
  const { blurVideo } = await import('./blur');
  const subtitles = { tracks, mode: request.burn ? 'burned' : 'track' } as const;
  const { video, output, overwrite, audio, keepSigner, blurBoxes, signerBoxes, device } = request;
  const blurRequest = { video, output, overwrite, audio, keepSigner, blurBoxes, signerBoxes, device, info, subtitles };
  const { reviewIntervals, warnings } = await blurVideo(
    { ...blurRequest, faceSelections: request.faceSelections },
    control,
  );
  if (reviewIntervals.length === 0) return warnings;
  return [
    ...warnings,
    `Stretches of the blur to check: ${reviewIntervals.length}. The first is at ${formatTimestamp(reviewIntervals[0].start)}.`,
  ];
};

/** Returns the guarded cues that a player can show, in time order. */
function prepareCues(
  { source, output, drafts }: VideoExportRequest,
  cues: CueToExport[],
  warnings: string[],
): CueToExport[] {
  const guarded = guardDrafts({ cues, output, source, drafts, ignoresDraftName: true });
  const visibleCues = guarded.cues
    .filter(({ start, end, text }) => end > Math.max(start, 0) && text)
    .sort((a, b) => a.start - b.start);
  if (visibleCues.length === 0) throw new UserError(`Cannot write ${output}: there are no subtitles to add.`);
  warnings.push(...guarded.warnings);
  const skippedCount = guarded.cues.length - visibleCues.length;
  if (skippedCount > 0)
    warnings.push(`${basename(output)}: cues with no text or no length are left out (${skippedCount}).`);
  return visibleCues;
}

async function writeSubtitledVideo(request: VideoExportRequest, control: JobControl = {}): Promise<ExportResult> {
  const { video, source, output, overwrite, extraTracks = [], burn = false } = request;
  if (burn && extraTracks.length > 0)
    throw new UserError(`Cannot write ${output}: only one language can be burned in.`);
  const format = chooseFormatForVideo(output, burn, source?.format);
  const warnings: string[] = [];
  const tracks = [request, ...extraTracks].map(({ language, cues }) => ({
    language,
    cues: prepareCues(request, cues, warnings),
  }));
  await assertNotSourceVideo(video, output);
  await checkWritable(output, { overwrite });
  const info = await probeVideo(video, control.signal);

  // The face detector takes longer to load than most subtitle files take to convert.
  const isBlurred = request.blur ?? (await (await import('./blur')).wasBlurred(video, request.blurBoxes));
  // A blurred copy keeps the original's timestamps. Any other starts at zero.
  const offsetMs = isBlurred ? Math.round(info.firstFrameMs + getTimestampShiftMs(info, output)) : 0;

  const burnInPlan = burn ? await planBurnIn({ ...request, cues: tracks[0].cues }, info, control) : undefined;

  await withTempPath(tmpdir(), '', async (tempDirectory) => {
    await mkdir(tempDirectory, { mode: 0o700 });
    const files: AddedTrack[] = [];
    for (const { language, cues } of tracks) {
      const path = join(tempDirectory, `subtitles-${files.length}.${format}`);
      const outputCues = cues.map((cue) => ({ ...cue, ...shiftSpan(cue, offsetMs) }));
      const serialized = serializeGuardedCues({
        source,
        cues: burn ? outputCues.map(floorToCentiseconds) : outputCues,
        output: path,
        forPlayer: true,
      });
      await writeFile(path, burnInPlan?.styleScript(serialized.content) ?? serialized.content);
      warnings.push(...serialized.warnings.map((message) => `${basename(output)}: ${message}.`));
      files.push({ path, language, videoScale: burnInPlan?.videoScale });
    }
    warnings.push(...(await (isBlurred ? writeBlurred : writeUnblurred)(request, info, files, control)));
  });
  return { cueCount: tracks[0].cues.length, isBlurred, warnings };
}

/** Writes a copy of the video with the subtitles. */
export const exportVideo = (request: VideoExportRequest, control: JobControl = {}): Promise<ExportResult> =>
  withUnchangedFile(request.video, () => writeSubtitledVideo(request, control));
