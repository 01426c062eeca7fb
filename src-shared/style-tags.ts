// The tags that a user may type in a cue's text. Any other angle bracket, as in `<Enter>` or `3 < 5`, is text.

const STYLE_TAG = /<(\/?)([ibus])>|<font\s+color\s*=\s*["']?(#?\w+)["']?\s*>|<\/font>/gi;

export interface TaggedRun {
  text: string;
  /** The letters of the emphasis tags that enclose the text. */
  emphases: Set<string>;
  /** As it was typed. */
  color?: string;
}

export const hasStyleTags = (text: string): boolean => text.search(STYLE_TAG) >= 0;

export const stripStyleTags = (text: string): string => text.replace(STYLE_TAG, '');

/**
 * A tag that is never closed applies to the end of `markup`, and an emphasis that was never opened applies from its
 * start.
 */
export function parseStyleTags(markup: string): TaggedRun[] {
  const runs: TaggedRun[] = [];
  const [openTags, seenTags] = [new Set<string>(), new Set<string>()];
  const colors: string[] = [];
  let cursor = 0;
  const addRun = (end: number): void => {
    if (end > cursor) runs.push({ text: markup.slice(cursor, end), emphases: new Set(openTags), color: colors.at(-1) });
  };
  for (const { 0: tag, 1: slash, 2: name, 3: color, index } of markup.matchAll(STYLE_TAG)) {
    addRun(index);
    cursor = index + tag.length;
    const letter = name?.toLowerCase();
    if (color) colors.push(color);
    else if (!letter) colors.pop();
    else if (!slash) openTags.add(letter);
    else if (seenTags.has(letter)) openTags.delete(letter);
    else for (const run of runs) run.emphases.add(letter);
    if (letter) seenTags.add(letter);
  }
  addRun(markup.length);
  return runs;
}

function getOpeningTags({ emphases, color }: TaggedRun): string[] {
  const emphasisTags = [...'ibus'].filter((letter) => emphases.has(letter)).map((letter) => `<${letter}>`);
  return color ? [`<font color="${color}">`, ...emphasisTags] : emphasisTags;
}

/** The inverse of `parseStyleTags`. Tags are balanced, and stay open across runs that share them. */
export function formatStyleTags(runs: readonly TaggedRun[]): string {
  const openTags: string[] = [];
  const closeTags = (keptCount: number): string =>
    openTags
      .splice(keptCount)
      .reverse()
      .map((tag) => tag.replace(/^<(\w+).*/, '</$1>'))
      .join('');
  let markup = '';
  for (const run of runs) {
    if (!run.text) continue;
    const tags = getOpeningTags(run);
    const staleIndex = openTags.findIndex((tag) => !tags.includes(tag));
    if (staleIndex >= 0) markup += closeTags(staleIndex);
    const newTags = tags.filter((tag) => !openTags.includes(tag));
    openTags.push(...newTags);
    markup += newTags.join('') + run.text;
  }
  return markup + closeTags(0);
}

/** Returns the parts of `runs` within the plain-text range [start, end). */
export function sliceRuns(runs: readonly TaggedRun[], start: number, end = Infinity): TaggedRun[] {
  let runEnd = 0;
  return runs.flatMap((run) => {
    const runStart = runEnd;
    runEnd += run.text.length;
    const text = run.text.slice(Math.max(0, start - runStart), Math.max(0, end - runStart));
    return text ? { ...run, text } : [];
  });
}

/** Returns the range of each style tag in `markup`. */
export const findStyleTags = (markup: string): { start: number; end: number }[] =>
  [...markup.matchAll(STYLE_TAG)].map(({ 0: tag, index }) => ({ start: index, end: index + tag.length }));

/** Maps an offset in `markup` to its plain text. An offset inside a tag counts as the tag's start. */
export const toPlainOffset = (markup: string, offset: number): number =>
  findStyleTags(markup).reduce((plain, { start, end }) => plain - Math.max(0, Math.min(end, offset) - start), offset);

/** Maps a plain-text offset to `markup`: after the tags at that offset for a range's start, before them for its end. */
export const toMarkupOffset = (markup: string, plainOffset: number, edge: 'start' | 'end'): number =>
  findStyleTags(markup).reduce(
    (offset, { start, end }) =>
      start < offset || (start === offset && edge === 'start') ? offset + end - start : offset,
    plainOffset,
  );

/** Splits `markup` at `index`, or before a tag that spans it. Each part is trimmed and has balanced tags. */
export function splitTaggedText(markup: string, index: number): [string, string] {
  const plainIndex = toPlainOffset(markup, index);
  const [plain, runs] = [stripStyleTags(markup), parseStyleTags(markup)];
  const formatRange = (start: number, end: number): string => formatStyleTags(sliceRuns(runs, start, end));
  return [
    formatRange(0, plain.slice(0, plainIndex).trimEnd().length),
    formatRange(plain.length - plain.slice(plainIndex).trimStart().length, plain.length),
  ];
}
