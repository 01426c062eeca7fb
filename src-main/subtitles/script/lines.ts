// Recognises what a script holds besides its spoken text: speaker labels, stage directions and timecodes.
import { countOccurrences, pluralize } from '../../../src-shared/numbers';
import { hasSpeakerLabel, SPEAKER_NAME } from '../../../src-shared/script';
import { isSigned } from '../../../src-shared/unsigned';

export interface ScriptLine {
  text: string;
  isHeading?: boolean;
}

const TIMECODE = String.raw`\d{1,2}(?:[:;]\d\d){1,3}(?:[.,]\d{1,3})?`;
/** A bare `10:30` before text may be a time of day, so it counts only with seconds, in brackets or before a tab. */
const LEADING_TIMECODE = new RegExp(
  String.raw`^(?:[[(]${TIMECODE}(?: ?[-–] ?${TIMECODE})?[\])]|\d{1,2}:${TIMECODE}(?: ?[-–] ?${TIMECODE})?(?!\S)|${TIMECODE}(?=\t|$))\s*`,
);
/** As meeting transcripts write it: `Ana Ruiz   0:03`. */
const NAME_WITH_TIMECODE = new RegExp(
  String.raw`^(${SPEAKER_NAME})(?:\s{2,}|\t| (?=[[(]))[[(]?${TIMECODE}[\])]?:?$`,
  'u',
);
const NAME_BEFORE_TAB = new RegExp(String.raw`^(${SPEAKER_NAME})\t+(?=\S)`, 'u');
const NAME_ONLY = new RegExp(String.raw`^(${SPEAKER_NAME}) ?([:：]?)$`, 'u');
const SCREEN_DIRECTION =
  /^(?:(?:\d+\.? )?(?:INT|EXT|INT\.?\/EXT|I\/E)\. \P{Ll}*|(?:FADE (?:IN|OUT|TO BLACK)|(?:SMASH )?CUT TO|DISSOLVE TO)[:.]?|\(?CONTINUED\)?:?)$/u;
const SOUND_CUE = /^(?:SFX|FX|SOUND|MUSIC|GRAMS)\s*:\s*(.+)$/;
const BULLET = /^[•◦▪‣\uf0b7]\s*/;
/** Control characters, soft hyphens, zero-width spaces and byte order marks. */
const INVISIBLE = /[^\P{Cc}\t]|[\u00ad\u200b\ufeff]/gu;

const isUpperCase = (text: string): boolean => /\p{Lu}/u.test(text) && !/\p{Ll}/u.test(text);
const stripRemark = (name: string): string => name.replace(/ ?\(.*/, '');

function normalizeLine(text: string): string {
  // Text copied from a web page may have only no-break spaces, and could then not be wrapped.
  return (text.includes(' ') ? text : text.replaceAll('\u00a0', ' '))
    .replace(NAME_BEFORE_TAB, (match, name: string) => (isUpperCase(name) ? `${name}: ` : match))
    .replace(BULLET, '')
    .replaceAll(/[^\S\u00a0]+/g, ' ')
    .replace(SOUND_CUE, '[$1]');
}

/** Moves each speaker's name that stands on a line of its own to the start of that speaker's first spoken line. */
function joinSpeakerLines(lines: (ScriptLine & { isSpeaker: boolean })[]): ScriptLine[] {
  const matches = lines.map(({ text, isHeading }) => (isHeading ? null : NAME_ONLY.exec(text)));
  const nameCounts = countOccurrences(matches.flatMap((match) => (match ? stripRemark(match[1]) : [])));
  const isSpoken = (line?: ScriptLine): boolean => !!line && !line.isHeading && isSigned(line);
  const labels = new Map<number, string>();
  return lines.flatMap(({ isSpeaker, ...line }, index) => {
    if (labels.has(index)) return { text: `${labels.get(index)}: ${line.text}` };
    const [, name, colon] = matches[index] ?? [];
    // A direction such as "(quietly)" may come between the name and the speech.
    const target = [index + 1, index + 2].find((other) => isSpoken(lines[other]));
    if (!name || target === undefined || hasSpeakerLabel(lines[target].text) || matches[target]?.[2]) return line;
    const isRepeated = (nameCounts.get(stripRemark(name)) as number) > 1 || name.endsWith(')');
    const isMarked = colon
      ? isUpperCase(name) || isRepeated
      : isUpperCase(stripRemark(name)) && isRepeated && !name.endsWith('.');
    if (!isSpeaker && (!isMarked || isUpperCase(lines[target].text))) return line;
    labels.set(target, name);
    return [];
  });
}

/** Returns the lines that become cues. `warn` is told about text that is left out. */
export function cleanScriptLines(rawLines: ScriptLine[], warn: (message: string) => void): ScriptLine[] {
  const screenDirections: string[] = [];
  let timecodeCount = 0;
  const lines = rawLines.flatMap((line) => {
    const visible = line.text.replaceAll(INVISIBLE, '').trim();
    const speaker = NAME_WITH_TIMECODE.exec(visible)?.[1];
    const untimed = speaker ?? visible.replace(LEADING_TIMECODE, '');
    if (untimed !== visible) timecodeCount++;
    const text = normalizeLine(untimed);
    if (SCREEN_DIRECTION.test(text)) screenDirections.push(text);
    else if (/[\p{L}\p{N}♪♫]/u.test(text)) return { ...line, text, isSpeaker: speaker !== undefined };
    return [];
  });
  if (timecodeCount > 0) warn(`left out ${pluralize(timecodeCount, 'timecode')}`);
  if (screenDirections.length > 0)
    warn(`left out ${pluralize(screenDirections.length, 'screen direction')}, such as “${screenDirections[0]}”`);
  return joinSpeakerLines(lines);
}
