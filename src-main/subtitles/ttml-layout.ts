// Regions and agents for the positions and speakers that the user set in an existing TTML document.
import { getPositionColumn, getPositionRow } from '../../src-shared/styled-text';
import type { CueToExport } from '../../src-shared/subtitles';
import { STYLING_NAMESPACE } from './ttml-text';
import {
  applyTextEdits,
  createAttributeEdit,
  escapeXml,
  findDescendants,
  formatElement,
  getChildElements,
  getOpeningTag,
  type TextEdit,
  type XmlElement,
} from './xml';

export const METADATA_NAMESPACE = 'xmlns:ttm="http://www.w3.org/ns/ttml#metadata"';

/** By position row. They do not overlap, since IMSC forbids that of regions that are shown together. */
export const REGIONS = [
  { name: 'bottom', top: 62, height: 28, align: 'after' },
  { name: 'middle', top: 38, height: 24, align: 'center' },
  { name: 'top', top: 10, height: 28, align: 'before' },
];

/** The prefix keeps their ids distinct from those of the document. */
const ADDED_REGIONS = REGIONS.map((region) => ({ ...region, id: `signcue-${region.name}` }));

export const formatRegion = ({ top, height, align }: (typeof REGIONS)[number], id: string, prefix = ''): string =>
  `<${prefix}region xml:id="${id}" tts:origin="10% ${top}%" tts:extent="80% ${height}%" tts:displayAlign="${align}" tts:textAlign="center"/>`;

/** Hexadecimal, so that any name gives a valid id and the same one in every export. */
const getAgentId = (speaker: string): string => `speaker-${Buffer.from(speaker).toString('hex')}`;

export const formatAgent = (name: string, id: string): string =>
  `<ttm:agent xml:id="${id}" type="person"><ttm:name type="full">${escapeXml(name)}</ttm:name></ttm:agent>`;

/** The attribute changes for the paragraph of `cue`. `declareLayout` defines what they refer to. */
export function getLayoutAttributes({ position, speaker }: CueToExport): XmlElement['attributes'] {
  return {
    ...(position !== undefined && {
      region: ADDED_REGIONS[getPositionRow(position)].id,
      'tts:textAlign': ['left', 'center', 'right'][getPositionColumn(position)],
      'tts:origin': undefined,
      'tts:extent': undefined,
      'tts:displayAlign': undefined,
    }),
    ...(speaker !== undefined && { 'ttm:agent': speaker ? getAgentId(speaker) : undefined }),
  };
}

/**
 * A paragraph is hidden if its region differs from an ancestor's, or if it has none while the document declares some.
 * So each paragraph gets its own region, and its ancestors lose theirs.
 */
function createRegionEdits(text: string, element: XmlElement, inheritedRegion: string | undefined): TextEdit[] {
  const { region = inheritedRegion } = element.attributes;
  if (element.name === 'p') return [createAttributeEdit(text, element, { region })];
  return [
    createAttributeEdit(text, element, { region: undefined }),
    ...getChildElements(element)
      .filter(({ name }) => name === 'div' || name === 'p')
      .flatMap((child) => createRegionEdits(text, child, region)),
  ];
}

function createInsertion(text: string, parent: XmlElement, content: string, offset = parent.contentTo): TextEdit {
  const tag = getOpeningTag(text, parent);
  return tag.endsWith('/>')
    ? { from: parent.from, to: parent.to, text: formatElement(tag, content) }
    : { from: offset, to: offset, text: content };
}

/** Adds the regions, agents and namespaces that `getLayoutAttributes` used for `cues`. `root` is the parsed `text`. */
export function declareLayout(text: string, root: XmlElement, cues: CueToExport[]): string {
  const rootTag = getOpeningTag(text, root);
  const prefix = /^<([\w.-]+:)/.exec(rootTag)?.[1] ?? '';
  const wrap = (name: string, content: string): string => content && formatElement(`<${prefix}${name}>`, content);
  const [[head], [body]] = [getChildElements(root, 'head'), getChildElements(root, 'body')];
  const [layout] = getChildElements(head, 'layout');
  const declaredRegions = findDescendants(head, 'region');
  const ids = new Set([...declaredRegions, ...findDescendants(head, 'agent')].map(({ attributes }) => attributes.id));
  const hasPositions = cues.some(({ position }) => position !== undefined);

  const regions = ADDED_REGIONS.filter(({ id }) => hasPositions && !ids.has(id))
    .map((region) => formatRegion(region, region.id, prefix))
    .join('');
  const agents = [...new Set(cues.flatMap(({ speaker }) => speaker || []))]
    .flatMap((speaker) => (ids.has(getAgentId(speaker)) ? [] : formatAgent(speaker, getAgentId(speaker))))
    .join('');
  const namespaces = [STYLING_NAMESPACE, METADATA_NAMESPACE].filter((name) => !rootTag.includes(name.split('=')[0]));

  const edits = [{ from: root.contentFrom - 1, to: root.contentFrom - 1, text: ['', ...namespaces].join(' ') }];
  const [metadata, newLayout] = [wrap('metadata', agents), layout ? '' : wrap('layout', regions)];
  if (!head) edits.push(createInsertion(text, root, wrap('head', metadata + newLayout), root.contentFrom));
  else if (head.children.length === 0) edits.push(createInsertion(text, head, metadata + newLayout));
  else edits.push(createInsertion(text, head, metadata, head.contentFrom), createInsertion(text, head, newLayout));
  if (layout && regions) edits.push(createInsertion(text, layout, regions));
  const defaultRegion = declaredRegions.length === 0 ? ADDED_REGIONS[0].id : undefined;
  return applyTextEdits(text, hasPositions ? [...edits, ...createRegionEdits(text, body, defaultRegion)] : edits);
}
