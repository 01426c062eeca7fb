import type { Span } from '../../src-shared/span';
import { remapTime } from './timestamps';
import { quoteExcerpt, type SubtitleReadContext } from './document';
import { checkLimit } from './limits';
import type { TtmlTimeBase } from './ttml-time-base';
import { createAttributeEdit, getChildElements, type TextEdit, type XmlElement } from './xml';

export interface TimedParagraph extends Span {
  element: XmlElement;
  /** The `body` and each `div` around it, from the outside in. */
  ancestors: XmlElement[];
  /** The origin for its parts' times. It differs from the cue's span if only the parts are timed. */
  activeSpan: Span;
}

interface TimedPart extends Span {
  element: XmlElement;
  /** Its parent's start. */
  origin: number;
}

const LAST_CUE_MS = 3000;

export const isTimed = ({ attributes }: XmlElement): boolean =>
  (attributes.begin ?? attributes.end ?? attributes.dur) !== undefined;

/** Returns an element's span in the document's time base. Its end is Infinity if nothing sets one. */
function computeSpan({ attributes: { begin, end, dur } }: XmlElement, parent: Span, timeBase: TtmlTimeBase): Span {
  const origin = timeBase.isRelative ? parent.start : 0;
  const start = begin === undefined ? parent.start : origin + timeBase.parseTime(begin);
  const byEnd = end === undefined ? Infinity : origin + timeBase.parseTime(end);
  const byLength = dur === undefined ? Infinity : start + timeBase.parseTime(dur);
  return { start, end: Math.min(parent.end, byEnd, byLength) };
}

/** The timed spans within a paragraph, such as its words. */
function findTimedParts(element: XmlElement, span: Span, timeBase: TtmlTimeBase): TimedPart[] {
  return getChildElements(element).flatMap((child) => {
    if (!isTimed(child)) return findTimedParts(child, span, timeBase);
    const activeSpan = computeSpan(child, span, timeBase);
    return [{ ...activeSpan, element: child, origin: span.start }, ...findTimedParts(child, activeSpan, timeBase)];
  });
}

export function findParagraphs(
  body: XmlElement,
  timeBase: TtmlTimeBase,
  context: SubtitleReadContext,
): TimedParagraph[] {
  const found: TimedParagraph[] = [];

  function addParagraph(element: XmlElement, activeSpan: Span, ancestors: XmlElement[]): number {
    checkLimit(context.name, 'characters in one cue', element.to - element.from);
    const parts = isTimed(element) && activeSpan.end < Infinity ? [] : findTimedParts(element, activeSpan, timeBase);
    const start =
      isTimed(element) || !parts.length ? activeSpan.start : parts.reduce((a, b) => Math.min(a, b.start), Infinity);
    const end = parts.length > 0 ? parts.reduce((maxEnd, part) => Math.max(maxEnd, part.end), 0) : activeSpan.end;
    if (Number.isNaN(start + end)) {
      const { begin = '', end = element.attributes.dur ?? '' } = element.attributes;
      context.warn(
        element.from,
        `the times ${quoteExcerpt(`${begin} ${end}`)} cannot be read, so this cue is left out`,
      );
    } else if (parts.length === 0 && !isTimed(element) && !ancestors.some(isTimed)) {
      context.warn(element.from, 'this paragraph has no times, so it is left out');
    } else {
      checkLimit(context.name, 'cues', found.push({ start, end, activeSpan, element, ancestors }));
      return end;
    }
    return activeSpan.start;
  }

  /** Returns the element's end, where the next element of a sequence begins. */
  function visit(element: XmlElement, parent: Span, ancestors: XmlElement[]): number {
    const activeSpan = computeSpan(element, parent, timeBase);
    if (element.name === 'p') return addParagraph(element, activeSpan, ancestors);
    const inner = [...ancestors, element];
    let maxEnd = activeSpan.start;
    for (const child of getChildElements(element).filter(({ name }) => name === 'div' || name === 'p')) {
      const start = element.attributes.timeContainer === 'seq' ? maxEnd : activeSpan.start;
      const end = visit(child, { start, end: activeSpan.end }, inner);
      if (end < Infinity) maxEnd = Math.max(maxEnd, end);
    }
    return activeSpan.end < Infinity ? activeSpan.end : maxEnd;
  }

  visit(body, { start: 0, end: Infinity }, []);
  found.forEach((paragraph, index) => {
    if (paragraph.end < Infinity) return;
    const next = found[index + 1]?.start ?? 0;
    paragraph.end = next > paragraph.start ? next : paragraph.start + LAST_CUE_MS;
    context.warn(paragraph.element.from, 'this cue has no end, so it is given one');
  });
  return found;
}

/**
 * Returns the attributes that give an element the times of `span`, in its existing notation and relative to `origin`.
 */
export function createTimeAttributes({ attributes }: XmlElement, span: Span, origin: number, timeBase: TtmlTimeBase) {
  const { begin, end, dur } = attributes;
  const formatIfChanged = (ms: number, old?: string) =>
    old !== undefined && timeBase.parseTime(old) === ms
      ? old
      : timeBase.formatTime(Math.max(ms, 0), old ?? begin ?? end);
  const from = timeBase.isRelative ? origin : 0;
  const hasOnlyLength = dur !== undefined && end === undefined;
  return {
    begin: formatIfChanged(span.start - from, begin),
    end: hasOnlyLength || span.end === Infinity ? undefined : formatIfChanged(span.end - from, end),
    dur: dur === undefined ? undefined : formatIfChanged(span.end - span.start, dur),
  };
}

/** Moves a paragraph's timed parts along with it. */
export function createPartRetimeEdits(
  text: string,
  old: TimedParagraph,
  moved: Span,
  timeBase: TtmlTimeBase,
): TextEdit[] {
  const remap = (formatIfChanged: number) => remapTime(formatIfChanged, old, moved);
  return findTimedParts(old.element, old.activeSpan, timeBase)
    .filter(({ start, end }) => !Number.isNaN(start + end))
    .map(({ element, start, end, origin }) => {
      const hasEnd = (element.attributes.end ?? element.attributes.dur) !== undefined;
      const span = { start: remap(start), end: hasEnd ? remap(end) : Infinity };
      return createAttributeEdit(text, element, createTimeAttributes(element, span, remap(origin), timeBase));
    });
}
