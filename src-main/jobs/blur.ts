import { existsSync } from 'node:fs';
import { basename, dirname, format, parse } from 'node:path';
import type { BlurBox, ReviewInterval } from '../../src-shared/faces';
import type { JobControl } from '../../src-shared/progress';
import type { Span } from '../../src-shared/span';
import { getExtension } from '../../src-shared/subtitles';
import type { VideoInfo } from '../../src-shared/video-info';
import { findReviewIntervals } from '../vision/faces/review-intervals';
import { blurFrame, readBlurPolicy } from '../features/blurred-frames';
import { findUnblurredIntervals } from '../vision/faces/unblurred-intervals';
import { BlurStore } from '../store/blur-store';
import { withUnchangedFile } from '../store/file-version';
import { assertNotSourceVideo } from '../store/same-file';
import { checkWritable, writeViaTempFile } from '../store/atomic-write';
import { getBurnInFilters, getSubtitleInputArgs, type AddedTrack } from '../video/add-subtitles';
import { getContainerFormat } from '../video/containers';
import { getTrackCopyArgs, VARIABLE_RATE_CONTAINERS } from '../video/copy-tracks';
import { findTrimmedStreams } from '../video/edit-lists';
import { probeVideo } from '../video/probe';
import { getEvenCodingSize, reencodeVideo, type ReencodeRequest } from '../video/reencode';
import { trackFaces, type FaceTrackingOptions } from '../vision/track-faces';

export interface BlurRequest extends FaceTrackingOptions {
  video: string;
  output: string;
  overwrite?: boolean;
  /** False leaves out every audio track. */
  audio?: boolean;
  /** The copy in a project that the caller has open. The video's stored boxes always apply. */
  blurBoxes?: BlurBox[];
  /** Their times are on the output's clock. They are added in the same encode. */
  subtitles?: { tracks: AddedTrack[]; mode: 'track' | 'burned' };
}

/** Contains no face positions, so it is safe to share. */
export interface BlurResult {
  output: string;
  /** Maximum number of faces blurred in one frame. */
  faces: number;
  /** The intervals in which the signer's face is left showing. */
  unblurredIntervals: Span[];
  reviewIntervals: ReviewInterval[];
  warnings: string[];
  device?: string;
}

/**
 * Returns `NAME.blurred.EXT` next to the video, or `NAME.blurred.mkv` if that container cannot store per-frame
 * timestamps.
 */
export function getBlurredPath(video: string): string {
  const { dir, name, ext } = parse(video);
  return format({
    dir,
    name,
    ext: `.blurred${Object.hasOwn(VARIABLE_RATE_CONTAINERS, getExtension(video)) ? ext : '.mkv'}`,
  });
}

/** True if a blurred copy of the video has been made, or it has blur boxes. */
export async function wasBlurred(video: string, projectBoxes?: BlurBox[]): Promise<boolean> {
  const store = await BlurStore.open(video);
  const boxes = await store.readBoxes(projectBoxes);
  return boxes.length > 0 || existsSync(getBlurredPath(video)) || store.isMarkedBlurred();
}

function getSubtitleArgs(info: VideoInfo, subtitles: BlurRequest['subtitles']): Partial<ReencodeRequest> {
  if (!subtitles) return {};
  const { tracks, mode } = subtitles;
  const { path, videoScale } = tracks[0];
  return mode === 'burned'
    ? { extraFilters: getBurnInFilters(path, info, getEvenCodingSize(info), videoScale), cwd: dirname(path) }
    : { extraInputArgs: tracks.flatMap(getSubtitleInputArgs) };
}

async function checkOutput({ video, output, overwrite }: BlurRequest): Promise<void> {
  getContainerFormat(output, VARIABLE_RATE_CONTAINERS);
  await assertNotSourceVideo(video, output);
  await checkWritable(output, { overwrite });
}

async function writeBlurredVideo(request: BlurRequest, control: JobControl = {}): Promise<BlurResult> {
  const { video, output, overwrite, keepSigner, audio, subtitles, device, signerBoxes, faceSelections } = request;
  const info = request.info ?? (await probeVideo(video, control.signal));
  await checkOutput(request);
  const tracks = await trackFaces(video, { info, device, signerBoxes, keepSigner, faceSelections }, control);
  // Read after the search, so that a box drawn in the meantime applies too.
  const store = await BlurStore.open(video);
  const policy = await readBlurPolicy(store, keepSigner || faceSelections?.length ? 'keep' : 'blur', request.blurBoxes);
  await store.markBlurred();

  const { args: trackArgs, warnings } = getTrackCopyArgs(video, info, output, {
    audio,
    isAudioTrimmed: (await findTrimmedStreams(video, info, control.signal)).audio,
    addedSubtitles: subtitles,
  });
  let unsearchedFrameCount = 0;
  const processFrame: ReencodeRequest['processFrame'] = (planes, time, planeBox) => {
    if (!blurFrame(planes, { faces: tracks, policy }, time, planeBox)) unsearchedFrameCount++;
  };
  const lastFrameMs = tracks.times.at(-1) ?? 0;
  const reencodeRequest = {
    ...control,
    video,
    info,
    trackArgs,
    processFrame,
    lastFrameMs,
    ...getSubtitleArgs(info, subtitles),
  };
  await writeViaTempFile(
    output,
    (tempPath) => reencodeVideo({ ...reencodeRequest, output: tempPath, stage: 'Writing the copy' }),
    {
      overwrite,
    },
  );

  const { faces, reviewIntervals } = findReviewIntervals(tracks, info.durationMs);
  const unblurredIntervals = findUnblurredIntervals(tracks, info.durationMs);
  if (unsearchedFrameCount > 0)
    warnings.push(`${unsearchedFrameCount} frames of ${basename(video)} could not be searched, and are blurred whole.`);
  if (faces + unblurredIntervals.length === 0) warnings.push(`No face was found in ${basename(video)}.`);
  else if (keepSigner && unblurredIntervals.length === 0)
    warnings.push("No face was surely the signer's, so every face is blurred.");
  return { output, faces, unblurredIntervals, reviewIntervals, warnings, device: tracks.device };
}

/** Writes a copy of a video with the faces blurred. Validates the request before decoding the video. */
export const blurVideo = (request: BlurRequest, control: JobControl = {}): Promise<BlurResult> =>
  withUnchangedFile(request.video, () => writeBlurredVideo(request, control));
