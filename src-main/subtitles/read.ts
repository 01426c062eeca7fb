import { UserError } from '../../src-shared/errors';
import { lowerBound } from '../../src-shared/numbers';
import type { SubtitleFormat } from '../../src-shared/subtitles';
import { readAss } from './ass';
import type { SubtitleReadContext, SubtitleDocument } from './document';
import { readEaf } from './eaf';
import { decodeBytes, detectEncoding, getEncodingWarnings } from './encoding';
import { detectTextFormat, isStl } from './detect-format';
import { LineIndex } from './lines';
import { readSami } from './sami';
import { readSbv } from './sbv';
import { readScc } from './scc';
import { readSrt } from './srt';
import { readStl } from './stl';
import { readTtml } from './ttml';
import { readVtt } from './vtt';

const READERS: Record<
  Exclude<SubtitleFormat, 'stl'>,
  (text: string, context: SubtitleReadContext) => SubtitleDocument
> = {
  srt: readSrt,
  vtt: readVtt,
  ass: (text, context) => readAss(text, context, 'ass'),
  ssa: (text, context) => readAss(text, context, 'ssa'),
  ttml: readTtml,
  sbv: readSbv,
  scc: readScc,
  sami: readSami,
  eaf: readEaf,
};
const MAX_WARNINGS = 1000;

export interface SubtitleParseOptions {
  /** The file name, for messages. */
  name: string;
  encoding?: string;
  tier?: string;
  videoName?: string;
}

export interface SubtitleFile {
  name: string;
  format: SubtitleFormat;
  encoding?: string;
  document: SubtitleDocument;
  warnings: string[];
  warn: SubtitleReadContext['warn'];
}

function createReadContext(
  { name, tier, videoName }: SubtitleParseOptions,
  text?: string,
): SubtitleReadContext & { warnings: string[] } {
  const warnings: string[] = [];
  let lineStarts: number[] | undefined;
  let count = 0;
  const formatLocation = (offset: number) =>
    text === undefined
      ? `byte ${offset}`
      : `line ${lowerBound((lineStarts ??= new LineIndex(text, name).starts), offset + 1)}`;
  function warn(offset: number, message: string): void {
    if (++count <= MAX_WARNINGS) warnings.push(`${name}, ${formatLocation(offset)}: ${message}.`);
    else warnings[MAX_WARNINGS] = `${name} has ${count - MAX_WARNINGS} more faults.`;
  }
  const error = (offset: number, message: string) =>
    new UserError(`Cannot read ${name}, ${formatLocation(offset)}: ${message}.`);
  return { name, tier, videoName, warnings, warn, error };
}

function readText(bytes: Buffer, options: SubtitleParseOptions): SubtitleFile {
  const { name, encoding = detectEncoding(bytes) } = options;
  const text = decodeBytes(bytes, encoding);
  const format = detectTextFormat(text, name);
  const context = createReadContext(options, text);
  const { warn, warnings } = context;
  if (!options.encoding) warnings.push(...getEncodingWarnings(encoding, name));
  if (text.includes('\ufffd')) warn(text.indexOf('\ufffd'), `a character is damaged, or is not in ${encoding}`);
  return { name, format, encoding, document: READERS[format](text, context), warnings, warn };
}

function readBinary(bytes: Buffer, options: SubtitleParseOptions): SubtitleFile {
  const context = createReadContext(options);
  // The header names the character table. Some programs write a single-byte code page instead.
  const encoding = options.encoding?.match(/^(?:windows|cp|iso|koi|latin).*/i)?.[0];
  const { name, warnings, warn } = context;
  return { name, format: 'stl', encoding, document: readStl(bytes, context, encoding), warnings, warn };
}

export function parseSubtitles(bytes: Buffer, options: SubtitleParseOptions): SubtitleFile {
  if (bytes.length === 0) throw new UserError(`Cannot read ${options.name}: the file is empty.`);
  const file = isStl(bytes) ? readBinary(bytes, options) : readText(bytes, options);
  const { cues } = file.document;
  for (const { start, end, from } of cues) if (end < start) file.warn(from, 'this cue ends before it starts');
  if (cues.length === 0) file.warnings.push(`${file.name} has no cues.`);
  return file;
}
