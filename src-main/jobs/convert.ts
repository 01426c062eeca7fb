import type { DraftExportMode } from '../../src-shared/draft-markers';
import { UserError } from '../../src-shared/errors';
import type { JobControl } from '../../src-shared/progress';
import { getRestrictedUseNotice } from '../../src-shared/restricted-use';
import { getExtension } from '../../src-shared/subtitles';
import { getExactFps } from '../../src-shared/timecode';
import { VIDEO_EXTENSIONS } from '../../src-shared/video-info';
import { exportVideo, type VideoExportOptions } from './subtitled-video';
import {
  checkSubtitleOutput,
  exportSubtitles,
  loadSubtitles,
  type SubtitleExportRequest,
  type SubtitleReadOptions,
} from './subtitles';

export interface ConvertRequest extends SubtitleReadOptions, Omit<VideoExportOptions, 'blurBoxes' | 'signerBoxes'> {
  /** Subtitles, a video or a project. */
  input: string;
  output: string;
  video?: string;
  /** Applied after the change of frame rate. */
  shiftMs?: number;
  /** Given together, they keep each cue on its frame numbers in a video that is played at `toFps`. */
  fromFps?: number;
  toFps?: number;
  /** Tags of the project's languages, or `all`. The default is its main language. */
  languages?: string[];
  /** It must be given if there are unchecked drafts, unless the output is named as a draft. */
  drafts?: DraftExportMode;
  overwrite?: boolean;
}

type ConversionInput = Pick<SubtitleExportRequest, 'source' | 'cues' | 'language' | 'extraTracks' | 'video'> &
  Pick<VideoExportOptions, 'blurBoxes' | 'signerBoxes'> & { warnings: string[] };

const isVideo = (path: string): boolean => VIDEO_EXTENSIONS.includes(getExtension(path));

async function readProjectInput({ input, video, drafts, languages }: ConvertRequest): Promise<ConversionInput> {
  // Import lazily: loading the project schema takes longer than most conversions.
  const [{ readProject }, { selectExportTracks }] = await Promise.all([
    import('../store/projects'),
    import('../../src-shared/export-tracks'),
  ]);
  const project = await readProject(input);
  const { language: mainLanguage, extraLanguages = [] } = project;
  const requested = languages?.flatMap((tag) => (tag === 'all' ? [mainLanguage ?? [], extraLanguages].flat() : tag));
  const { cues, language, extraTracks, warnings } = selectExportTracks(project, drafts ?? 'include', requested);
  if (!languages && extraLanguages.length > 0)
    warnings.push(`The project also has text in ${extraLanguages.join(', ')}. Add --languages all to write it.`);
  const { source, blurBoxes, signerBoxes } = project;
  const notice = getRestrictedUseNotice(project);
  if (notice) warnings.push(notice);
  return { source, cues, language, extraTracks, video: video ?? project.video.path, blurBoxes, signerBoxes, warnings };
}

async function readInput(request: ConvertRequest, signal?: AbortSignal): Promise<ConversionInput> {
  const { input, output, video = isVideo(input) ? input : undefined } = request;
  if (getExtension(input) === 'signcue') return readProjectInput(request);
  if (request.languages) throw new UserError(`--languages applies to a project, and ${input} is not one.`);
  // Extraction from a video reads its embedded track and ignores sidecar files.
  const from = isVideo(input) ? { video: input, onlyTracks: !isVideo(output) } : { video, subtitles: input };
  const { encoding, tier, track, programmeStart } = request;
  const { source, cues, warnings } = await loadSubtitles({ ...from, encoding, tier, track, programmeStart, signal });
  const numbered = cues.map((prior, sourceIndex) => ({
    start: prior.start,
    end: prior.end,
    text: prior.text,
    sourceIndex,
    prior,
  }));
  return { source, cues: numbered, video, warnings };
}

/** Returns the factor by which the change of frame rate multiplies every time. */
function getTimeScale({ fromFps, toFps }: ConvertRequest): number {
  if (fromFps && toFps) return getExactFps(fromFps) / getExactFps(toFps);
  if (fromFps || toFps) throw new UserError('Give both --from-fps and --to-fps.');
  return 1;
}

export async function convertFile(request: ConvertRequest, control: JobControl = {}) {
  const { output, shiftMs = 0, burn, burnInStyle, blur, keepSigner, audio, device, overwrite } = request;
  if (burn && !isVideo(output))
    throw new UserError(`Subtitles are burned into a video, and ${output} is not a video's name.`);
  if ((blur || audio === false) && !isVideo(output))
    throw new UserError(`${blur ? '--blur' : '--no-audio'} applies to a video, and ${output} is not a video's name.`);
  const timeScale = getTimeScale(request);
  if (!isVideo(output)) await checkSubtitleOutput(output, overwrite);
  const {
    source,
    cues,
    language,
    extraTracks = [],
    video,
    blurBoxes,
    signerBoxes,
    warnings,
  } = await readInput(request, control.signal);
  if (isVideo(output) && !video)
    throw new UserError(`To write ${output}, name the video to copy.`, { hint: 'Add --video FILE.' });

  if (shiftMs !== 0 || timeScale !== 1) {
    const convertTime = (ms: number): number => Math.round(ms * timeScale) + shiftMs;
    for (const cue of [cues, ...extraTracks.map((track) => track.cues)].flat())
      Object.assign(cue, { start: convertTime(cue.start), end: convertTime(cue.end) });
  }
  const negativeStartCount = cues.filter(({ start }) => start < 0).length;
  if (negativeStartCount > 0)
    warnings.push(`Cues that the shift moves to before the start now begin at 0 (${negativeStartCount}).`);

  const exportRequest = {
    source,
    cues,
    language,
    extraTracks,
    output,
    overwrite,
    video,
    drafts: request.drafts ?? ('refuse' as const),
  };
  const result = await (video && isVideo(output)
    ? exportVideo(
        { ...exportRequest, video, burn, burnInStyle, blur, keepSigner, audio, device, blurBoxes, signerBoxes },
        control,
      )
    : exportSubtitles(exportRequest));
  return {
    output,
    extraOutputs: result.extraOutputs,
    cues: result.cueCount,
    isBlurred: result.isBlurred ?? false,
    format: source?.format,
    encoding: source?.encoding,
    warnings: [...warnings, ...result.warnings],
  };
}
