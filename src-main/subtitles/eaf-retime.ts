// Retimes annotations within their tier. Time slots may be shared, and other tiers may depend on this one.
import { lowerBound } from '../../src-shared/numbers';
import type { Span } from '../../src-shared/span';
import { remapTime, isSameSpan } from './timestamps';
import {
  SLOT_REFERENCES,
  getSlotTime,
  collectTierTree,
  type EafAnnotation,
  type EafDocument,
  type EafTier,
} from './eaf-tiers';
import { detectLineEnding } from './lines';
import { createAttributeEdit, type TextEdit, type XmlElement } from './xml';

type Moves = Map<EafAnnotation, Span>;

function hasOverlaps(spans: Span[]): boolean {
  const sorted = spans.toSorted((a, b) => a.start - b.start || a.end - b.end);
  return sorted.some((span, index) => span.end < span.start || span.start < sorted[index - 1]?.end);
}

function moveDependents(eaf: EafDocument, tier: EafTier, moves: Moves): void {
  const parents = tier.annotations.toSorted((a, b) => a.end - b.end);
  const ends = parents.map(({ end }) => end);
  for (const child of collectTierTree(eaf.tiers, [tier])
    .slice(1)
    .flatMap(({ annotations }) => annotations)) {
    const parent = parents[lowerBound(ends, child.end)];
    const moved = moves.get(parent);
    if (!moved || child.anchor !== child || child.start < parent.start) continue;
    moves.set(child, { start: remapTime(child.start, parent, moved), end: remapTime(child.end, parent, moved) });
  }
}

/** The first annotation that references a slot keeps it. Those that need a different time get a copy. */
function createSlotEdits({ text, slots, tiers, origin }: EafDocument, moves: Moves): TextEdit[] {
  const edits: TextEdit[] = [];
  const idsByTime = new Map<XmlElement, Map<number, string>>();
  for (const annotation of tiers.flatMap(({ annotations }) => annotations)) {
    const references: XmlElement['attributes'] = {};
    for (const edge of ['start', 'end'] as const) {
      const id = annotation.element.attributes[SLOT_REFERENCES[edge]] ?? '';
      const slot = slots.get(id);
      const moved = moves.get(annotation);
      if (!slot || (Number.isNaN(getSlotTime(slot)) && (annotation.tier.parent || !moved))) continue;
      const time = moved ? moved[edge] - origin : getSlotTime(slot);
      const ids = idsByTime.get(slot) ?? new Map([[time, id]]);
      if (!idsByTime.has(slot) && time !== getSlotTime(slot))
        edits.push(createAttributeEdit(text, slot, { TIME_VALUE: `${time}` }));
      idsByTime.set(slot, ids);
      if (!ids.has(time)) {
        let copyId = `${id}-${ids.size}`;
        while (slots.has(copyId)) copyId += 'a';
        ids.set(time, copyId);
        const element = `<TIME_SLOT TIME_SLOT_ID="${copyId}" TIME_VALUE="${time}"/>`;
        edits.push({ from: slot.to, to: slot.to, text: `${detectLineEnding(text)}        ${element}` });
      }
      if (ids.get(time) !== id) references[SLOT_REFERENCES[edge]] = ids.get(time);
    }
    if (Object.keys(references).length > 0) edits.push(createAttributeEdit(text, annotation.element, references));
  }
  return edits;
}

/**
 * Returns undefined if ELAN's constraints forbid the new times: an overlap, or moving a subdivision of another
 * annotation.
 */
export function createRetimeEdits(
  eaf: EafDocument,
  annotations: EafAnnotation[],
  spans: Span[],
): TextEdit[] | undefined {
  const moves: Moves = new Map();
  for (const [index, annotation] of annotations.entries()) {
    if (isSameSpan(annotation, spans[index])) continue;
    if (!annotation.anchor || annotation.anchor.tier.parent) return undefined;
    moves.set(annotation.anchor, spans[index]);
  }
  for (const tier of new Set([...moves.keys()].map((annotation) => annotation.tier))) {
    if (hasOverlaps(tier.annotations.map((annotation) => moves.get(annotation) ?? annotation))) return undefined;
    moveDependents(eaf, tier, moves);
  }
  return createSlotEdits(eaf, moves);
}
