// Scenarist SCC: lines of a timecode and CEA-608 codes, of which one is sent in each frame.
import { basename } from 'node:path';
import { UserError } from '../../src-shared/errors';
import { formatTimecode, msToTimecode, parseTimecode, timecodeToMs, type FrameRate } from '../../src-shared/timecode';
import { COMMANDS } from './cea608-codes';
import { decodeCaptions, type TimedCode } from './cea608-decode';
import { encodeCaption } from './cea608-encode';
import {
  quoteExcerpt,
  type StyledCue,
  type SubtitleDocument,
  type SubtitleReadContext,
  type SubtitleWriteContext,
} from './document';
import { checkLimit } from './limits';
import { LineIndex } from './lines';
import { createRegeneratedDocument, sortVisibleCues } from './regenerated-document';
import { formatTimestamp } from './timestamps';

export const SCC_SIGNATURE = 'Scenarist_SCC';

const DROP_FRAME_RATE: FrameRate = { nominal: 30, actual: 30_000 / 1001, dropped: 2 };
const NON_DROP_FRAME_RATE: FrameRate = { ...DROP_FRAME_RATE, dropped: 0 };
const FRAME_MS = 1000 / DROP_FRAME_RATE.actual;
/** A control code is sent twice. */
const COMMAND_FRAMES = 2;
const CODE_PATTERN = /^[\da-f]{4}$/i;

const toFrame = (ms: number): number => Math.round(ms / FRAME_MS);

function* readCodes(text: string, rate: FrameRate, context: SubtitleReadContext): Generator<TimedCode> {
  const lines = new LineIndex(text, context.name);
  let [frame, previousLineFrame] = [0, 0];
  for (let index = 0; index < lines.count; index++) {
    const [line, from] = [lines.getLine(index).trim(), lines.starts[index]];
    if (!line || line.startsWith(SCC_SIGNATURE)) continue;
    const [timecodeText, ...codes] = line.split(/\s+/);
    const timecode = parseTimecode(timecodeText.replace(/[;.,]/g, ':'));
    if (!timecode || !codes.every((code) => CODE_PATTERN.test(code))) {
      context.warn(from, `${quoteExcerpt(line)} is not a timecode with codes, so it is left out`);
      continue;
    }
    const lineFrame = toFrame(timecodeToMs(timecode, rate));
    // A line waits until the codes of the previous line are sent.
    frame = lineFrame < previousLineFrame ? lineFrame : Math.max(frame, lineFrame);
    previousLineFrame = lineFrame;
    for (const code of codes) yield { time: Math.round(frame++ * FRAME_MS), code: parseInt(code, 16), from };
  }
}

export function readScc(text: string, context: SubtitleReadContext): SubtitleDocument {
  const frameRate = /^[ \t]*\d\d:\d\d:\d\d:\d\d/m.test(text) ? NON_DROP_FRAME_RATE : DROP_FRAME_RATE;
  let captions = decodeCaptions(readCodes(text, frameRate, context));
  if (captions.length === 0) captions = decodeCaptions(readCodes(text, frameRate, { ...context, warn() {} }), 2);
  checkLimit(context.name, 'cues', captions.length);
  const document = createRegeneratedDocument(text, captions, (cues, options) => writeScc(cues, options, frameRate));
  return { ...document, frameRate, usesTimecodes: true };
}

interface ScheduledCodes {
  frame: number;
  codes: number[];
}

/** Schedules `groups` as late as possible before `showFrame`, around the erase command at `eraseFrame`. */
function scheduleLoading(groups: number[][], showFrame: number, eraseFrame: number): ScheduledCodes[] {
  const scheduled: ScheduledCodes[] = [];
  const eraseCodes = [COMMANDS.eraseDisplayedMemory, COMMANDS.eraseDisplayedMemory];
  // Otherwise the new caption replaces the previous one directly.
  let isErasePending = eraseFrame + COMMAND_FRAMES <= showFrame;
  let frame = showFrame;
  for (const codes of groups.toReversed()) {
    if (isErasePending && frame - codes.length < eraseFrame + COMMAND_FRAMES) {
      scheduled.push({ frame: (frame = eraseFrame), codes: eraseCodes });
      isErasePending = false;
    }
    scheduled.push({ frame: (frame -= codes.length), codes });
  }
  if (isErasePending) scheduled.push({ frame: eraseFrame, codes: eraseCodes });
  return scheduled.reverse();
}

const addOddParity = (byte: number): number => (byte.toString(2).replaceAll('0', '').length % 2 ? byte : byte | 0x80);

const formatCode = (code: number): string =>
  Buffer.from([addOddParity(code >> 8), addOddParity(code & 0xff)]).toString('hex');

function formatSchedule(schedule: ScheduledCodes[], rate: FrameRate): string {
  let text = `${SCC_SIGNATURE} V1.0`;
  let nextFrame = -1;
  for (const { frame, codes } of schedule) {
    // Some readers give all codes of a line its timecode, so each visible change starts a line.
    const isVisibleChange = codes[0] === COMMANDS.endOfCaption || codes[0] === COMMANDS.eraseDisplayedMemory;
    if (frame === nextFrame && !isVisibleChange) text += ' ';
    else {
      const timecode = formatTimecode(msToTimecode(frame * FRAME_MS, rate));
      text += `\r\n\r\n${rate.dropped ? timecode.replace(/:(?=\d+$)/, ';') : timecode}\t`;
    }
    text += codes.map(formatCode).join(' ');
    nextFrame = frame + codes.length;
  }
  return `${text}\r\n\r\n`;
}

/** Writes pop-on captions. Each is loaded ahead of its start, and is delayed only if too few frames are free for that. */
export function writeScc(
  cues: Iterable<StyledCue>,
  { output, warn }: SubtitleWriteContext,
  rate = DROP_FRAME_RATE,
): string {
  const schedule: ScheduledCodes[] = [];
  const [delayedStarts, overlapStarts]: number[][] = [[], []];
  let [firstFreeFrame, eraseFrame, previousEnd] = [0, Infinity, 0];
  for (const { start, end, styled } of sortVisibleCues(cues)) {
    const groups = encodeCaption(
      styled,
      (reason) => new UserError(`Cannot write ${basename(output)}: the cue at ${formatTimestamp(start)} ${reason}.`),
    );
    let showFrame = Math.max(toFrame(start), firstFreeFrame + groups.flat().length);
    while (scheduleLoading(groups, showFrame, eraseFrame)[0].frame < firstFreeFrame) showFrame++;
    schedule.push(...scheduleLoading(groups, showFrame, eraseFrame));
    schedule.push({ frame: showFrame, codes: [COMMANDS.endOfCaption, COMMANDS.endOfCaption] });
    const delayFrames = showFrame - toFrame(start);
    if (delayFrames > 0) delayedStarts.push(start);
    if (start < previousEnd) overlapStarts.push(start);
    firstFreeFrame = showFrame + COMMAND_FRAMES;
    eraseFrame = Math.max(toFrame(end) + delayFrames, firstFreeFrame);
    previousEnd = end;
  }
  if (schedule.length > 0) schedule.push(...scheduleLoading([], eraseFrame + COMMAND_FRAMES, eraseFrame));
  for (const [starts, problem] of [
    [delayedStarts, 'cues that appear late, because SCC sends only 60 characters a second'],
    [overlapStarts, 'cues that end the previous one early, because SCC shows one at a time'],
  ] as const) {
    if (starts.length > 0) warn(`${problem}: ${starts.length}. The first is at ${formatTimestamp(starts[0])}`);
  }
  return formatSchedule(schedule, rate);
}
