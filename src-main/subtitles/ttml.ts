import { getExtension, type CueToExport } from '../../src-shared/subtitles';
import { formatTimecode, getExactFps, msToTimecode } from '../../src-shared/timecode';
import { formatTimestamp, isSameSpan } from './timestamps';
import { isTextUnchanged, styleEditedCue } from '../../src-shared/cue-styles';
import type { SubtitleReadContext, StyledCue, SubtitleDocument, SubtitleWriteContext } from './document';
import { joinRenderedItems, detectLineEnding } from './lines';
import { hasSameStructure, spliceCues, type PlacedCue } from './splice';
import { getPositionColumn, getPositionRow } from '../../src-shared/styled-text';
import {
  declareLayout,
  formatAgent,
  formatRegion,
  getLayoutAttributes,
  METADATA_NAMESPACE,
  REGIONS,
} from './ttml-layout';
import { createTtmlTimeBase } from './ttml-time-base';
import { needsPreservedSpaces, STYLING_NAMESPACE, createTtmlStyles, writeTtmlText } from './ttml-text';
import {
  findParagraphs,
  isTimed,
  createPartRetimeEdits,
  createTimeAttributes,
  type TimedParagraph,
} from './ttml-timing';
import {
  applyTextEdits,
  createAttributeEdit,
  getChildElements,
  findDescendants,
  escapeXml,
  getOpeningTag,
  parseXml,
} from './xml';
import { getTextContent, updateTagAttributes, formatElement, type XmlElement } from './xml';

const DEFAULT_ITT_FPS = 25;
const UNTIMED = { begin: undefined, end: undefined, dur: undefined, timeContainer: undefined };

const hasTiming = (element: XmlElement) => isTimed(element) || element.attributes.timeContainer === 'seq';

export function readTtml(text: string, context: SubtitleReadContext): SubtitleDocument {
  const root = parseXml(text, context);
  const [[head], [body]] = [getChildElements(root, 'head'), getChildElements(root, 'body')];
  const timeBase = createTtmlTimeBase(root);
  const styles = createTtmlStyles(root);
  const paragraphs = body ? findParagraphs(body, timeBase, context) : [];
  const cues = paragraphs.map(({ start, end, element, ancestors }) => {
    const text = styles.getPlainText(element, ancestors);
    return { start, end, text, from: element.from, to: element.to, container: ancestors };
  });
  const namespace = getOpeningTag(text, root).includes('xmlns:tts') ? '' : ` ${STYLING_NAMESPACE}`;

  /** A new cue inherits the style and region of `neighbour`. */
  function rewriteParagraph(
    { cue, isOriginal }: PlacedCue,
    neighbour: TimedParagraph,
    keepsSourceTimes: boolean,
    language: string | undefined,
  ): string {
    const sourceParagraph = cue.sourceIndex === undefined ? undefined : paragraphs[cue.sourceIndex];
    const { element } = sourceParagraph ?? neighbour;
    const hasSameTimes = sourceParagraph && keepsSourceTimes && isSameSpan(sourceParagraph, cue);
    const changes: XmlElement['attributes'] = hasSameTimes ? {} : createTimeAttributes(element, cue, 0, timeBase);
    if (!isOriginal) changes['xml:id'] = changes.id = undefined;
    if (!sourceParagraph) changes['ttm:agent'] = undefined;
    Object.assign(changes, getLayoutAttributes(cue));
    if (cue.styleMode === 'base') changes['xml:lang'] = language;
    const oldText = cues[cue.sourceIndex ?? 0].text;
    if (sourceParagraph && isOriginal && isTextUnchanged(cue, oldText)) {
      const parts = hasSameTimes ? [] : createPartRetimeEdits(text, sourceParagraph, cue, timeBase);
      return applyTextEdits(text, [createAttributeEdit(text, element, changes), ...parts], element.from, element.to);
    }
    if (needsPreservedSpaces(cue.text)) changes['xml:space'] = 'preserve';
    const tag = updateTagAttributes(getOpeningTag(text, element), changes);
    const styled = styleEditedCue(cue, sourceParagraph && styles.getStyledText(element, oldText));
    const base =
      sourceParagraph && cue.styleMode === 'replace'
        ? styles.getBaseStyle(element, sourceParagraph.ancestors)
        : undefined;
    return formatElement(tag, writeTtmlText(styled, /^<([\w.-]+:)/.exec(tag)?.[1], namespace, base));
  }

  function rewrite(list: CueToExport[], { onWordTimesLost, language }: SubtitleWriteContext): string {
    for (const cue of list) {
      const { sourceIndex } = cue;
      if (sourceIndex === undefined || isTextUnchanged(cue, cues[sourceIndex].text)) continue;
      if (findDescendants(paragraphs[sourceIndex].element, 'span').some(isTimed)) onWordTimesLost?.(cue);
    }
    const isUnmoved = hasSameStructure(list, cues.length) && list.every((cue, index) => isSameSpan(cue, cues[index]));
    const containers = new Set(isUnmoved ? [] : paragraphs.flatMap(({ ancestors }) => ancestors.filter(hasTiming)));
    const separator =
      detectLineEnding(text) + (/[\r\n]([ \t]*)$/.exec(text.slice(0, cues[0]?.from).slice(-80))?.[1] ?? '');
    const spliced = spliceCues(text, cues, list, separator, (placed, slot) =>
      rewriteParagraph(
        placed,
        paragraphs[slot],
        containers.size === 0 && (isUnmoved || isTimed(paragraphs[slot].element)),
        language,
      ),
    );
    let result = containers.size === 0 ? spliced : removeContainerTiming(spliced, context);
    if (language && list.some(({ styleMode }) => styleMode === 'base'))
      result = applyTextEdits(result, [createAttributeEdit(result, root, { 'xml:lang': language })]);
    const hasLayoutChanges = list.some(({ position, speaker }) => (position ?? speaker) !== undefined);
    return hasLayoutChanges ? declareLayout(result, parseXml(result, context), list) : result;
  }

  const getStyledText = (index: number) =>
    styles.getStyledText(paragraphs[index].element, cues[index].text, paragraphs[index].ancestors);
  const programmeStart =
    timeBase.parseTime(getTextContent(findDescendants(head, 'documentStartOfProgramme')[0])) || undefined;
  const usesTimecodes = root.attributes.timeBase === 'smpte';
  return { cues, getStyledText, rewrite, programmeStart, frameRate: timeBase.frameRate, usesTimecodes };
}

/** A timed `div` would clip a moved cue, so container times are removed once every paragraph has its own. */
function removeContainerTiming(text: string, context: SubtitleReadContext): string {
  const findContainers = (element: XmlElement): XmlElement[] =>
    getChildElements(element).flatMap((child) =>
      child.name === 'body' || child.name === 'div' ? [child, ...findContainers(child)] : [],
    );
  const containers = findContainers(parseXml(text, context)).filter(
    (element) => findDescendants(element, 'p').length > 0,
  );
  return applyTextEdits(
    text,
    containers.map((element) => createAttributeEdit(text, element, UNTIMED)),
  );
}

/** iTunes Timed Text needs SMPTE timecodes and a frame rate. */
function createIttTiming({ fps, warn }: SubtitleWriteContext): { parameters: string; formatTime(ms: number): string } {
  if (!fps) warn(`no video gives the frame rate, so the timecodes are for ${DEFAULT_ITT_FPS} frames a second`);
  const nominal = Math.max(1, Math.round(fps ?? DEFAULT_ITT_FPS));
  const isNtsc = fps !== undefined && getExactFps(fps) === (nominal * 1000) / 1001;
  const rate = { nominal, actual: isNtsc ? getExactFps(fps) : nominal, dropped: 0 };
  return {
    parameters:
      ` xmlns:ttp="http://www.w3.org/ns/ttml#parameter" ttp:timeBase="smpte" ttp:frameRate="${nominal}"` +
      ` ttp:frameRateMultiplier="${isNtsc ? '1000 1001' : '1 1'}" ttp:dropMode="nonDrop"`,
    formatTime: (ms) => formatTimecode(msToTimecode(ms, rate)),
  };
}

export function writeTtml(cues: Iterable<StyledCue>, context: SubtitleWriteContext): string {
  const { language = '', output } = context;
  const { parameters, formatTime } =
    getExtension(output) === 'itt' ? createIttTiming(context) : { parameters: '', formatTime: formatTimestamp };
  const agents = new Map<string, string>();
  const paragraphs = joinRenderedItems(cues, ({ start, end, text, styled }) => {
    const { speaker, position } = styled;
    if (speaker && !agents.has(speaker)) agents.set(speaker, `speaker${agents.size + 1}`);
    const attributes =
      `begin="${formatTime(start)}" end="${formatTime(end)}" region="${REGIONS[getPositionRow(position)].name}"` +
      [' tts:textAlign="left"', '', ' tts:textAlign="right"'][getPositionColumn(position)] +
      (speaker ? ` ttm:agent="${agents.get(speaker)}"` : '') +
      (needsPreservedSpaces(text) ? ' xml:space="preserve"' : '');
    return `      <p ${attributes}>${writeTtmlText(styled)}</p>\n`;
  });
  const agentElements = [...agents].map(([name, id]) => `      ${formatAgent(name, id)}\n`);
  const regions = REGIONS.map((region) => `      ${formatRegion(region, region.name)}\n`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<tt xmlns="http://www.w3.org/ns/ttml" ${STYLING_NAMESPACE} ${METADATA_NAMESPACE}${parameters} xml:lang="${escapeXml(language)}">
  <head>
    <metadata>
${agentElements.join('')}    </metadata>
    <layout>
${regions.join('')}    </layout>
  </head>
  <body>
    <div>
${paragraphs}    </div>
  </body>
</tt>
`;
}
