import { basename, dirname, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { UserError } from '../../src-shared/errors';
import { normalizeCueText } from '../../src-shared/styled-text';
import { shiftSpan, type Span } from '../../src-shared/span';
import { getExtension, type CueToExport } from '../../src-shared/subtitles';
import type { SubtitleWriteContext } from './document';
import { parseEaf, type EafDocument } from './eaf-tiers';
import { detectLineEnding } from './lines';
import { applyTextEdits, getChildElements, escapeXml, type TextEdit } from './xml';

export const SIGNCUE_LINGUISTIC_TYPE = 'signcue';
const TYPE_ELEMENT = `    <LINGUISTIC_TYPE GRAPHIC_REFERENCES="false" LINGUISTIC_TYPE_ID="${SIGNCUE_LINGUISTIC_TYPE}" TIME_ALIGNABLE="true"/>\n`;
const MEDIA_TYPES = new Map(
  Object.entries({ mp4: 'video/mp4', m4v: 'video/mp4', mov: 'video/quicktime', mpg: 'video/mpeg' }),
);
const MAX_LANES = 100;

/** ELAN allows no overlap within a tier, so overlapping cues go to further tiers with this after their name. */
export const OVERLAP_TIER_SUFFIX = / \(overlap \d+\)$/;

type Entry = Span & { text: string };

function partitionIntoLanes(entries: Entry[]): Entry[][] {
  const lanes: Entry[][] = [[]];
  for (const entry of entries.toSorted((a, b) => a.start - b.start)) {
    const lane = lanes.find((others) => (others.at(-1)?.end ?? 0) <= entry.start);
    if (lane || lanes.length === MAX_LANES) (lane ?? lanes[MAX_LANES - 1]).push(entry);
    else lanes.push([entry]);
  }
  return lanes;
}

/** Entries by tier name. */
type TierEntries = Record<string, Entry[]>;

/** The edited tier contains every cue at its final time. */
export function getSpanTiers(cues: CueToExport[]): TierEntries {
  const collectEntries = (getSpan: (cue: CueToExport) => Span | undefined) =>
    cues.flatMap((cue) => {
      const span = getSpan(cue);
      return span ? [{ start: span.start, end: span.end, text: cue.text }] : [];
    });
  return {
    prior: collectEntries((cue) => cue.prior),
    predicted: collectEntries((cue) => cue.predicted),
    edited: collectEntries((cue) => cue),
  };
}

/** Annotation ids continue from `lastId`. */
function writeTiers(tiers: TierEntries, { nameSuffix = '', lastId = 0, origin = 0 }) {
  const slots: { id: string; time: number }[] = [];
  let id = lastId;
  const addSlot = (time: number, edge: number) =>
    slots[slots.push({ id: `ts${2 * id + edge}`, time: Math.max(time - origin, 0) }) - 1].id;
  const writeAnnotation = ({ start, end, text }: Entry) => `        <ANNOTATION>
            <ALIGNABLE_ANNOTATION ANNOTATION_ID="a${++id}" TIME_SLOT_REF1="${addSlot(start, -1)}" TIME_SLOT_REF2="${addSlot(end, 0)}">
                <ANNOTATION_VALUE>${escapeXml(text)}</ANNOTATION_VALUE>
            </ALIGNABLE_ANNOTATION>
        </ANNOTATION>\n`;
  const tierElements = Object.entries(tiers).flatMap(([name, list]) =>
    partitionIntoLanes(list).map((lane, index) => {
      const tierId = name + nameSuffix + (index > 0 ? ` (overlap ${index + 1})` : '');
      return `    <TIER LINGUISTIC_TYPE_REF="${SIGNCUE_LINGUISTIC_TYPE}" TIER_ID="${tierId}">\n${lane.map(writeAnnotation).join('')}    </TIER>\n`;
    }),
  );
  slots.sort((a, b) => a.time - b.time);
  const slotElements = slots.map(
    (slot) => `        <TIME_SLOT TIME_SLOT_ID="${slot.id}" TIME_VALUE="${slot.time}"/>\n`,
  );
  return { slots: slotElements.join(''), tiers: tierElements.join(''), lastId: id };
}

function formatMediaDescriptor({ video, output }: SubtitleWriteContext): string {
  if (!video) return '';
  const relativePath = relative(dirname(resolve(output)), resolve(video)).replaceAll(sep, '/');
  // ELAN reads these as paths, with no percent escapes.
  const [url, relativeUrl] = [
    decodeURIComponent(pathToFileURL(video).href),
    relativePath.startsWith('../') ? relativePath : `./${relativePath}`,
  ].map(escapeXml);
  const type = MEDIA_TYPES.get(getExtension(video)) ?? 'video/*';
  return `        <MEDIA_DESCRIPTOR MEDIA_URL="${url}" MIME_TYPE="${type}" RELATIVE_MEDIA_URL="${relativeUrl}"/>\n`;
}

export function writeEaf(cues: CueToExport[], context: SubtitleWriteContext): string {
  const { slots, tiers, lastId } = writeTiers(getSpanTiers(cues), {});
  return `<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT AUTHOR="" DATE="${new Date().toISOString().slice(0, 19)}Z" FORMAT="3.0" VERSION="3.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">
    <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds">
${formatMediaDescriptor(context)}        <PROPERTY NAME="lastUsedAnnotationId">${lastId}</PROPERTY>
    </HEADER>
    <TIME_ORDER>
${slots}    </TIME_ORDER>
${tiers}${TYPE_ELEMENT}</ANNOTATION_DOCUMENT>
`;
}

/** Adds `newTiers` to a file that has annotations, and leaves those as they are. */
export function createAddTierEdits(
  { text, root, slots, tiers, origin }: EafDocument,
  newTiers: TierEntries,
): TextEdit[] {
  const names = new Set(tiers.map(({ name }) => name));
  let nameSuffix = '';
  for (let copy = 2; Object.keys(newTiers).some((name) => names.has(name + nameSuffix)); copy++) {
    nameSuffix = ` ${copy}`;
  }
  let lastId = 0;
  for (const [, number] of text.matchAll(/_ID\s*=\s*["'](?:a|ts)(\d{1,12})["']/g))
    lastId = Math.max(lastId, Number(number));
  const added = writeTiers(newTiers, { nameSuffix, lastId, origin });
  const hasType = getChildElements(root, 'LINGUISTIC_TYPE').some(
    ({ attributes }) => attributes.LINGUISTIC_TYPE_ID === SIGNCUE_LINGUISTIC_TYPE,
  );
  const createInsertion = (offset: number, lines: string) => ({
    from: offset,
    to: offset,
    text: `\n${lines}`.trimEnd().replaceAll('\n', detectLineEnding(text)),
  });
  const counters = getChildElements(getChildElements(root, 'HEADER')[0], 'PROPERTY').filter(
    ({ attributes, children }) => attributes.NAME === 'lastUsedAnnotationId' && children.length > 0,
  );
  return [
    ...counters.map(({ contentFrom, contentTo }) => ({ from: contentFrom, to: contentTo, text: `${added.lastId}` })),
    createInsertion([...slots.values()].at(-1)?.to ?? getChildElements(root, 'TIME_ORDER')[0].contentFrom, added.slots),
    createInsertion(tiers[tiers.length - 1].element.to, added.tiers + (hasType ? '' : TYPE_ELEMENT)),
  ];
}

/** Adds a tier named `captions-LANGUAGE` for each extra track. `offsetMs` is the file time of the video's first frame. */
export function addLanguageTiers(text: string, context: SubtitleWriteContext, offsetMs = 0): string {
  const { extraTracks = [], output, video } = context;
  if (extraTracks.length === 0) return text;
  const eaf = parseEaf(text, {
    name: output,
    videoName: video && basename(video),
    warn() {},
    error: (_offset, message) => new UserError(`Cannot write ${output}: ${message}.`),
  });
  const tiers = extraTracks.map(({ language, cues }) => [
    `captions-${language}`,
    cues.map((cue) => ({ ...shiftSpan(cue, offsetMs), text: normalizeCueText(cue.text) })),
  ]);
  return applyTextEdits(text, createAddTierEdits(eaf, Object.fromEntries(tiers)));
}
