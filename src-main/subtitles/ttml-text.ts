import { parseColor } from '../../src-shared/colors';
import {
  splitRunsIntoLines,
  PLAIN_STYLE,
  toNumpadPosition,
  quantizeRow,
  normalizeCueText,
  fromPlainText,
  writeRuns,
  type TextRun,
  type TextStyle,
  type StyledText,
} from '../../src-shared/styled-text';
import { getChildElements, findDescendants, escapeXml, getTextContent, type XmlElement } from './xml';

type Properties = XmlElement['attributes'];

interface ComputedStyle {
  properties: Properties;
  style: TextStyle;
  position?: number;
}

export const STYLING_NAMESPACE = 'xmlns:tts="http://www.w3.org/ns/ttml#styling"';

const PROPERTIES = new Set(
  'color fontStyle fontWeight textDecoration textAlign space region agent origin extent displayAlign'.split(' '),
);
const COLLAPSIBLE_WHITESPACE = /[ \t\r\n]{2,}|[\t\r\n]/g;
const COLUMNS = new Map([
  ['left', 0],
  ['start', 0],
  ['right', 2],
  ['end', 2],
]);
const MAX_STYLE_CHAIN = 20;

function toTextStyle({ color, fontStyle, fontWeight, textDecoration }: Properties): TextStyle {
  const style = {
    italic: fontStyle === 'italic' || fontStyle === 'oblique',
    bold: fontWeight === 'bold',
    underline: textDecoration?.includes('underline'),
    strike: textDecoration?.includes('lineThrough'),
    color: parseColor(color),
  };
  return Object.values(style).some(Boolean) ? style : PLAIN_STYLE;
}

function computePosition({ origin = '0% 0%', extent = '100% 100%', displayAlign, textAlign = '' }: Properties): number {
  const [top, height] = [origin, extent].map((pair) => Number(/ ([\d.]{1,20})%\s*$/.exec(pair)?.[1]) / 100);
  const hasPosition = displayAlign !== undefined || top > 0;
  const yFraction = top + height * (displayAlign === 'after' ? 1 : displayAlign === 'center' ? 0.5 : 0);
  return toNumpadPosition(hasPosition ? quantizeRow(yFraction) : 0, COLUMNS.get(textAlign) ?? 1);
}

export interface TtmlStyles {
  getPlainText(paragraph: XmlElement, ancestors: XmlElement[]): string;
  /** `text` is its plain text. Without `ancestors`, it has only its spans' own styles. */
  getStyledText(paragraph: XmlElement, text: string, ancestors?: XmlElement[]): StyledText;
  /** The style that the paragraph's spans inherit. */
  getBaseStyle(paragraph: XmlElement, ancestors: XmlElement[]): TextStyle;
}

/** Calls `onText` for each text fragment of a paragraph, with whitespace collapsed and a line feed for each `br`. */
function walkText(
  element: XmlElement,
  state: Properties,
  enter: (child: XmlElement, outer: Properties) => Properties,
  onText: (text: string, state: Properties) => void,
  line = { endsInSpace: false },
): void {
  for (const child of element.children) {
    if (typeof child === 'string') {
      const collapsed = state.space === 'preserve' ? child : child.replace(COLLAPSIBLE_WHITESPACE, ' ');
      onText(
        line.endsInSpace && state.space !== 'preserve' && collapsed[0] === ' ' ? collapsed.slice(1) : collapsed,
        state,
      );
      line.endsInSpace = collapsed.endsWith(' ');
    } else if (child.name !== 'metadata' && child.name !== 'desc') {
      if (child.name === 'br') onText('\n', state);
      if (child.children.length > 0) walkText(child, enter(child, state), enter, onText, line);
    }
  }
}

const inheritSpaceMode = ({ attributes }: XmlElement, outer: Properties): Properties =>
  attributes.space ? attributes : outer;

export function createTtmlStyles(root: XmlElement): TtmlStyles {
  const [head] = getChildElements(root, 'head');
  const indexById = (name: string) =>
    new Map(findDescendants(head, name).map((element) => [element.attributes.id, element]));
  const [styles, regions, agents] = [indexById('style'), indexById('region'), indexById('agent')];
  const resolved = new Map<XmlElement, Properties>();

  function getDeclaredProperties(element: XmlElement, depth = 0): Properties {
    const named = element.attributes.style?.split(/\s+/).map((id) => styles.get(id)) ?? [];
    const properties: Properties = {};
    for (const style of element.name === 'region' ? [...named, ...getChildElements(element, 'style')] : named) {
      Object.assign(properties, resolveStyle(style, depth + 1));
    }
    for (const name in element.attributes) if (PROPERTIES.has(name)) properties[name] = element.attributes[name];
    return properties;
  }

  function resolveStyle(element: XmlElement | undefined, depth = 0): Properties | undefined {
    if (!element || depth > MAX_STYLE_CHAIN) return undefined;
    if (!resolved.has(element)) {
      // Style references may form a cycle.
      resolved.set(element, {});
      resolved.set(element, getDeclaredProperties(element, depth));
    }
    return resolved.get(element);
  }

  const inheritProperties = (element: XmlElement, outer: Properties) =>
    Object.assign({}, outer, getDeclaredProperties(element));

  // Thousands of paragraphs share a few computed styles.
  const computedStyleCache = new Map<XmlElement[], Map<string, ComputedStyle>>();

  function computeStyle(paragraph: XmlElement, ancestors: XmlElement[]): ComputedStyle {
    let key = '';
    for (const name in paragraph.attributes) {
      if (name === 'style' || PROPERTIES.has(name)) key += `${name}<${paragraph.attributes[name]}<`;
    }
    const stylesByKey = computedStyleCache.get(ancestors) ?? new Map();
    computedStyleCache.set(ancestors, stylesByKey);
    if (!stylesByKey.has(key)) {
      const specified = [root, ...ancestors, paragraph].reduce(
        (outer: Properties, element) => inheritProperties(element, outer),
        {},
      );
      const properties = {
        ...resolveStyle(specified.region === undefined ? undefined : regions.get(specified.region)),
        ...specified,
      };
      stylesByKey.set(key, { properties, style: toTextStyle(properties), position: computePosition(properties) });
    }
    return stylesByKey.get(key);
  }

  function getPlainText(paragraph: XmlElement, ancestors: XmlElement[]): string {
    const spaces = paragraph.attributes.space
      ? paragraph
      : (ancestors.findLast(({ attributes }) => attributes.space) ?? root);
    let text = '';
    walkText(paragraph, spaces.attributes, inheritSpaceMode, (fragment) => (text += fragment));
    return normalizeCueText(text);
  }

  function getStyledText(paragraph: XmlElement, text: string, ancestors?: XmlElement[]): StyledText {
    const defaultStyle: ComputedStyle = { properties: { space: paragraph.attributes.space }, style: PLAIN_STYLE };
    const { properties, style, position } = ancestors ? computeStyle(paragraph, ancestors) : defaultStyle;
    const agent = properties.agent && agents.get(properties.agent);
    const speaker = (agent && getTextContent(getChildElements(agent, 'name')[0]).trim()) || undefined;
    const hasSpans = paragraph.children.some((child) => typeof child !== 'string' && child.children.length > 0);
    if (!hasSpans) return { lines: fromPlainText(text, style).lines, position, speaker };
    const runs: TextRun[] = [];
    walkText(paragraph, properties, inheritProperties, (text, specified) =>
      runs.push({ text, style: specified === properties ? style : toTextStyle(specified) }),
    );
    return { lines: splitRunsIntoLines(runs), position, speaker };
  }
  return {
    getPlainText,
    getStyledText,
    getBaseStyle: (paragraph, ancestors) => computeStyle(paragraph, ancestors).style,
  };
}

const formatDecoration = ({ underline, strike }: TextStyle): string =>
  [underline && 'underline', strike && 'lineThrough'].filter(Boolean).join(' ') || 'none';

/**
 * `prefix` is that of the document's elements, and `namespace` declares `tts:` where the document does not. A span is
 * written where a run differs from `base`.
 */
export function writeTtmlText({ lines }: StyledText, prefix = '', namespace = '', base = PLAIN_STYLE): string {
  const writeRun = ({ text, style }: TextRun) => {
    if (style === base) return escapeXml(text);
    const decoration = formatDecoration(style);
    const attributes =
      (!style.italic === !base.italic ? '' : ` tts:fontStyle="${style.italic ? 'italic' : 'normal'}"`) +
      (!style.bold === !base.bold ? '' : ` tts:fontWeight="${style.bold ? 'bold' : 'normal'}"`) +
      (decoration === formatDecoration(base) ? '' : ` tts:textDecoration="${decoration}"`) +
      (style.color === base.color ? '' : ` tts:color="${style.color ?? 'white'}"`);
    return attributes ? `<${prefix}span${namespace}${attributes}>${escapeXml(text)}</${prefix}span>` : escapeXml(text);
  };
  return lines.map((line) => writeRuns(line, writeRun)).join(`<${prefix}br/>`);
}

/** TTML collapses this whitespace unless `xml:space` is "preserve". */
export const needsPreservedSpaces = (text: string): boolean => / {2}|\t/.test(text);
