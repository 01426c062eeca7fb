import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, parse } from 'node:path';
import { guardDrafts, type DraftPolicy } from '../../src-shared/draft-guard';
import { explainFileError, UserError } from '../../src-shared/errors';
import { getLanguagePath } from '../../src-shared/languages';
import { shiftSpan } from '../../src-shared/span';
import type { SubtitleSource } from '../../src-shared/subtitle-source';
import { AmbiguousInputError, getExtension, EXPORT_FORMATS } from '../../src-shared/subtitles';
import type { LanguageTrack, SelectOption, CueToExport, TextCue } from '../../src-shared/subtitles';
import { VIDEO_EXTENSIONS } from '../../src-shared/video-info';
import { checkWritable, writeFileAtomic } from '../store/atomic-write';
import { checkLimit } from '../subtitles/limits';
import {
  findProgrammeStart,
  canHaveProgrammeStart,
  parseProgrammeStart,
  extractProgrammeCues,
} from '../subtitles/programme';
import { parseSubtitles } from '../subtitles/read';
import { getOutputFormat, serializeSubtitles, type OriginalSubtitles } from '../subtitles/write';
import { probeVideo } from '../video/probe';
import {
  selectSubtitleTrack,
  extractSubtitleTrack,
  listReadableTracks,
  listTrackOptions,
} from '../video/subtitle-tracks';
import { extractClosedCaptions } from './closed-captions';
import { pairVideo } from './pair-files';

export interface SubtitleReadOptions {
  encoding?: string;
  tier?: string;
  /** A number or a language. */
  track?: string | number;
  /** A timecode such as `10:00:00:00`, or `0`. */
  programmeStart?: string;
}

export interface SubtitleLoadRequest extends SubtitleReadOptions {
  video?: string;
  /** Defaults to the sidecar file, or else the embedded track. */
  subtitles?: string;
  /** Ignores sidecar files. */
  onlyTracks?: boolean;
  /** A stored source to parse again. Options in this request override the stored ones. */
  source?: SubtitleSource;
  signal?: AbortSignal;
}

export interface LoadedSubtitles {
  source: SubtitleSource;
  /** In the file's order. They may be empty, overlap, be out of order or end before they start. */
  cues: TextCue[];
  warnings: string[];
  /** The file that was read, if it was one. */
  path?: string;
  /** The extension for the source's format, without the dot. */
  extension: string;
  tiers: SelectOption[];
  tracks: SelectOption[];
}

export interface SubtitleExportRequest {
  source?: SubtitleSource;
  cues: CueToExport[];
  /** The language tag of `cues`. */
  language?: string;
  /** Further languages: tiers of an EAF file, tracks of a video, and otherwise files named by `getLanguagePath`. */
  extraTracks?: LanguageTrack[];
  /** Whether those files may be replaced. The default is `overwrite`. */
  overwriteExtras?: boolean;
  /** Its extension gives the format. */
  output: string;
  overwrite?: boolean;
  /** For an EAF file to link. */
  video?: string;
  /** For a new iTT file. The default is the frame rate of `video`. */
  fps?: number;
  /** Writes a file that any player can read: valid, in UTF-8, and with times relative to the video. */
  forPlayer?: boolean;
  /** What becomes of unchecked drafts. The default is `include`, which keeps them marked. */
  drafts?: DraftPolicy;
}

export interface ExportResult {
  cueCount: number;
  /** The files of the extra tracks. */
  extraOutputs?: string[];
  /** For a video. */
  isBlurred?: boolean;
  warnings: string[];
}

interface RawSubtitles extends Partial<Omit<SubtitleSource, 'content'>> {
  name: string;
  bytes: Buffer;
  path?: string;
  tracks?: SelectOption[];
  warnings?: string[];
}

/** Avoids parsing a source again when the process that loaded it exports it. */
const originals = new WeakMap<SubtitleSource, OriginalSubtitles>();

function getOriginal(source: SubtitleSource): OriginalSubtitles {
  const cached = originals.get(source);
  if (cached) return cached;
  const file = parseSubtitles(Buffer.from(source.content, 'base64'), source);
  return { file, programme: extractProgrammeCues(file, source.programmeStart) };
}

export async function readSubtitleFile(path: string): Promise<RawSubtitles> {
  if (VIDEO_EXTENSIONS.includes(getExtension(path)))
    throw new UserError(`${basename(path)} is a video, where subtitles are needed.`);
  try {
    const file = await stat(path);
    if (!file.isFile()) throw new UserError(`Cannot read ${path}: it is not a file.`);
    checkLimit(basename(path), 'megabytes', file.size / 2 ** 20);
    return { name: basename(path), bytes: await readFile(path), path };
  } catch (error) {
    throw explainFileError(error, 'read', path);
  }
}

async function readEmbeddedTrack(
  video: string,
  { track: requestedTrack, signal }: SubtitleLoadRequest,
  errorSuffix = '',
): Promise<RawSubtitles> {
  const info = await probeVideo(video, signal);
  if (listReadableTracks(info).length === 0)
    throw new UserError(`${basename(video)} has no subtitle track${errorSuffix}.`);
  const selected = selectSubtitleTrack(video, info, requestedTrack);
  const { track, tracks, extracted } =
    selected.streamIndex === info.streamIndex
      ? await extractClosedCaptions(video, info, selected, signal)
      : {
          track: selected,
          tracks: listTrackOptions(info),
          extracted: await extractSubtitleTrack(video, selected, signal),
        };
  const parseOptions = { name: `track ${track.number} of ${basename(video)}`, encoding: 'utf-8' };
  const file = parseSubtitles(extracted, parseOptions);
  const name = `${parse(video).name}.${file.format}`;
  const programme = extractProgrammeCues(file, 0);
  const cues = programme.cues.map((cue, sourceIndex) => ({
    ...cue,
    ...shiftSpan(cue, -info.firstFrameMs),
    sourceIndex,
  }));
  // Re-serializing drops the font tags that ffmpeg adds to every cue of an MP4.
  const forPlayer = track.codec === 'mov_text';
  const bytes = Buffer.from(serializeSubtitles(cues, { output: name, forPlayer, warn() {} }, { file, programme }));
  const isAmbiguous = requestedTrack === undefined && tracks.length > 1;
  const warnings = isAmbiguous
    ? [`Of ${tracks.length} tracks, ${parseOptions.name} is read unless you choose another track.`]
    : [];
  return { name, bytes, encoding: 'utf-8', track: track.number, tracks, warnings };
}

async function findSubtitles(request: SubtitleLoadRequest): Promise<RawSubtitles> {
  const { video, subtitles, source, track } = request;
  if (subtitles !== undefined) return readSubtitleFile(subtitles);
  if (source && track === undefined) return { ...source, bytes: Buffer.from(source.content, 'base64') };
  if (video === undefined) throw new UserError('Give a subtitle file or a video.');
  if (track !== undefined || request.onlyTracks) return readEmbeddedTrack(video, request);
  const { candidates } = await pairVideo(video);
  if (candidates.length === 0) return readEmbeddedTrack(video, request, ', and no subtitle file lies beside it');
  if (candidates.length === 1) return readSubtitleFile(candidates[0]);
  const choices = candidates.map((path) => ({ value: path, label: basename(path) }));
  throw new AmbiguousInputError(`Several subtitle files lie beside ${basename(video)}:`, 'subtitles', choices);
}

export async function loadSubtitles(request: SubtitleLoadRequest): Promise<LoadedSubtitles> {
  const raw = await findSubtitles(request);
  const { name, bytes, path, track, tracks = [], warnings = [] } = raw;
  const { video, signal, encoding = raw.encoding, tier = raw.tier } = request;
  const videoName = raw.videoName ?? (video && basename(video));
  const file = parseSubtitles(bytes, { name, encoding, tier, videoName });
  const { document, format } = file;

  const givenStart = request.programmeStart && parseProgrammeStart(request.programmeStart, document.frameRate);
  const knownStart = typeof givenStart === 'number' ? givenStart : raw.programmeStart;
  const info =
    knownStart === undefined && video && canHaveProgrammeStart(document) ? await probeVideo(video, signal) : undefined;
  const programmeStart = knownStart ?? findProgrammeStart(file, info);
  const programme = extractProgrammeCues(file, programmeStart);

  const content = bytes.toString('base64');
  const source = {
    name,
    format,
    content,
    encoding: file.encoding,
    programmeStart,
    tier: document.tier,
    videoName,
    track,
  };
  originals.set(source, { file, programme });
  const { extensions } = EXPORT_FORMATS[format];
  return {
    source,
    cues: programme.cues.map(({ start, end, text }) => ({ start, end, text })),
    warnings: [...warnings, ...file.warnings],
    path,
    extension: extensions.find((extension) => extension === getExtension(name)) ?? extensions[0],
    tiers: document.tiers ?? [],
    tracks,
  };
}

/** Validates the format and writability of `output`, so that a long job can fail before it starts. */
export async function checkSubtitleOutput(output: string, overwrite?: boolean): Promise<void> {
  getOutputFormat(output);
  await checkWritable(output, { overwrite });
}

/** For `cues` that `guardDrafts` returned. Each warning lacks the file's name and the full stop. */
export function serializeGuardedCues(request: SubtitleExportRequest): {
  content: string | Uint8Array;
  warnings: string[];
} {
  const { source, cues, language, extraTracks, output, video, fps, forPlayer } = request;
  const warnings: string[] = [];
  const warn = (message: string): void => void warnings.push(message);
  return {
    content: serializeSubtitles(
      cues,
      { output, video, fps, forPlayer, language, extraTracks, warn },
      source && getOriginal(source),
    ),
    warnings,
  };
}

/** Guards and serialises one file. `request.extraTracks` become its tiers. */
function prepareFile(request: SubtitleExportRequest): ExportResult & { content: string | Uint8Array } {
  const { source, language, output, video, fps, forPlayer, drafts } = request;
  const { cues, warnings } = guardDrafts(request);
  const extraTracks = request.extraTracks?.map((track) => {
    const guarded = guardDrafts({ cues: track.cues, output, drafts });
    warnings.push(...guarded.warnings);
    return { ...track, cues: guarded.cues };
  });
  const serialized = serializeGuardedCues({ source, cues, language, extraTracks, output, video, fps, forPlayer });
  warnings.push(...serialized.warnings.map((message) => `${basename(output)}: ${message}.`));
  return { content: serialized.content, cueCount: cues.length, warnings };
}

/** If one language is refused, or its file exists, no file is written. */
export async function exportSubtitles(request: SubtitleExportRequest): Promise<ExportResult> {
  const { output, overwrite, extraTracks = [], overwriteExtras = overwrite } = request;
  const extraRequests = (getOutputFormat(output) === 'eaf' ? [] : extraTracks).map((track) => ({
    ...request,
    ...track,
    output: getLanguagePath(output, track.language),
    overwrite: overwriteExtras,
  }));
  const requests =
    extraRequests.length === 0 ? [request] : [request, ...extraRequests].map((file) => ({ ...file, extraTracks: [] }));
  const { video, source } = request;
  const needsFps =
    getExtension(output) === 'itt' && source?.format !== 'ttml' && video !== undefined && existsSync(video);
  const fps = request.fps ?? (needsFps ? (await probeVideo(video)).fps : undefined);
  const files = requests.map((file) => ({ ...file, ...prepareFile({ ...file, fps }) }));
  for (const file of extraRequests) await checkWritable(file.output, { overwrite: file.overwrite });
  for (const file of files) await writeFileAtomic(file.output, file.content, { overwrite: file.overwrite });
  return {
    cueCount: files[0].cueCount,
    ...(extraRequests.length > 0 && { extraOutputs: extraRequests.map((file) => file.output) }),
    warnings: files.flatMap(({ warnings }) => warnings),
  };
}
