import { checkLimit } from './limits';

const STRINGS_PER_CHUNK = 500;

/** A text's lines, stored as offsets: half a million strings would cost more in garbage collection than in parsing. */
export class LineIndex {
  readonly starts: number[] = [0];
  private readonly ends: number[] = [];

  constructor(
    private readonly text: string,
    name: string,
  ) {
    const findOffsetAfter = (character: string, from: number) => text.indexOf(character, from) + 1 || text.length + 1;
    let [afterFeed, afterReturn] = [findOffsetAfter('\n', 0), findOffsetAfter('\r', 0)];
    for (let end; (end = Math.min(afterFeed, afterReturn) - 1) < text.length;) {
      const start = end + getLineEndingAt(text, end).length;
      this.ends.push(end);
      checkLimit(name, 'lines', this.starts.push(start));
      if (afterFeed <= start) afterFeed = findOffsetAfter('\n', start);
      if (afterReturn <= start) afterReturn = findOffsetAfter('\r', start);
    }
    this.ends.push(text.length);
  }

  get count(): number {
    return this.starts.length;
  }

  /** Returns an empty string if `index` is past the end. */
  getLine(index: number): string {
    return index < this.starts.length ? this.text.slice(this.starts[index], this.ends[index]) : '';
  }
}

function getLineEndingAt(text: string, offset: number): string {
  if (text[offset] !== '\r') return '\n';
  // A file that was turned into Windows line ends twice has two carriage returns.
  return text[offset + 1] === '\n' ? '\r\n' : text.startsWith('\r\r\n', offset) ? '\r\r\n' : '\r';
}

export const detectLineEnding = (text: string): string => getLineEndingAt(text, text.search(/[\r\n]/));

/**
 * Concatenates `render` of every item. Joins in chunks, so that intermediate strings are collected in the young
 * generation.
 */
export function joinRenderedItems<Item>(items: Iterable<Item>, render: (item: Item, index: number) => string): string {
  const chunks: string[] = [];
  const strings: string[] = [];
  let index = 0;
  for (const item of items) {
    if (strings.push(render(item, index++)) === STRINGS_PER_CHUNK) chunks.push(strings.splice(0).join(''));
  }
  return chunks.concat(strings).join('');
}
