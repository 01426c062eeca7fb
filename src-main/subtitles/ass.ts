import type { CueToExport } from '../../src-shared/subtitles';
import { extractOverridesAndComments, parseAlignment, parseAssColor, formatPositionOverride } from './ass-markup';
import { readAssMarkup, readKaraoke, replacePositionOverride, writeAssMarkup, type MarkupState } from './ass-markup';
import { formatTimestamp, parseTimestamp } from './timestamps';
import { isTextUnchanged, styleEditedCue } from '../../src-shared/cue-styles';
import {
  quoteExcerpt,
  type FileCue,
  type SubtitleReadContext,
  type StyledCue,
  type SubtitleDocument,
  type SubtitleWriteContext,
} from './document';
import { checkLimit } from './limits';
import { joinRenderedItems, detectLineEnding, LineIndex } from './lines';
import { spliceCues } from './splice';
import {
  PLAIN_STYLE,
  toPlainText,
  normalizeCueText,
  fromPlainText,
  type StyledText,
} from '../../src-shared/styled-text';
import { writeWordTimedText } from './word-times';

const EVENT_COLUMNS = 'Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text';
const DIALECTS = {
  ass: {
    version: '4.00+',
    styleSection: 'V4+ Styles',
    styleColumns:
      'Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, Italic, Underline, ' +
      'StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, Alignment, MarginL, MarginR, MarginV, ' +
      'Encoding',
    style: 'Default,Arial,16,&H00FFFFFF,&H00FFFFFF,&H00000000,&H00000000,0,0,0,0,100,100,0,0,1,1,0,2,10,10,10,1',
    eventColumns: `Layer, ${EVENT_COLUMNS}`,
    firstField: '0',
  },
  ssa: {
    version: '4.00',
    styleSection: 'V4 Styles',
    styleColumns:
      'Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, TertiaryColour, BackColour, Bold, Italic, ' +
      'BorderStyle, Outline, Shadow, Alignment, MarginL, MarginR, MarginV, AlphaLevel, Encoding',
    style: 'Default,Arial,16,16777215,16777215,0,0,0,0,1,1,0,2,10,10,10,0,1',
    eventColumns: `Marked, ${EVENT_COLUMNS}`,
    firstField: 'Marked=0',
  },
};
type Dialect = keyof typeof DIALECTS;

const MAX_COLUMNS = 50;
const TEN_HOURS_MS = 36_000_000;
const KEY = /^\s*(\w+)\s*: */;
const HAS_MARKUP = /\{|\\(?!N)/;
const TIMESTAMP_PATTERN = /^\s*-?\d{1,4}:\d\d?:\d\d?(?:[.:]\d{1,9})?\s*$/;

/** A section's columns, as its Format line orders them. */
type Columns = string[];

interface Dialogue extends FileCue {
  to: number;
  columns: Columns;
  styleName: string;
  speaker: string;
  /** Only if the text has overrides. */
  markup?: string;
}

const parseColumns = (list: string): Columns => list.split(',', MAX_COLUMNS).map((name) => name.trim().toLowerCase());
const formatTime = (ms: number): string =>
  formatTimestamp(Math.round(ms / 10) * 10).slice(ms < TEN_HOURS_MS - 5 ? 1 : 0, -1);
const formatSpeaker = (speaker = ''): string => speaker.replaceAll(',', ';').replace(/\s/g, ' ');
const getField = (fields: string[], columns: Columns, name: string): string => fields[columns.indexOf(name)] ?? '';

/** Extra commas belong to the text field, whichever column it is. */
function splitFields(line: string, columns: Columns): string[] {
  const fields: string[] = [];
  let from = 0;
  for (const column of columns) {
    let to = column === 'text' ? line.length : line.indexOf(',', from);
    if (column === 'text') for (let i = fields.length + 1; i < columns.length; i++) to = line.lastIndexOf(',', to - 1);
    else if (to < 0) to = line.length;
    if (to < from) break;
    fields.push(line.slice(from, to));
    from = to + 1;
  }
  return fields;
}

function readStyle(columns: Columns, fields: string[], dialect: Dialect): [string, MarkupState] {
  const getValue = (name: string) => getField(fields, columns, name).trim();
  const [italic, bold, underline, strike] = ['italic', 'bold', 'underline', 'strikeout'].map(
    (name) => !!+getValue(name),
  );
  const style = { italic, bold, underline, strike, color: parseAssColor(getValue('primarycolour')) };
  const position = parseAlignment(Number(getValue('alignment')), dialect === 'ssa');
  return [getValue('name'), { style: Object.values(style).some(Boolean) ? style : PLAIN_STYLE, position }];
}

export function readAss(text: string, context: SubtitleReadContext, dialect: Dialect): SubtitleDocument {
  const lines = new LineIndex(text, context.name);
  const styles = new Map<string, MarkupState>();
  const cues: Dialogue[] = [];
  let styleColumns = parseColumns(DIALECTS[dialect].styleColumns);
  let columns = parseColumns(DIALECTS[dialect].eventColumns);
  let section = '';
  let softBreak = ' ';
  const readText = (markup: string, base: MarkupState = { style: PLAIN_STYLE }) =>
    readAssMarkup(markup, base, softBreak);

  function readDialogue(line: string, value: string, from: number): void {
    checkLimit(context.name, 'characters in one cue', line.length);
    const fields = splitFields(value, columns);
    const getEventField = (name: string) => getField(fields, columns, name);
    if (
      fields.length < columns.length ||
      !columns.includes('text') ||
      !TIMESTAMP_PATTERN.test(getEventField('start')) ||
      !TIMESTAMP_PATTERN.test(getEventField('end'))
    ) {
      return context.warn(from, `${quoteExcerpt(line)} cannot be read, so this cue is left out`);
    }
    const markup = HAS_MARKUP.test(getEventField('text')) ? getEventField('text') : undefined;
    cues.push({
      start: parseTimestamp(getEventField('start').trim()),
      end: parseTimestamp(getEventField('end').trim()),
      text: markup ? toPlainText(readText(markup)) : normalizeCueText(getEventField('text').replaceAll('\\N', '\n')),
      from,
      to: from + line.length,
      columns,
      styleName: getEventField('style'),
      speaker: getEventField(columns.includes('actor') ? 'actor' : 'name'),
      markup,
    });
    checkLimit(context.name, 'cues', cues.length);
  }

  for (let index = 0; index < lines.count; index++) {
    const line = lines.getLine(index);
    const key = KEY.exec(line);
    const kind = key?.[1].toLowerCase();
    const value = line.slice(key?.[0].length);
    if (kind === 'dialogue') readDialogue(line, value, lines.starts[index]);
    else if (/^\s*\[.*\]\s*$/.test(line)) section = line.trim().toLowerCase();
    else if (kind === 'format' && section.includes('styles')) styleColumns = parseColumns(value);
    else if (kind === 'format' && section === '[events]') columns = parseColumns(value);
    else if (kind === 'style') styles.set(...readStyle(styleColumns, value.split(','), dialect));
    else if (kind === 'wrapstyle' && value.trim() === '2') softBreak = '\n';
    else if (section === '[events]' && !/^\s*(?:$|;|!:|(?:comment|picture|sound|movie|command)\s*:)/i.test(line)) {
      context.warn(lines.starts[index], `${quoteExcerpt(line)} is not an event, so it is left out`);
    }
  }

  const getBaseState = ({ styleName }: Dialogue) => styles.get(styleName.trim().replace('*', ''));

  function getStyledText(index: number) {
    const { text, markup, speaker } = cues[index];
    const base = getBaseState(cues[index]);
    const styled = markup ? readText(markup, base) : fromPlainText(text, base?.style);
    styled.position ??= base?.position;
    styled.speaker = speaker.trim() || undefined;
    return styled;
  }

  function writeEditedText(cue: CueToExport, markup: string, { onWordTimesLost }: SubtitleWriteContext): string {
    const styled = styleEditedCue(cue, readText(markup));
    const base = cue.styleMode === 'replace' ? getBaseState(cues[cue.sourceIndex ?? 0])?.style : undefined;
    const write = (lines: StyledText): string => writeAssMarkup(lines, base);
    const karaoke = cue.styleMode === 'base' ? undefined : readKaraoke(markup, softBreak);
    const timed = karaoke && writeWordTimedText(styled, karaoke, write);
    if (karaoke && timed === undefined) onWordTimesLost?.(cue);
    return extractOverridesAndComments(markup) + (timed ?? write(styled));
  }

  /** A new cue inherits the style of `neighbour`. */
  function rewriteLine(cue: CueToExport, neighbour: Dialogue, writeContext: SubtitleWriteContext): string {
    const sourceCue = cue.sourceIndex === undefined ? undefined : cues[cue.sourceIndex];
    const { from, to, columns } = sourceCue ?? neighbour;
    const key = KEY.exec(text.slice(from, to))?.[0] ?? '';
    const fields = splitFields(text.slice(from + key.length, to), columns);
    const rewriteText = (field: string): string => {
      if (!sourceCue) return writeAssMarkup(styleEditedCue(cue));
      return isTextUnchanged(cue, sourceCue.text) ? field : writeEditedText(cue, field, writeContext);
    };
    const rewriteField = (field: string, index: number) => {
      const column = columns[index];
      if (column === 'start' || column === 'end')
        return sourceCue?.[column] === cue[column] ? field : formatTime(cue[column]);
      if ((column === 'name' || column === 'actor') && cue.speaker !== undefined) return formatSpeaker(cue.speaker);
      if (column !== 'text') return !sourceCue && ['name', 'actor', 'effect'].includes(column) ? '' : field;
      const markup = rewriteText(field);
      return cue.position === undefined ? markup : replacePositionOverride(markup, cue.position, dialect === 'ssa');
    };
    return key + fields.map(rewriteField).join(',');
  }

  return {
    cues,
    getStyledText,
    rewrite: (list, writeContext) =>
      spliceCues(text, cues, list, detectLineEnding(text), ({ cue }, slot) =>
        rewriteLine(cue, cues[slot], writeContext),
      ),
  };
}

export function writeAss(cues: Iterable<StyledCue>, dialect: Dialect): string {
  const { version, styleSection, styleColumns, style, eventColumns, firstField } = DIALECTS[dialect];
  const events = joinRenderedItems(cues, ({ start, end, styled }) => {
    const speaker = formatSpeaker(styled.speaker);
    const markup = formatPositionOverride(styled.position, dialect === 'ssa') + writeAssMarkup(styled);
    return `Dialogue: ${firstField},${formatTime(start)},${formatTime(end)},Default,${speaker},0,0,0,,${markup}\n`;
  });
  return [
    `[Script Info]\nScriptType: v${version}\nPlayResX: 384\nPlayResY: 288\nScaledBorderAndShadow: yes\n`,
    `[${styleSection}]\nFormat: ${styleColumns}\nStyle: ${style}\n`,
    `[Events]\nFormat: ${eventColumns}\n${events}`,
  ].join('\n');
}
