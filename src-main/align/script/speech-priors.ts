import type { CueToAlign } from '../../../src-shared/alignment';
import { sum } from '../../../src-shared/numbers';
import { getSpokenText } from '../../../src-shared/script';
import type { Span } from '../../../src-shared/span';
import { isSigned } from '../../../src-shared/unsigned';

/** If less of the script's text is recognised, the matches are coincidences, as with speech in another language. */
const MIN_RECOGNISED_FRACTION = 0.25;

/** Returns when each text is spoken in the video, and the fraction of it that was recognised. */
export type SpeechMatcher = (texts: string[]) => ((Span & { matchRatio: number }) | undefined)[];

/** Returns the speech time of each untimed cue that has one, or undefined if the script is not what is spoken. */
export type SpeechPriorFinder = (cues: readonly CueToAlign[]) => (Span | undefined)[] | undefined;

/** The result is cached until a cue's text changes. */
export function createSpeechPriorFinder(matchSpeech: SpeechMatcher): SpeechPriorFinder {
  let cached: { key: string; priors: ReturnType<SpeechPriorFinder> } | undefined;

  function matchTexts(texts: string[]): ReturnType<SpeechPriorFinder> {
    const matches = matchSpeech(texts);
    const recognisedLength = sum(texts.map((text, index) => text.length * (matches[index]?.matchRatio ?? 0)));
    if (!(recognisedLength / sum(texts.map(({ length }) => length)) >= MIN_RECOGNISED_FRACTION)) return undefined;
    return matches.map((match) => match && { start: match.start, end: match.end });
  }

  return (cues) => {
    const texts = cues.map((cue) => (cue.untimed && isSigned(cue) ? getSpokenText(cue.text) : ''));
    const key = texts.join('\n');
    if (cached?.key !== key) cached = { key, priors: matchTexts(texts) };
    return cached.priors;
  };
}
