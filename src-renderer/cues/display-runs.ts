import type { TextRange } from '../../src-shared/edits/styles';
import { findStyleTags, sliceRuns, type TaggedRun } from '../../src-shared/style-tags';

export interface DisplayRun extends TaggedRun {
  isMisspelled?: boolean;
  isTag?: boolean;
}

/** `misspellings` are sorted plain-text ranges. */
export function markMisspellings(runs: TaggedRun[], misspellings: TextRange[]): DisplayRun[] {
  const marked = misspellings.flatMap(({ start, end }, index) => [
    ...sliceRuns(runs, misspellings[index - 1]?.end ?? 0, start),
    ...sliceRuns(runs, start, end).map((run) => ({ ...run, isMisspelled: true })),
  ]);
  return [...marked, ...sliceRuns(runs, misspellings.at(-1)?.end ?? 0)];
}

/** Puts the tags of `markup` back between its `runs`, so that their texts add up to `markup`. */
export function insertTagRuns(runs: DisplayRun[], markup: string): DisplayRun[] {
  let [plainOffset, markupOffset] = [0, 0];
  const withTags = findStyleTags(markup).flatMap(({ start, end }) => {
    const before = sliceRuns(runs, plainOffset, (plainOffset += start - markupOffset));
    markupOffset = end;
    return [...before, { text: markup.slice(start, end), emphases: new Set<string>(), isTag: true }];
  });
  return [...withTags, ...sliceRuns(runs, plainOffset)];
}

export function splitRunsAtLineBreaks(runs: DisplayRun[]): DisplayRun[][] {
  const lines: DisplayRun[][] = [[]];
  for (const run of runs) {
    const [first, ...rest] = run.text.split('\n').map((text) => ({ ...run, text }));
    lines[lines.length - 1].push(first);
    for (const part of rest) lines.push([part]);
  }
  return lines;
}
