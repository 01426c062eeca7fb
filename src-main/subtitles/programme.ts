// Broadcast subtitles count from a programme start such as 10:00:00:00. Signcue counts from the first frame.
import { UserError } from '../../src-shared/errors';
import type { CueToExport, TextCue } from '../../src-shared/subtitles';
import type { VideoInfo } from '../../src-shared/video-info';
import { formatTimestamp, parseTimestamp } from './timestamps';
import type { SubtitleDocument } from './document';
import type { SubtitleFile } from './read';
import { parseTimecode, timecodeToMs, createIntegerFrameRate, type FrameRate } from '../../src-shared/timecode';

const MINUTE_MS = 60_000;
const CONVENTIONAL_START_MS = 600 * MINUTE_MS;
/** Where the timelines of editing programs start. */
const EDITING_START_MS = 60 * MINUTE_MS;
const MAX_LEAD_IN_MS = 10 * MINUTE_MS;
/** Cues that label the tape come before the programme, and there are never many. */
const MAX_LABELS = 5;

export function parseProgrammeStart(text: string, rate: FrameRate = createIntegerFrameRate(25)): number {
  const timecode = parseTimecode(text);
  if (timecode) return timecodeToMs(timecode, rate);
  if (/^(?:\d{1,4}:\d\d:\d\d|\d{1,7})(?:\.\d+)?$/.test(text)) return parseTimestamp(text);
  throw new UserError(`"${text}" is not a programme start. Give a timecode such as 10:00:00:00, or 0.`);
}

function precedesCues(start: number, { cues }: SubtitleDocument): boolean {
  const earlierCueCount = cues.filter(({ end }) => end <= start).length;
  return start > 0 && earlierCueCount <= MAX_LABELS && earlierCueCount < cues.length;
}

/** Whether the file may have a nonzero programme start, so that probing the video is worthwhile. */
export const canHaveProgrammeStart = (document: SubtitleDocument): boolean =>
  Boolean(document.programmeStart) || precedesCues(50 * MINUTE_MS, document);

/** The header's start, or the video's timecode, ten hours or one hour if the cues would otherwise lie past the video's end. */
export function findProgrammeStart({ name, document, warnings }: SubtitleFile, video?: VideoInfo): number {
  const {
    cues,
    programmeStart: header = 0,
    frameRate = createIntegerFrameRate(Math.round(video?.fps ?? 25)),
  } = document;
  const timecode = parseTimecode(video?.timecode ?? '');
  const videoStart = timecode ? timecodeToMs(timecode, frameRate) : 0;
  if (precedesCues(header, document))
    return videoStart > 0 && Math.abs(header - videoStart) < MAX_LEAD_IN_MS ? videoStart : header;

  const lateCueStart = cues[Math.floor(cues.length * 0.9)]?.start ?? 0;
  const isPlausibleStart = (start: number) =>
    video &&
    lateCueStart > video.durationMs &&
    lateCueStart - start < video.durationMs &&
    precedesCues(start, document);
  // Non-drop timecode at 29.97 fps reaches 01:00:00:00 after 3603.6 s.
  const editingStart = document.usesTimecodes ? timecodeToMs([1, 0, 0, 0], frameRate) : EDITING_START_MS;
  // Ordinary files pass one hour too, so one late cue among early ones is no evidence.
  const isAfterEditingStart = (cues[Math.floor((cues.length - 1) / 2)]?.start ?? 0) >= editingStart;
  const start = [videoStart, CONVENTIONAL_START_MS, ...(isAfterEditingStart ? [editingStart] : [])].find(
    isPlausibleStart,
  );
  if (start) warnings.push(`${name} is read with the video starting at ${formatTimestamp(start)} on its clock.`);
  else if (precedesCues(CONVENTIONAL_START_MS, document))
    warnings.push(`${name} starts after 10:00:00. If the video begins there, set the programme start to 10:00:00:00.`);
  else if (!video && cues[0]?.start >= editingStart && cues[0].start < editingStart + MAX_LEAD_IN_MS)
    warnings.push(`${name} starts after 01:00:00. If the video begins there, set the programme start to 01:00:00:00.`);
  return start ?? 0;
}

export interface ProgrammeCues {
  /** In the video's time base. */
  cues: TextCue[];
  /** The file time of the video's first frame. */
  offsetMs: number;
  /** Each cue's index in the file. */
  fileIndexes: number[];
  /** Converts cues to the file's time base, and reinserts those that precede the programme. */
  toFileCues(cues: CueToExport[]): CueToExport[];
}

export function extractProgrammeCues({ document, warn }: SubtitleFile, start: number): ProgrammeCues {
  const labels: CueToExport[] = [];
  const fileIndexes: number[] = [];
  const cues: TextCue[] = [];
  document.cues.forEach((cue, sourceIndex) => {
    if (start > 0 && cue.start < start && cue.end <= start) {
      warn(cue.from, 'this cue comes before the programme, so only an export in the same format keeps it');
      labels.push({ start: cue.start, end: cue.end, text: cue.text, sourceIndex });
    } else {
      fileIndexes.push(sourceIndex);
      const needsNoShift = start === 0 && cue.start >= 0 && cue.end >= 0;
      cues.push(
        needsNoShift
          ? cue
          : { start: Math.max(cue.start - start, 0), end: Math.max(cue.end - start, 0), text: cue.text },
      );
    }
  });

  function toFileCues(list: CueToExport[]): CueToExport[] {
    const pendingLabels = labels.toReversed();
    const result: CueToExport[] = [];
    for (const cue of list) {
      const { sourceIndex: index = -1 } = cue;
      const sourceIndex: number | undefined = fileIndexes[index];
      while ((pendingLabels.at(-1)?.sourceIndex ?? Infinity) < (sourceIndex ?? Infinity))
        result.push(...pendingLabels.splice(-1));
      const toFileTime = (edge: 'start' | 'end') =>
        cue[edge] === cues[index]?.[edge] ? document.cues[sourceIndex][edge] : Math.max(cue[edge] + start, 0);
      result.push({ ...cue, start: toFileTime('start'), end: toFileTime('end'), sourceIndex });
    }
    return [...result, ...pendingLabels.toReversed()];
  }
  return { cues, offsetMs: start, fileIndexes, toFileCues };
}
