// Writes a list of cues into the text ranges of a file's original cues, and preserves everything between them.
import type { CueToExport } from '../../src-shared/subtitles';
import { joinRenderedItems } from './lines';

export interface CueSlot {
  from: number;
  to: number;
  /** Cues are reordered only within one container, such as a TTML `div`. */
  container?: unknown;
}

export interface PlacedCue {
  cue: CueToExport;
  /** Index in the new list. */
  position: number;
  /** False for a new cue and for the later parts of a split one, which must not repeat an identifier. */
  isOriginal: boolean;
}

export const hasSameStructure = (cues: CueToExport[], sourceCount: number): boolean =>
  cues.length === sourceCount && cues.every((cue, index) => cue.sourceIndex === index);

/**
 * Returns the cues for each slot. Source cues fill the slots of retained cues in their new order; a new cue joins its
 * predecessor's slot.
 */
export function assignCuesToSlots(slots: CueSlot[], cues: CueToExport[]): PlacedCue[][] {
  if (hasSameStructure(cues, slots.length)) return cues.map((cue, position) => [{ cue, position, isOriginal: true }]);
  const unplaced = new Uint8Array(slots.length);
  for (const { sourceIndex } of cues) if (sourceIndex !== undefined) unplaced[sourceIndex] = 1;
  const freeSlots = new Map<unknown, number[]>();
  for (let index = slots.length - 1; index >= 0; index--) {
    const { container } = slots[index];
    if (!freeSlots.has(container)) freeSlots.set(container, []);
    if (unplaced[index]) freeSlots.get(container)?.push(index);
  }
  const placed = slots.map((): PlacedCue[] => []);
  let slot = 0;
  cues.forEach((cue, position) => {
    const { sourceIndex = -1 } = cue;
    const isOriginal = unplaced[sourceIndex] === 1;
    if (isOriginal) {
      unplaced[sourceIndex] = 0;
      slot = freeSlots.get(slots[sourceIndex].container)?.pop() ?? slot;
    }
    placed[slot].push({ cue, position, isOriginal });
  });
  return placed;
}

export function spliceCues(
  text: string,
  slots: CueSlot[],
  cues: CueToExport[],
  separator: string,
  render: (placed: PlacedCue, slotIndex: number) => string,
): string {
  const restructured = !hasSameStructure(cues, slots.length);
  let cursor = 0;
  const spliced = joinRenderedItems(assignCuesToSlots(slots, cues), (placed, index) => {
    const gap = text.slice(cursor, slots[index].from);
    cursor = slots[index].to;
    if (placed.length === 0) while (/\s/.test(text[cursor] ?? '')) cursor++;
    const before = restructured && index > 0 && gap && !gap.trim() ? separator : gap;
    return placed.reduce((written, cue, order) => written + (order > 0 ? separator : '') + render(cue, index), before);
  });
  return spliced + text.slice(cursor);
}
