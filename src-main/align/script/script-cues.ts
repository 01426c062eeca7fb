import type { CueToAlign } from '../../../src-shared/alignment';
import { clamp } from '../../../src-shared/numbers';
import { getSpokenText, hasSpeakerLabel } from '../../../src-shared/script';
import type { Span } from '../../../src-shared/span';
import { isSigned } from '../../../src-shared/unsigned';
import type { GapKind } from './gaps';
import { CELL_MS } from './grid';

/** A cue that is signed or fixed. */
export interface ScriptUnit {
  /** In the list of all cues. */
  index: number;
  text: string;
  /** What its duration is predicted from. */
  length: number;
  gapBefore: GapKind;
  fixed?: Span;
}

/** Consecutive units that are not fixed, with the grid positions between which they lie. */
export interface UnitRun {
  units: ScriptUnit[];
  first: number;
  last: number;
  gapAfter: GapKind;
}

const CONTINUES_SENTENCE = /^(\.\.\.|…)?\s*\p{Ll}/u;
/** A digit or an ideograph stands for about this many letters. */
const DENSE_CHARACTER = { pattern: /[\p{N}\p{sc=Han}\p{sc=Hangul}]/gu, length: 3 };

const measureText = (text: string): number =>
  Math.max(
    2,
    text.replaceAll(/[^\p{L}\p{N} ]/gu, '').length +
      (DENSE_CHARACTER.length - 1) * (text.match(DENSE_CHARACTER.pattern)?.length ?? 0),
  );

export function createScriptUnits(cues: readonly CueToAlign[]): ScriptUnit[] {
  const units: ScriptUnit[] = [];
  cues.forEach((cue, index) => {
    if (!cue.fixed && !isSigned(cue)) return;
    const text = getSpokenText(cue.text);
    const previous = units.at(-1);
    const isContinuation =
      previous && CONTINUES_SENTENCE.test(text) && !hasSpeakerLabel(cue.text) && !/[.!?]$/.test(previous.text);
    const gapBefore = !previous
      ? 'edge'
      : previous.index < index - 1
        ? 'direction'
        : isContinuation
          ? 'continuation'
          : 'sentence';
    units.push({ index, text, length: measureText(text), gapBefore, fixed: cue.fixed });
  });
  return units;
}

/** Fixed units divide the script into runs that are aligned independently. */
export function findUnitRuns(units: ScriptUnit[], lastPosition: number): UnitRun[] {
  const toPosition = (timeMs: number): number => clamp(Math.round(timeMs / CELL_MS), 0, lastPosition);
  const runs: UnitRun[] = [{ units: [], first: 0, last: lastPosition, gapAfter: 'edge' }];
  for (const unit of units) {
    const run = runs[runs.length - 1];
    if (unit.fixed) {
      run.last = Math.max(run.first, toPosition(unit.fixed.start));
      run.gapAfter = unit.gapBefore;
      runs.push({ units: [], first: toPosition(unit.fixed.end), last: lastPosition, gapAfter: 'edge' });
    } else run.units.push(unit);
  }
  return runs.filter((run) => run.units.length > 0);
}
