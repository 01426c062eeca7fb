import { LRUCache } from 'lru-cache';
import type { CueEvidence, CueToAlign } from '../../../src-shared/alignment';
import { createLruLimit, sum } from '../../../src-shared/numbers';
import { getSpanDuration } from '../../../src-shared/span';
import {
  createInitialModel,
  fitDurationModel,
  getExpectedSeconds,
  type DurationModel,
  type DurationObservation,
} from './durations';
import { ScriptForwardBackward } from './forward-backward';
import { GapModel } from './gaps';
import { createEvidenceGrid, type EvidenceGrid, type StepScores } from './grid';
import { computeCueCurve, summarizePosterior, type CuePosterior } from './posterior';
import { createScriptUnits, findUnitRuns, type ScriptUnit, type UnitRun } from './script-cues';
import { findCueWords, type CueWord, type WordSource } from './word-scores';

/** What is estimated from the whole episode. */
export interface ScriptFit {
  durations: DurationModel;
  /** The lexicons that this signer uses. */
  sources: WordSource[];
}

/** Expectation-maximisation starts from each: durations follow text length closely in fluent signing, less in slow. */
const INITIAL_EXPONENTS = [0.85, 0.45];
/** Prior log odds that the signer uses a candidate lexicon's signs. */
const LEXICON_LOG_ODDS = 1;
/** Without spotted words the fit adapts to its own errors, so the confidence is raised to this power. */
const NO_LEXICON_POWER = 1.5;

/** Aligns untimed cues to the signing alone. */
export class SigningAligner {
  private readonly grid: EvidenceGrid;
  private readonly gaps: GapModel;
  private readonly wordCaches = new WeakMap<WordSource, LRUCache<string, CueWord[]>>();

  constructor(scores: StepScores) {
    this.grid = createEvidenceGrid(scores);
    this.gaps = new GapModel(this.grid);
  }

  /** Estimates the signing rate by expectation-maximisation, and keeps each of `candidates` that raises the likelihood. */
  fitScript(cues: readonly CueToAlign[], candidates: WordSource[]): ScriptFit {
    const units = createScriptUnits(cues);
    const lengths = units.map(({ length }) => length);
    const runs = this.findRuns(units);
    const getLogLikelihood = (chains: ScriptForwardBackward[]): number =>
      sum(chains.map((chain) => chain.logLikelihood));
    const evaluate = (fit: ScriptFit) => {
      const chains = runs.map((run) => this.runForward(run, fit));
      return { fit, chains, logLikelihood: getLogLikelihood(chains) };
    };
    const refit = ({ fit, chains }: ReturnType<typeof evaluate>): ScriptFit => ({
      ...fit,
      durations: fitDurationModel(getObservations(units, runs, chains)) ?? fit.durations,
    });

    const signedSeconds = this.grid.signedSeconds[this.grid.signedSeconds.length - 1];
    let [best] = INITIAL_EXPONENTS.map((exponent) => createInitialModel(lengths, signedSeconds, exponent))
      .map((durations) => evaluate(refit(evaluate({ durations, sources: [] }))))
      .sort((a, b) => b.logLikelihood - a.logLikelihood);
    for (const source of candidates) {
      const state = evaluate({ ...best.fit, sources: [...best.fit.sources, source] });
      if (state.logLikelihood + LEXICON_LOG_ODDS > best.logLikelihood) best = state;
    }
    return refit(evaluate(refit(best)));
  }

  /** Returns posteriors by cue index, for the runs between fixed cues that overlap the cue indices [from, to]. */
  alignRuns(cues: readonly CueToAlign[], fit: ScriptFit, from = 0, to = cues.length): Map<number, CuePosterior> {
    const power = fit.sources.length > 0 ? 1 : NO_LEXICON_POWER;
    const posteriors = new Map<number, CuePosterior>();
    for (const run of this.findRuns(createScriptUnits(cues))) {
      if (run.units[0].index > to || run.units[run.units.length - 1].index < from) continue;
      this.runForward(run, fit).computePosteriors((spans, i) => {
        const posterior = summarizePosterior(spans);
        posteriors.set(run.units[i].index, { ...posterior, confidence: posterior.confidence ** power });
      });
    }
    return posteriors;
  }

  computeCurve(cues: readonly CueToAlign[], fit: ScriptFit, index: number): Omit<CueEvidence, 'words'> {
    const run = this.findRuns(createScriptUnits(cues)).find(({ units }) => units.some((unit) => unit.index === index));
    const curves =
      run &&
      this.runForward(run, fit).computePosteriors((spans, i) => run.units[i].index === index && computeCueCurve(spans));
    return curves?.find((curve) => !!curve) || computeCueCurve([]);
  }

  private findRuns(units: ScriptUnit[]): UnitRun[] {
    return findUnitRuns(units, this.grid.start.length - 1);
  }

  private getWords(text: string, source: WordSource): CueWord[] {
    const cache = this.wordCaches.get(source) ?? new LRUCache<string, CueWord[]>(createLruLimit(20_000));
    this.wordCaches.set(source, cache);
    const words = cache.get(text) ?? findCueWords(text, source);
    cache.set(text, words);
    return words;
  }

  private runForward({ units, ...bounds }: UnitRun, { durations, sources }: ScriptFit): ScriptForwardBackward {
    const cues = units.map(({ text, length, gapBefore }) => ({
      expectedSeconds: getExpectedSeconds(durations, length),
      gapBefore,
      words: sources.flatMap((source) => this.getWords(text, source)),
    }));
    return new ScriptForwardBackward(this.grid, this.gaps, { ...bounds, cues, stdDev: durations.stdDev });
  }
}

function getObservations(units: ScriptUnit[], runs: UnitRun[], chains: ScriptForwardBackward[]): DurationObservation[] {
  const fixedObservations = units.flatMap(({ fixed, length, text }) =>
    fixed && text && getSpanDuration(fixed) > 0
      ? { length, mean: Math.log(getSpanDuration(fixed) / 1000), variance: 0, weight: 1 }
      : [],
  );
  return chains
    .flatMap((chain, run) =>
      chain.computePosteriors((spans, i) => ({
        ...summarizePosterior(spans).duration,
        length: runs[run].units[i].length,
      })),
    )
    .concat(fixedObservations);
}
