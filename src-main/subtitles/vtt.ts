import { readBlocks, writeBlocks, type BlockFormat } from './block-document';
import { ARROW_PATTERN, createTimingPattern } from './blocks';
import { formatTimestamp } from './timestamps';
import { BASIC_COLORS, parseColor } from '../../src-shared/colors';
import type { SubtitleReadContext, StyledCue, SubtitleDocument } from './document';
import {
  getPositionColumn,
  toNumpadPosition,
  quantizeRow,
  getPositionRow,
  writeRuns,
  type TextRun,
  type StyledText,
} from '../../src-shared/styled-text';
import { toCharacterReference, wrapTextInEmphasis } from './tags';

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const COLUMNS: Record<string, number | undefined> = { left: 0, start: 0, right: 2, end: 2 };
const LINE_SETTINGS = ['', ' line:50%', ' line:10%'];
const ALIGN_SETTINGS = [' align:left', '', ' align:right'];
const LINES_PER_FRAME = 16;
const HOUR_MS = 3_600_000;

const escapeText = (text: string): string =>
  text.replace(/[&<>]|\{(?=\\|\/?[ibu]\})/gi, (character) => ESCAPES[character] ?? toCharacterReference(character));

const writeSettings = ({ position }: Pick<StyledText, 'position'>): string =>
  LINE_SETTINGS[getPositionRow(position)] + ALIGN_SETTINGS[getPositionColumn(position)];

function readPosition(settings: string): number | undefined {
  if (!settings) return undefined;
  const [, line = '-1', percent] = /line:(-?[\d.]+)(%)?/.exec(settings) ?? [];
  const yFraction = percent ? Number(line) / 100 : Number(line) / LINES_PER_FRAME + (line.startsWith('-') ? 1 : 0);
  return toNumpadPosition(
    quantizeRow(yFraction),
    COLUMNS[/align:(left|start|right|end)/.exec(settings)?.[1] ?? ''] ?? 1,
  );
}

/** WebVTT has colours only as classes. */
function createVttFormat(getColorClass: (color: string) => string | undefined): BlockFormat {
  const writeRun = ({ text, style }: TextRun) => {
    const inner = wrapTextInEmphasis(escapeText(text), style, ['i', 'b', 'u']);
    const name = style.color && getColorClass(style.color);
    return name ? `<c.${name}>${inner}</c>` : inner;
  };
  const formatVoiceTag = (speaker?: string) => (speaker ? `<v ${escapeText(speaker.replace(/\s/g, ' '))}>` : '');
  return {
    timing: createTimingPattern(String.raw`[^\S\v]*`, ARROW_PATTERN, '.*'),
    isBrokenTiming: (line) => line.includes('-->') || /^\s*[\d:]{5,12}\.\d{3}\W+\d\d:\d\d/.test(line),
    labels: 'names',
    nonCueBlock: /^\s*(?:WEBVTT|NOTE(?:\s|$)|(?:STYLE|REGION)\s*$)/,
    arrow: ' --> ',
    formatTime: (ms, old) => formatTimestamp(ms).slice(ms < HOUR_MS && old?.split(':').length === 2 ? 3 : 0),
    writeLines: ({ lines, speaker }) =>
      lines.map((line, index) => (index === 0 ? formatVoiceTag(speaker) : '') + writeRuns(line, writeRun)),
    readPosition,
    writeSettings,
    replacePosition: (settings, position) =>
      settings.replace(/\s+(?:line|position|align|region|size):\S*/g, '').trimEnd() + writeSettings({ position }),
  };
}

export function readVtt(text: string, context: SubtitleReadContext): SubtitleDocument {
  const classColors = new Map(Object.entries(BASIC_COLORS));
  for (const [, name, rules] of text.matchAll(/::cue\(c?\.([\w-]+)\)\s*\{([^{}]*)\}/g)) {
    const color = /(?<![-\w])color\s*:([^;]+)/.exec(rules)?.[1];
    if (color) classColors.set(name, color);
  }
  const classes = new Map([...classColors].map(([name, color]) => [parseColor(color), name]));
  return readBlocks(
    createVttFormat((color) => classes.get(color)),
    text,
    context,
    classColors,
  );
}

export function writeVtt(cues: Iterable<StyledCue>): string {
  const basicNames = new Map(Object.entries(BASIC_COLORS).map(([name, color]) => [color, name]));
  const rules = new Set<string>();
  const format = createVttFormat((color) => {
    const name = basicNames.get(color) ?? `color-${color.slice(1)}`;
    rules.add(`::cue(.${name}) { color: ${color} }\n`);
    return name;
  });
  const blocks = writeBlocks(format, cues);
  return `WEBVTT\n\n${rules.size > 0 ? `STYLE\n${[...rules].join('')}\n` : ''}${blocks}`;
}
