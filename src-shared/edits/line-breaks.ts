// Where a caption's text may be broken into lines or cut into cues.
import { countCharacters } from '../quality';
import { stripStyleTags } from '../style-tags';
import { WORD_CLASSES, type WordClasses } from './word-classes';

/** `insidePhrase` parts a noun from its article, possessive, adjective or preposition. */
export const BREAK_COSTS = {
  sentence: 0,
  clause: 0.3,
  beforeConjunction: 0.8,
  beforePhrase: 1.1,
  other: 1.5,
  awkward: 2.2,
  insidePhrase: 10,
};

export interface BreakPoint {
  /** Where the next line would start. */
  offset: number;
  cost: number;
}

/** Exceeds any sum of break and balance costs, so that the line count is minimised first. */
const LINE_COST = 1000;
const BALANCE_WEIGHT = 5;
/** The cost, for a cut, of a distance of the text's full length from its target. */
const DISTANCE_WEIGHT = 10;

const wordSegmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

/** Where text may be cut: after spaces, or between words in a script that is written without them. */
export function findCutPoints(text: string): number[] {
  const afterSpaces = [...text.matchAll(/(?<=\S[^\S\u00a0]+)(?<!<font\s+)\S/g)].map(({ index }) => index);
  if (afterSpaces.length > 0) return afterSpaces;
  const masked = text.replace(/<\/?[ibus]>|<\/?font[^<>]*>/gi, (tag) => '<'.repeat(tag.length));
  return [...wordSegmenter.segment(masked)]
    .filter((word) => word.isWordLike && stripStyleTags(text.slice(0, word.index)))
    .map(({ index }) => index);
}

const normalizeWord = (token: string): string =>
  token
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/^[^\p{L}\p{N}]+|(?<=[\p{L}\p{N}\p{M}])[^\p{L}\p{N}\p{M}]+$/gu, '');

const isFunctionWord = (word: string, classes: WordClasses): boolean =>
  classes.determiners.has(word) ||
  classes.prepositions.has(word) ||
  classes.conjunctions.has(word) ||
  classes.verbModifiers.has(word);

/** Without `language`, returns the lists that match the most of `words`. */
function selectWordClasses(words: string[], language: string | undefined): WordClasses | undefined {
  if (language) return WORD_CLASSES[language.split('-')[0]];
  const candidates = Object.values(WORD_CLASSES);
  const counts = candidates.map((classes) => words.filter((word) => isFunctionWord(word, classes)).length);
  return candidates[counts.indexOf(Math.max(...counts))];
}

function getWordBreakCost(before: string, after: string, classes: WordClasses | undefined): number {
  // Japanese particles follow their word.
  if (/^\p{sc=Hiragana}/u.test(after)) return BREAK_COSTS.awkward;
  // In most alphabetic languages, the shortest words are prepositions, articles and conjunctions.
  if (!classes) return /^\p{Ll}{1,2}$/u.test(before) ? BREAK_COSTS.awkward : BREAK_COSTS.other;
  const { determiners, prepositions, conjunctions, verbModifiers, leadingAdjective, trailingAdjective } = classes;
  if (prepositions.has(before)) return BREAK_COSTS.insidePhrase;
  if (conjunctions.has(before)) return BREAK_COSTS.awkward;
  if (conjunctions.has(after)) return BREAK_COSTS.beforeConjunction;
  if (prepositions.has(after)) return /^(of|del?)$/.test(after) ? BREAK_COSTS.other : BREAK_COSTS.beforePhrase;
  if (determiners.has(before)) return BREAK_COSTS.insidePhrase;
  if (verbModifiers.has(before)) return BREAK_COSTS.awkward;
  if (determiners.has(after) || verbModifiers.has(after)) return BREAK_COSTS.beforePhrase;
  const modifiesNext = /'s$|^\d+$/.test(before) || leadingAdjective?.test(before);
  return modifiesNext || trailingAdjective?.test(after) ? BREAK_COSTS.insidePhrase : BREAK_COSTS.other;
}

/** Returns each point of `findCutPoints` with its cost. `text` may have style tags. */
export function findBreakPoints(text: string, language?: string): BreakPoint[] {
  const offsets = findCutPoints(text);
  const tokens = [0, ...offsets].map((from, index) => stripStyleTags(text.slice(from, offsets[index])).trim());
  const words = tokens.map(normalizeWord);
  const classes = selectWordClasses(words, language);
  const getCost = (token: string, index: number): number => {
    if (/^(?:Mrs?|Ms|Dra?|Sra?)\.$|^[-–—]$|s['’]$/.test(token)) return BREAK_COSTS.insidePhrase;
    const punctuation = /([.,;:!?…。，、！？،؟।])["'”’)»]?$/.exec(token)?.[1];
    if (!punctuation) return getWordBreakCost(words[index], words[index + 1], classes);
    return /\p{Sentence_Terminal}/u.test(punctuation) ? BREAK_COSTS.sentence : BREAK_COSTS.clause;
  };
  return offsets.map((offset, index) => ({ offset, cost: getCost(tokens[index], index) }));
}

/** Returns the best cut offset near `fraction` of the text's length, or that length if the text cannot be cut. */
export function findNearestCutPoint(text: string, fraction: number, language?: string): number {
  let best = { offset: text.length, cost: Infinity };
  for (const point of findBreakPoints(text, language)) {
    const cost = point.cost + DISTANCE_WEIGHT * Math.abs(point.offset / text.length - fraction);
    if (cost < best.cost) best = { offset: point.offset, cost };
  }
  return best.offset;
}

const measureLine = (line: string, { hasTags }: WrapOptions): number =>
  countCharacters(hasTags ? stripStyleTags(line) : line);

/** Dynamic programming over the break points. A break inside a phrase costs `phrasePenalty` more. */
function breakLines(text: string, lineLength: number, options: WrapOptions, phrasePenalty: number): string[] {
  const points = findBreakPoints(text, options.language);
  const nodes = [{ offset: 0, cost: 0 }, ...points, { offset: text.length, cost: 0 }];
  const getLine = (from: number, to: number): string => text.slice(nodes[from].offset, nodes[to].offset).trimEnd();
  const best = nodes.map((_, index) => ({ cost: index === 0 ? 0 : Infinity, from: 0 }));
  for (let from = 0; from < nodes.length - 1; from++) {
    for (let to = from + 1; to < nodes.length; to++) {
      const length = measureLine(getLine(from, to), options);
      if (length > lineLength && to > from + 1) break;
      const breakCost = nodes[to].cost + (nodes[to].cost === BREAK_COSTS.insidePhrase ? phrasePenalty : 0);
      const cost = best[from].cost + LINE_COST + breakCost + BALANCE_WEIGHT * (length / lineLength) ** 2;
      if (cost < best[to].cost) best[to] = { cost, from };
    }
  }
  const lines: string[] = [];
  for (let to = nodes.length - 1; to > 0; to = best[to].from) lines.push(getLine(best[to].from, to));
  return lines.reverse();
}

export interface WrapOptions {
  language?: string;
  /** Style tags in the text are markup, and take no room. */
  hasTags?: boolean;
  /** A phrase is broken if that alone keeps the text within this many lines. */
  maxLineCount?: number;
}

/**
 * Wraps `text` into the fewest lines of at most `lineLength` that keep its phrases whole. Among those it prefers
 * grammatical breaks and balanced lines. A line break before a dash is preserved.
 */
export function wrapText(text: string, lineLength: number, options: WrapOptions = {}): string {
  const { maxLineCount } = options;
  const wrap = (phrasePenalty: number): string[] =>
    text.split(/\n(?=[-–—])/).flatMap((speakerTurn) => {
      const flat = speakerTurn.replaceAll('\n', ' ').trim();
      return measureLine(flat, options) <= lineLength ? flat : breakLines(flat, lineLength, options, phrasePenalty);
    });
  const lines = wrap(3 * LINE_COST);
  return (maxLineCount && lines.length > maxLineCount ? wrap(0) : lines).join('\n');
}
