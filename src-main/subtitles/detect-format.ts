import { UserError } from '../../src-shared/errors';
import { getExtension, type SubtitleFormat } from '../../src-shared/subtitles';
import { SBV_FORMAT } from './sbv';
import { SCC_SIGNATURE } from './scc';
import { SRT_FORMAT } from './srt';
import { findUnsupportedFormat } from './unsupported-formats';

const HEAD_LENGTH = 100_000;

export const isStl = (bytes: Buffer): boolean => /^...STL\d\d/s.test(bytes.toString('latin1', 0, 8));

/** Returns undefined for text without any timing syntax, and throws for malformed timing. */
function findTextFormat(text: string, name: string): Exclude<SubtitleFormat, 'stl'> | undefined {
  const head = text.trimStart().slice(0, HEAD_LENGTH);
  if (!head) throw new UserError(`Cannot read ${name}: the file is empty.`);
  if (head.startsWith('WEBVTT')) return 'vtt';
  if (head.startsWith(SCC_SIGNATURE)) return 'scc';
  if (head[0] === '<' && /<sami[\s>]/i.test(head)) return 'sami';
  const root = head[0] === '<' && /<(?:[\w.-]+:)?(tt|ANNOTATION_DOCUMENT)[\s>]/.exec(head)?.[1];
  if (root) return root === 'tt' ? 'ttml' : 'eaf';

  for (const line of head.split(/[\r\n]/)) {
    if (/^\s*(?:\[(?:Script Info|V4\+? Styles|Events)\]|Dialogue:.*,\d:\d\d:)/i.test(line)) {
      return /^(?:\[V4 Styles\]|ScriptType: *v4\.00[ \t]*$)/im.test(head) && !/^\[V4\+/im.test(head) ? 'ssa' : 'ass';
    }
    if (SBV_FORMAT.timing.test(line)) return 'sbv';
    if (!SRT_FORMAT.timing.test(line)) continue;
    if (getExtension(name) !== 'vtt' || /^\d/.test(head)) return 'srt';
    throw new UserError(`Cannot read ${name}: the WEBVTT signature is missing from its first line.`);
  }
  const unreadable = head
    .split(/[\r\n]/, HEAD_LENGTH)
    .find((line) => line.includes('-->') && SRT_FORMAT.isBrokenTiming(line));
  if (!unreadable) return undefined;
  throw new UserError(
    `Cannot read ${name}: times such as "${unreadable.slice(0, 60)}" are not in the form 00:00:01,000.`,
  );
}

export const hasSubtitleSyntax = (text: string, name: string): boolean => findTextFormat(text, name) !== undefined;

/** Detects the format from the content, because extensions are often wrong. */
export function detectTextFormat(text: string, name: string): Exclude<SubtitleFormat, 'stl'> {
  const format = findTextFormat(text, name);
  if (format) return format;
  const unsupported = findUnsupportedFormat(text.trimStart().slice(0, HEAD_LENGTH), name);
  const supported = 'SRT, WebVTT, ASS, SSA, TTML, EBU STL, SBV, SCC, SAMI or EAF';
  throw new UserError(
    unsupported
      ? `Cannot read ${name}: its format is ${unsupported}, and is not supported. Convert it to ${supported}.`
      : `Cannot read ${name}: it holds no subtitles in ${supported}.`,
  );
}
