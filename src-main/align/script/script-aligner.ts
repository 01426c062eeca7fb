import type { CueToAlign, EpisodeAligner, EpisodeAlignment, SpanPrediction } from '../../../src-shared/alignment';
import { lowerBound } from '../../../src-shared/numbers';
import { getSpokenText } from '../../../src-shared/script';
import { isSigned } from '../../../src-shared/unsigned';
import type { ModelEvidence } from '../episode-fit';
import { combineSignals } from '../evidence/boundary-evidence';
import { computeMotionSignals } from '../evidence/boundary-signals';
import type { SentenceWordEvidence } from '../evidence/words';
import { computeSpanIou } from '../metrics';
import type { TrackedVideo } from '../tracked-video';
import { createScriptPredictions } from './predictions';
import { SigningAligner, type ScriptFit } from './signing-aligner';
import { createSpeechPriorFinder, type SpeechMatcher, type SpeechPriorFinder } from './speech-priors';

export type AlignerCalls = Pick<EpisodeAligner, 'alignEpisode' | 'realignAround' | 'getCueEvidence'>;

/** A cue's curve is computed with the cues further away than this held at their predictions. */
const CURVE_NEIGHBOURS = 10;

/** An edit first realigns this many cues on each side, and more only while the outer ones move. */
const INITIAL_RADIUS = 24;
const MIN_UNMOVED_IOU = 0.5;

const hasUntimedCues = (cues: CueToAlign[]): boolean => cues.some(({ untimed }) => untimed);

/**
 * Aligns cues from a script. Those that `matchSpeech` finds go to `timedAligner` with their speech times as priors.
 * The others are aligned to the signing alone, between them.
 */
class ScriptAligner implements AlignerCalls {
  private readonly signing: SigningAligner;
  private readonly findSpeechPriors?: SpeechPriorFinder;
  private fit?: ScriptFit;
  private lexicons: SentenceWordEvidence[] = [];

  constructor(
    private readonly timedAligner: AlignerCalls,
    private readonly video: TrackedVideo,
    private readonly model: ModelEvidence | undefined,
    matchSpeech?: SpeechMatcher,
  ) {
    const signals = [...computeMotionSignals(video.poses, video.motion), ...(model?.boundarySignals ?? [])];
    const scores = combineSignals(
      video,
      signals,
      signals.map(() => 1),
    );
    this.signing = new SigningAligner({ ...scores, activity: video.motion.activity });
    this.findSpeechPriors = matchSpeech && createSpeechPriorFinder(matchSpeech);
  }

  async alignEpisode(cues: CueToAlign[]): Promise<EpisodeAlignment> {
    const { indices, timedCues, spokenCount } = this.selectTimedCues(cues);
    // Text that is spoken in the video belongs to it.
    const timed =
      indices.length > 0 ? (await this.timedAligner.alignEpisode(timedCues, { isFromSpeech: true })).predictions : [];
    const predictions = new Map(timed.map((prediction, i) => [indices[i], prediction]));
    const held = cues.map((cue, index) => ({ ...cue, fixed: cue.fixed ?? predictions.get(index) }));
    this.fit = undefined;
    const rest = createScriptPredictions(
      held,
      this.signing.alignRuns(held, await this.getFit(held)),
      this.video.durationMs,
    );
    return { predictions: rest.map((prediction, index) => predictions.get(index) ?? prediction), spokenCount };
  }

  /** Realigns every cue whose time depends on cue `index`: at most those up to the next fixed cue on each side. */
  async realignAround(cues: CueToAlign[], index: number): Promise<Map<number, SpanPrediction>> {
    const { indices, timedCues } = this.selectTimedCues(cues);
    const nearest = Math.min(lowerBound(indices, index), indices.length - 1);
    const timed = nearest < 0 ? [] : await this.timedAligner.realignAround(timedCues, nearest);
    const predictions = new Map([...timed].map(([i, prediction]) => [indices[i], prediction]));
    const isTimed = new Set(indices);
    const held = cues.map((cue, i) =>
      isTimed.has(i) ? { ...cue, fixed: cue.fixed ?? predictions.get(i) ?? cue.predicted } : cue,
    );
    const [low, high] = [Math.min(index, ...predictions.keys()), Math.max(index, ...predictions.keys())];
    const fit = await this.getFit(held);
    let realigned: Map<number, SpanPrediction> | undefined;
    for (let radius = INITIAL_RADIUS; !realigned; radius *= 4)
      realigned = this.realignWindow(held, fit, low, high, radius);
    for (const [i, prediction] of realigned) if (!isTimed.has(i)) predictions.set(i, prediction);
    return predictions;
  }

  async getCueEvidence(cues: CueToAlign[], index: number): ReturnType<AlignerCalls['getCueEvidence']> {
    const freed = cues.with(index, { ...cues[index], fixed: undefined });
    const { indices, timedCues } = this.selectTimedCues(freed);
    if (indices.includes(index)) return this.timedAligner.getCueEvidence(timedCues, indices.indexOf(index));
    const isTimed = new Set(indices);
    const holdPredictions = (isHeld: (other: number) => boolean, list: CueToAlign[]): CueToAlign[] =>
      list.map((cue, other) => (isHeld(other) ? { ...cue, fixed: cue.fixed ?? cue.predicted } : cue));
    const fit = await this.getFit(holdPredictions((other) => isTimed.has(other), cues));
    const held = holdPredictions((other) => isTimed.has(other) || Math.abs(other - index) > CURVE_NEIGHBOURS, freed);
    const { text, prior } = cues[index];
    const lexicon = this.lexicons.find((candidate) => fit.sources.includes(candidate));
    return {
      ...this.signing.computeCurve(held, fit, index),
      words: lexicon?.findSpottedWords(getSpokenText(text), prior) ?? [],
    };
  }

  /**
   * Realigns the cues [low, high] and up to `radius` more on each side, with the cues beyond held at their predictions.
   * Returns undefined if that moves the outer half of the window, which shows that `radius` is too small.
   */
  private realignWindow(
    cues: CueToAlign[],
    fit: ScriptFit,
    low: number,
    high: number,
    radius: number,
  ): Map<number, SpanPrediction> | undefined {
    const getDistance = (index: number): number => Math.max(low - index, index - high, 0);
    const held = cues.map((cue, i) =>
      getDistance(i) > radius && isSigned(cue) ? { ...cue, fixed: cue.fixed ?? cue.predicted } : cue,
    );
    const from = held.findLastIndex(({ fixed }, i) => fixed && i < low) + 1;
    const nextFixed = held.findIndex(({ fixed }, i) => fixed && i > high);
    const to = nextFixed < 0 ? cues.length : nextFixed;
    const spans = createScriptPredictions(held, this.signing.alignRuns(held, fit, from, to), this.video.durationMs);
    const predictions = new Map<number, SpanPrediction>();
    for (let index = from; index < to; index++) {
      const bound = index < low ? from - 1 : to;
      const isNearHeldCue = getDistance(index) > radius / 2 && cues[bound] && !cues[bound].fixed;
      // Beside a cue that is merely held, the new confidence would be too high.
      const previous = isNearHeldCue ? (cues[index].predicted as SpanPrediction | undefined) : undefined;
      if (previous && computeSpanIou(previous, spans[index]) < MIN_UNMOVED_IOU) return undefined;
      predictions.set(index, previous ? { ...spans[index], confidence: previous.confidence } : spans[index]);
    }
    return predictions;
  }

  private async getFit(cues: CueToAlign[]): Promise<ScriptFit> {
    if (this.fit) return this.fit;
    this.lexicons = (await this.model?.getLexicons(cues.map(({ text }) => getSpokenText(text)))) ?? [];
    return (this.fit = this.signing.fitScript(cues, this.lexicons));
  }

  /** Returns the cues that have a speech time or a fixed span, and their indices. None if the script is not spoken. */
  private selectTimedCues(cues: CueToAlign[]): { indices: number[]; timedCues: CueToAlign[]; spokenCount?: number } {
    const priors = this.findSpeechPriors?.(cues);
    const indices = priors ? [...cues.keys()].filter((i) => priors[i] ?? cues[i].fixed ?? !cues[i].untimed) : [];
    const timedCues = indices.map((i) => {
      const { untimed, ...cue } = cues[i];
      return { ...cue, prior: priors?.[i] ?? cue.prior, text: untimed ? getSpokenText(cue.text) : cue.text };
    });
    return { indices, timedCues, spokenCount: this.findSpeechPriors && (priors?.filter(Boolean).length ?? 0) };
  }
}

/** Returns calls that also take untimed cues. Cue lists without any go straight to `timedAligner`. */
export function addScriptAlignment(
  timedAligner: AlignerCalls,
  video: TrackedVideo,
  model: ModelEvidence | undefined,
  matchSpeech?: SpeechMatcher,
): AlignerCalls {
  let scriptAligner: ScriptAligner | undefined;
  const selectAligner = (cues: CueToAlign[]): AlignerCalls =>
    hasUntimedCues(cues)
      ? (scriptAligner ??= new ScriptAligner(timedAligner, video, model, matchSpeech))
      : timedAligner;
  return {
    alignEpisode: (cues, options) => selectAligner(cues).alignEpisode(cues, options),
    realignAround: (cues, index) => selectAligner(cues).realignAround(cues, index),
    getCueEvidence: (cues, index) => selectAligner(cues).getCueEvidence(cues, index),
  };
}
