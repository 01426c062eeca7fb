// Assigns an untimed translation to cues by sentence length (after Gale and Church, 1993).
import { getPlainText, type Caption, type Cue } from '../cue';
import type { TimedCaption } from '../text-api';
import { matchCaptionsToSpans } from './match-captions';

/** The most cues and sentences that one group may pair. */
const MAX_GROUP = { cues: 8, sentences: 3 };
/** How far, in sentences, the alignment may stray from the diagonal. It keeps time and memory linear. */
const BAND_RADIUS = 60;
/** Of a translation's length, per character. */
const LENGTH_VARIANCE = 6.8;
const COSTS = { unpaired: 6, innerBoundary: 2, openEnding: 3 };

interface Step {
  cost: number;
  cueCount: number;
  sentenceCount: number;
}

function getPrefixLengths(texts: string[]): number[] {
  let total = 0;
  return [0, ...texts.map(({ length }) => (total += length))];
}

const endsSentence = (text: string): boolean => /[\p{Sentence_Terminal}…\])♪]["'”’»]?$/u.test(text.trimEnd());

/** Returns groups of `sentences`, each with the range that it translates as offsets in the joined `sources`. */
function alignSentences(sources: string[], sentences: string[]): TimedCaption[] {
  const [sourceEnds, targetEnds] = [sources, sentences].map(getPrefixLengths);
  const lengthRatio = sourceEnds[sources.length] / targetEnds[sentences.length];
  const isBoundary = sources.map(endsSentence);
  const getGroupCost = (cueEnd: number, sentenceEnd: number, cueCount: number, sentenceCount: number): number => {
    if (cueCount === 0 || sentenceCount === 0) return cueCount + sentenceCount === 1 ? COSTS.unpaired : Infinity;
    const sourceLength = sourceEnds[cueEnd] - sourceEnds[cueEnd - cueCount];
    const targetLength = lengthRatio * (targetEnds[sentenceEnd] - targetEnds[sentenceEnd - sentenceCount]);
    let boundaryCount = sentenceCount - 1;
    for (let index = cueEnd - cueCount; index < cueEnd - 1; index++) if (isBoundary[index]) boundaryCount++;
    return (
      (sourceLength - targetLength) ** 2 / (LENGTH_VARIANCE * (sourceLength + targetLength)) +
      COSTS.innerBoundary * boundaryCount +
      (isBoundary[cueEnd - 1] ? 0 : COSTS.openEnding)
    );
  };

  const slope = sentences.length / sources.length;
  const steps = sourceEnds.map(() => new Map<number, Step>());
  steps[0].set(0, { cost: 0, cueCount: 0, sentenceCount: 0 });
  for (let cueEnd = 1; cueEnd <= sources.length; cueEnd++) {
    const first = Math.max(0, Math.floor(slope * (cueEnd - 1)) - BAND_RADIUS);
    const last = Math.min(sentences.length, Math.ceil(slope * cueEnd) + BAND_RADIUS);
    for (let sentenceEnd = first; sentenceEnd <= last; sentenceEnd++) {
      let best: Step | undefined;
      for (let cueCount = 0; cueCount <= Math.min(MAX_GROUP.cues, cueEnd); cueCount++) {
        for (let sentenceCount = 0; sentenceCount <= MAX_GROUP.sentences; sentenceCount++) {
          const previous = steps[cueEnd - cueCount].get(sentenceEnd - sentenceCount);
          const cost = previous ? previous.cost + getGroupCost(cueEnd, sentenceEnd, cueCount, sentenceCount) : Infinity;
          if (cost < (best?.cost ?? Infinity)) best = { cost, cueCount, sentenceCount };
        }
      }
      if (best) steps[cueEnd].set(sentenceEnd, best);
    }
  }

  const groups: TimedCaption[] = [];
  for (let [cueEnd, sentenceEnd] = [sources.length, sentences.length]; cueEnd > 0;) {
    const { cueCount, sentenceCount } = steps[cueEnd].get(sentenceEnd) as Step;
    const text = sentences.slice(sentenceEnd - sentenceCount, sentenceEnd).join(' ');
    if (text) groups.push({ start: sourceEnds[cueEnd - cueCount], end: sourceEnds[cueEnd], text, isDraft: true });
    [cueEnd, sentenceEnd] = [cueEnd - cueCount, sentenceEnd - sentenceCount];
  }
  return groups.reverse();
}

/** Returns captions by cue index. With one line for each cue they are paired in order. Otherwise they are drafts. */
export function matchScriptLines(cues: readonly Cue[], lines: string[], language: string): Map<number, Caption> {
  if (lines.length === cues.length) return new Map(lines.map((text, index) => [index, { text }]));
  if (cues.length === 0 || lines.length === 0) return new Map();
  const segmenter = new Intl.Segmenter(language, { granularity: 'sentence' });
  const sentences = lines.flatMap((line) =>
    [...segmenter.segment(line)].flatMap(({ segment }) => segment.trim() || []),
  );
  const sources = cues.map((cue) => getPlainText(cue) || '…');
  const offsets = getPrefixLengths(sources);
  const spans = sources.map((_, index) => ({ start: offsets[index], end: offsets[index + 1] }));
  return matchCaptionsToSpans(spans, alignSentences(sources, sentences), language).captions;
}
