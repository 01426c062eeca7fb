// Microsoft SAMI: loose HTML in which each SYNC element replaces the caption of the languages that it names.
import { decodeHTML } from 'entities/decode';
import { escapeText } from 'entities/escape';
import { toPlainText, writeRuns, type TextRun } from '../../src-shared/styled-text';
import { AmbiguousInputError } from '../../src-shared/subtitles';
import {
  quoteExcerpt,
  type FileCue,
  type StyledCue,
  type SubtitleDocument,
  type SubtitleReadContext,
  type SubtitleWriteContext,
} from './document';
import { checkLimit } from './limits';
import { createRegeneratedDocument, sortVisibleCues } from './regenerated-document';
import { readTags, toCharacterReference, wrapTextInEmphasis } from './tags';

/** The duration of a last caption that no SYNC element ends. */
const UNERASED_DURATION_MS = 4000;
const DEFAULT_CLASS = 'CAPTIONS';

interface SyncElement {
  start: number;
  from: number;
  /** By upper-case class name. A paragraph without a class has the empty name. */
  markupByClass: Map<string, string>;
}

/** Reduces HTML to the tags that `readTags` knows. */
const normalizeMarkup = (html: string): string =>
  html
    .replace(/\s+/g, ' ')
    .replace(/<\/?([a-z]\w*)[^<>]*>/gi, (tag, name: string) => (/^(?:[ibus]|br|font|span)$/i.test(name) ? tag : ''))
    .replace(/&nbsp(?!;)/gi, (reference) => decodeHTML(reference.toLowerCase()));

function findSyncElements(text: string, context: SubtitleReadContext): SyncElement[] {
  const withoutComments = text.replace(/<!--[^]*?(?:-->|(?=<\/style|<sync\b)|$)/gi, (comment) =>
    ' '.repeat(comment.length),
  );
  const tags = [...withoutComments.matchAll(/<sync\b[^<>]*>/gi)];
  checkLimit(context.name, 'cues', Math.floor(tags.length / 2));
  const elements = tags.flatMap(({ 0: tag, index: from }, index) => {
    const start = /\bstart\s*=\s*["']?(\d{1,10}(?:\.\d+)?)/i.exec(tag)?.[1];
    if (!start) {
      context.warn(from, `${quoteExcerpt(tag)} has no start time, so it is left out`);
      return [];
    }
    const content = withoutComments.slice(from + tag.length, tags[index + 1]?.index);
    checkLimit(context.name, 'characters in one cue', content.length);
    const markupByClass = new Map<string, string>();
    for (const paragraph of content.split(/(?=<p[\s>])/i)) {
      const name = /^<p\s[^<>]*?\bclass\s*=\s*["']?([\w-]+)/i.exec(paragraph)?.[1].toUpperCase() ?? '';
      if (paragraph.trim())
        markupByClass.set(name, `${markupByClass.get(name) ?? ''}<br>${normalizeMarkup(paragraph)}`);
    }
    return { start: Math.round(Number(start)), from, markupByClass };
  });
  return elements.sort((a, b) => a.start - b.start);
}

function readClassCues(elements: SyncElement[], className: string): (StyledCue & FileCue)[] {
  const changes = elements.filter(
    ({ markupByClass }) => markupByClass.has(className) || markupByClass.has('') || markupByClass.size === 0,
  );
  return changes.flatMap(({ start, from, markupByClass }, index) => {
    const styled = readTags(markupByClass.get(className) ?? markupByClass.get('') ?? '');
    const end = changes[index + 1]?.start ?? start + UNERASED_DURATION_MS;
    return styled.lines.length > 0 ? { start, end, from, styled, text: toPlainText(styled) } : [];
  });
}

/** Each language is a class, which `context.tier` selects. */
export function readSami(text: string, context: SubtitleReadContext): SubtitleDocument {
  const elements = findSyncElements(text, context);
  const classNames = [...new Set(elements.flatMap(({ markupByClass }) => [...markupByClass.keys()]))].filter(Boolean);
  const tiers = classNames.map((name) => ({ value: name, label: name }));
  const hasSeveralClasses = classNames.length > 1;
  const className = (hasSeveralClasses ? context.tier?.toUpperCase() : classNames[0]) ?? '';
  if (hasSeveralClasses && !classNames.includes(className))
    throw new AmbiguousInputError(`${context.name} has several languages:`, 'tier', tiers);
  const language = new RegExp(String.raw`\.${className}\s*\{[^{}]*?\blang\s*:\s*([\w-]+)`, 'i').exec(text)?.[1];
  const document = createRegeneratedDocument(text, readClassCues(elements, className), (cues, options) => {
    if (hasSeveralClasses) options.warn(`of ${classNames.length} languages, only ${className} is written`);
    return writeSami(cues, { ...options, language: options.language ?? language }, className || DEFAULT_CLASS);
  });
  return hasSeveralClasses ? { ...document, tiers, tier: className } : document;
}

function writeRun({ text, style }: TextRun): string {
  const escaped = escapeText(text).replace(/\{|(?<= ) /g, toCharacterReference);
  const inner = wrapTextInEmphasis(escaped, style, ['i', 'b', 'u', 's']);
  return style.color ? `<font color="${style.color}">${inner}</font>` : inner;
}

/** SAMI shows one caption at a time, so cues that overlap are shown together, from each edge to the next. */
export function writeSami(
  cues: Iterable<StyledCue>,
  { language }: SubtitleWriteContext,
  className = DEFAULT_CLASS,
): string {
  const sorted = sortVisibleCues(cues);
  const startingCues = Map.groupBy(sorted, ({ start }) => start);
  const times = [...new Set(sorted.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  let active: StyledCue[] = [];
  const elements = times.map((time) => {
    active = [...active.filter(({ end }) => end > time), ...(startingCues.get(time) ?? [])];
    const lines = active.flatMap(({ styled }) => styled.lines.map((line) => writeRuns(line, writeRun)));
    return `<SYNC Start=${time}><P Class=${className}>${lines.join('<br>') || '&nbsp;'}\n`;
  });
  const languageRule = language && /^[\w-]+$/.test(language) ? ` lang: ${language};` : '';
  return `<SAMI>
<HEAD>
<STYLE TYPE="text/css"><!--
.${className} { Name: ${className};${languageRule} }
--></STYLE>
</HEAD>
<BODY>
${elements.join('')}</BODY>
</SAMI>
`;
}
