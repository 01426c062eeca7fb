// ELAN's tiers, with a span for every annotation, whether it has times of its own or not.
import type { Span } from '../../src-shared/span';
import { remapTime } from './timestamps';
import type { SubtitleReadContext } from './document';
import { getChildElements, parseXml, type XmlElement } from './xml';

export interface EafAnnotation extends Span {
  element: XmlElement;
  tier: EafTier;
  /** The annotation whose time slots give this one's span: itself, or one that it refers to one to one. */
  anchor?: EafAnnotation;
}

export interface EafTier {
  name: string;
  element: XmlElement;
  parent?: string;
  annotations: EafAnnotation[];
}

export interface EafDocument {
  text: string;
  root: XmlElement;
  slots: Map<string | undefined, XmlElement>;
  tiers: EafTier[];
  /** The video time, in milliseconds, that corresponds to the file's time 0. */
  origin: number;
}

export const SLOT_REFERENCES = { start: 'TIME_SLOT_REF1', end: 'TIME_SLOT_REF2' } as const;

const MAX_TIME_MS = 1e10;

/** Rounds to whole milliseconds: ELAN writes integers, but scripts write floats. NaN for any other `value`. */
function parseMilliseconds(value = ''): number {
  const ms = /^-?\d+(?:\.\d*)?(?:e[+-]?\d+)?$/i.test(value.trim()) ? Math.round(Number(value)) : NaN;
  return Math.abs(ms) < MAX_TIME_MS ? ms : NaN;
}

/** NaN for a slot with no time. Some programs mark those with a negative value. */
export function getSlotTime(slot: XmlElement | undefined): number {
  const ms = parseMilliseconds(slot?.attributes.TIME_VALUE);
  return ms < 0 ? NaN : ms;
}

/** Interpolates unaligned slots linearly between the nearest aligned ones, as ELAN does. */
function fillSlotTimes(annotations: EafAnnotation[], times: Map<string | undefined, number>): void {
  const pairs = annotations.map(
    ({ element: { attributes } }) => [attributes.TIME_SLOT_REF1, attributes.TIME_SLOT_REF2] as const,
  );
  const next = new Map(pairs);
  const visited = new Set<string | undefined>();
  for (const [first, second] of pairs) {
    if (!times.has(first)) continue;
    const untimed = [];
    let slot = second;
    for (; slot !== undefined && !times.has(slot) && !visited.has(slot); slot = next.get(slot)) {
      visited.add(slot);
      untimed.push(slot);
    }
    const span = { start: times.get(first) ?? NaN, end: times.get(slot) ?? NaN };
    if (Number.isNaN(span.end)) continue;
    const steps = { start: 0, end: untimed.length + 1 };
    untimed.forEach((id, index) => times.set(id, remapTime(index + 1, steps, span)));
  }
}

function sortSiblings(siblings: EafAnnotation[]): EafAnnotation[] {
  const byPreviousId = new Map(siblings.map((sibling) => [sibling.element.attributes.PREVIOUS_ANNOTATION, sibling]));
  const chain = new Set<EafAnnotation>();
  for (
    let next = byPreviousId.get(undefined);
    next && !chain.has(next);
    next = byPreviousId.get(next.element.attributes.ANNOTATION_ID)
  ) {
    chain.add(next);
  }
  return chain.size === siblings.length ? [...chain] : siblings;
}

/** Annotations that refer to one parent share its span evenly. */
function subdivideParentSpans(tier: EafTier, byId: Map<string | undefined, EafAnnotation>): void {
  const childrenByParent = new Map<EafAnnotation, EafAnnotation[]>();
  for (const annotation of tier.annotations) {
    const parent = byId.get(annotation.element.attributes.ANNOTATION_REF ?? '');
    if (parent && !childrenByParent.get(parent)?.push(annotation)) childrenByParent.set(parent, [annotation]);
  }
  for (const [parent, siblings] of childrenByParent) {
    const getBoundary = (index: number) => remapTime(index, { start: 0, end: siblings.length }, parent);
    sortSiblings(siblings).forEach((child, index) => {
      Object.assign(child, {
        start: getBoundary(index),
        end: getBoundary(index + 1),
        anchor: siblings.length === 1 ? parent.anchor : undefined,
      });
    });
  }
}

/** Returns `roots` and all their descendants, each after its parent. */
export function collectTierTree(tiers: EafTier[], roots: EafTier[]): EafTier[] {
  const children = new Map<string | undefined, EafTier[]>();
  for (const tier of tiers) if (!children.get(tier.parent)?.push(tier)) children.set(tier.parent, [tier]);
  const found = new Set(roots);
  for (const { name } of found) for (const child of children.get(name) ?? []) found.add(child);
  return [...found];
}

function readTiers(root: XmlElement, slots: EafDocument['slots'], origin: number): EafTier[] {
  const byId = new Map<string | undefined, EafAnnotation>();
  const tiers = getChildElements(root, 'TIER').map((element) => {
    const { TIER_ID: name = '', PARENT_REF: parent } = element.attributes;
    const tier: EafTier = { name, element, parent, annotations: [] };
    for (const inner of getChildElements(element, 'ANNOTATION').flatMap((wrapper) => getChildElements(wrapper))) {
      const annotation = { start: NaN, end: NaN, element: inner, tier };
      tier.annotations.push(annotation);
      byId.set(inner.attributes.ANNOTATION_ID, annotation);
    }
    return tier;
  });
  const times = new Map<string | undefined, number>();
  for (const [id, slot] of slots) if (!Number.isNaN(getSlotTime(slot))) times.set(id, getSlotTime(slot) + origin);
  const names = new Set<string | undefined>(tiers.map(({ name }) => name));
  for (const tier of collectTierTree(
    tiers,
    tiers.filter(({ parent }) => !names.has(parent)),
  )) {
    const aligned = tier.annotations.filter(({ element }) => element.name === 'ALIGNABLE_ANNOTATION');
    fillSlotTimes(aligned, times);
    for (const annotation of aligned) {
      annotation.start = times.get(annotation.element.attributes.TIME_SLOT_REF1) ?? NaN;
      annotation.end = times.get(annotation.element.attributes.TIME_SLOT_REF2) ?? NaN;
      annotation.anchor = annotation;
    }
    subdivideParentSpans(tier, byId);
  }
  return tiers;
}

function getTimeOrigin(root: XmlElement, videoName?: string): number {
  const media = getChildElements(getChildElements(root, 'HEADER')[0], 'MEDIA_DESCRIPTOR').map(
    ({ attributes }) => attributes,
  );
  const linked = media.find(({ MEDIA_URL: url }) => videoName && url?.endsWith(`/${videoName}`)) ?? media[0];
  return parseMilliseconds(linked?.TIME_ORIGIN) || 0;
}

export function parseEaf(text: string, context: SubtitleReadContext): EafDocument {
  const root = parseXml(text, context);
  const slotElements = getChildElements(getChildElements(root, 'TIME_ORDER')[0], 'TIME_SLOT');
  const slots = new Map(slotElements.map((slot) => [slot.attributes.TIME_SLOT_ID, slot]));
  const origin = getTimeOrigin(root, context.videoName);
  return { text, root, slots, origin, tiers: readTiers(root, slots, origin) };
}
