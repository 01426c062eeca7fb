// An XML tree with source offsets, so that an edit preserves every other character.
import { Parser } from 'htmlparser2';
import type { SubtitleReadContext } from './document';
import { checkLimit } from './limits';

export interface XmlElement {
  /** Names have no prefix here: old files put the same names in other namespaces. */
  name: string;
  attributes: Record<string, string | undefined>;
  children: readonly (XmlElement | string)[];
  from: number;
  contentFrom: number;
  contentTo: number;
  to: number;
}

export interface TextEdit {
  from: number;
  to: number;
  text: string;
}

const NO_CHILDREN: XmlElement['children'] = [];
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

export const escapeXml = (text: string): string => text.replace(/[&<>"]/g, (character) => ESCAPES[character]);

const getLocalName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** Entities that a document defines for itself are never expanded or fetched. */
export function parseXml(text: string, context: SubtitleReadContext): XmlElement {
  const openElements: XmlElement[] = [];
  // Children are buffered until their parent closes, so that each array is allocated once at its final size.
  const nodes: (XmlElement | string)[] = [];
  const firstChildren: number[] = [];
  let root: XmlElement | undefined;
  let from = 0;
  let count = 0;
  const parser: Parser = new Parser(
    {
      onopentagname: () => void (from = text.lastIndexOf('<', parser.endIndex - 1)),
      onopentag(name, attributes) {
        const to = parser.endIndex + 1;
        for (const key in attributes) if (key.includes(':')) attributes[getLocalName(key)] = attributes[key];
        const element = {
          name: getLocalName(name),
          attributes,
          children: NO_CHILDREN,
          from,
          contentFrom: to,
          contentTo: to,
          to,
        };
        if (root && openElements.length === 0) throw context.error(from, 'a second document begins here');
        root ??= element;
        firstChildren.push(nodes.push(element));
        checkLimit(context.name, 'levels of XML nesting', openElements.push(element));
        checkLimit(context.name, 'XML elements', ++count);
      },
      ontext: (data) => void nodes.push(data),
      onclosetag(name, isImplied) {
        const element = openElements.pop();
        const firstChild = firstChildren.pop() ?? 0;
        if (element && firstChild < nodes.length) element.children = nodes.splice(firstChild);
        if (element && !isImplied) {
          element.contentTo = text.lastIndexOf('</', parser.endIndex);
          element.to = text.indexOf('>', parser.endIndex) + 1;
        } else if (!element || (text[element.to - 2] !== '/' && element.name !== 'br')) {
          throw context.error(element?.from ?? text.length, `<${name}> is never closed. The file may be cut short`);
        }
      },
    },
    // The source text stays in memory anyway, so substrings need no copies.
    { xmlMode: true, detachStrings: false },
  );
  parser.end(text);
  if (!root) throw context.error(0, 'the file is cut short');
  return root;
}

export const getChildElements = (element: XmlElement | undefined, name?: string): XmlElement[] =>
  element?.children.filter(
    (child): child is XmlElement => typeof child !== 'string' && (name ?? child.name) === child.name,
  ) ?? [];

export const findDescendants = (element: XmlElement | undefined, name: string): XmlElement[] =>
  getChildElements(element).flatMap((child) => (child.name === name ? [child] : findDescendants(child, name)));

export const getTextContent = (element: XmlElement | undefined): string =>
  element?.children.map((child) => (typeof child === 'string' ? child : getTextContent(child))).join('') ?? '';

/** Changes attributes in an opening tag. `undefined` removes one. */
export function updateTagAttributes(tag: string, changes: Record<string, string | undefined>): string {
  const missing = new Map(Object.entries(changes));
  const changed = tag.replace(/(\s)([^\s=]+)(\s*=\s*)("[^"]*"|'[^']*')/g, (match, space, name, equals, quoted) => {
    if (!missing.delete(name)) return match;
    const value = changes[name];
    return value === undefined ? '' : `${space}${name}${equals}${quoted[0]}${escapeXml(value)}${quoted[0]}`;
  });
  const added = [...missing].map(([name, value]) => (value === undefined ? '' : ` ${name}="${escapeXml(value)}"`));
  return changed.replace(/\/?>$/, (end) => added.join('') + end);
}

export const getOpeningTag = (text: string, element: XmlElement): string =>
  text.slice(element.from, element.contentFrom);

export const createAttributeEdit = (
  text: string,
  element: XmlElement,
  changes: XmlElement['attributes'],
): TextEdit => ({
  from: element.from,
  to: element.contentFrom,
  text: updateTagAttributes(getOpeningTag(text, element), changes),
});

/** Returns the element for the opening tag `tag`, which may be self-closing, with `content`. */
export const formatElement = (tag: string, content: string): string =>
  `${tag.replace(/\/>$/, '>')}${content}</${/^<([^\s/>]+)/.exec(tag)?.[1]}>`;

/** Returns `text` from `from` to `to` with `edits` applied. The edits must not overlap. */
export function applyTextEdits(text: string, edits: TextEdit[], from = 0, to = text.length): string {
  let result = '';
  let cursor = from;
  for (const edit of edits.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    result += text.slice(cursor, edit.from) + edit.text;
    cursor = edit.to;
  }
  return result + text.slice(cursor, to);
}
