import { lowerBound } from '../../../src-shared/numbers';
import { getSpanDuration, type Span } from '../../../src-shared/span';

type TimedText = Span & { text: string };

export interface TranslationPair {
  reference: string;
  hypothesis: string;
}

interface CueNode extends TimedText {
  isReference: boolean;
  /** The cue of the other file that overlaps it most. */
  partner?: CueNode;
  overlap: number;
  /** Union-find parent: cues with one root are scored together. */
  parent?: CueNode;
}

const compareByStart = (a: Span, b: Span) => a.start - b.start;
const findRoot = (cue: CueNode): CueNode => (cue.parent ? (cue.parent = findRoot(cue.parent)) : cue);

function union(cue: CueNode, other: CueNode): void {
  if (findRoot(cue) !== findRoot(other)) findRoot(cue).parent = findRoot(other);
}

function findPartners(sorted: CueNode[]): void {
  const open: CueNode[][] = [[], []];
  for (const cue of sorted) {
    const [ownSide, otherSide] = cue.isReference ? [0, 1] : [1, 0];
    open[otherSide] = open[otherSide].filter(({ end }) => end > cue.start);
    for (const other of open[otherSide]) {
      const overlap = Math.min(cue.end, other.end) - cue.start;
      if (overlap > cue.overlap) Object.assign(cue, { partner: other, overlap });
      if (overlap > other.overlap) Object.assign(other, { partner: cue, overlap });
    }
    open[ownSide].push(cue);
  }
}

/**
 * Pairs the texts of two files that segment the video differently. A predicted cue joins the reference cue that it
 * overlaps most, and a reference cue joins a predicted cue that covers at least half of it. A prediction with no
 * overlap joins the nearest reference so that it is penalised: chrF ignores a hypothesis whose reference is empty.
 */
export function pairTextsByTime(
  references: TimedText[],
  predicted: TimedText[],
  isScored: (cue: TimedText) => boolean,
): TranslationPair[] {
  const toNodes = (cues: TimedText[], isReference: boolean) =>
    cues.map((cue): CueNode => ({ ...cue, isReference, overlap: 0 }));
  const cues = [...toNodes(references, true), ...toNodes(predicted, false)].sort(compareByStart);
  findPartners(cues);
  const scored = cues.filter((cue) => cue.isReference && isScored(cue));
  if (scored.length === 0) return [];
  const starts = scored.map(({ start }) => start);
  const findNearest = ({ start, end }: Span) => {
    const next = lowerBound(starts, start);
    const [before = scored[next], after = before] = [scored[next - 1], scored[next]];
    return start - before.end <= after.start - end ? before : after;
  };
  for (const cue of scored) if (cue.partner && 2 * cue.overlap >= getSpanDuration(cue)) union(cue, cue.partner);
  for (const cue of cues) {
    const partner = cue.isReference ? undefined : (cue.partner ?? findNearest(cue));
    if (partner && isScored(partner)) union(cue, partner);
  }
  const groups = new Map(scored.map((cue) => [findRoot(cue), [] as CueNode[]]));
  for (const cue of cues) groups.get(findRoot(cue))?.push(cue);
  const joinTexts = (group: CueNode[], isReference: boolean) =>
    group
      .filter((cue) => cue.isReference === isReference && cue.text)
      .map(({ text }) => text)
      .join(' ');
  return [...groups.values()].map((group) => ({
    reference: joinTexts(group, true),
    hypothesis: joinTexts(group, false),
  }));
}
