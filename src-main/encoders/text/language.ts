/** Frequent in English and rare in other languages, so not "a", "in", "is", "to", "of", "was" or "for". */
const ENGLISH_MARKERS = new Set(
  `the and you that it this with have are they she his what there your not but from would can were been when which
  how our their about just like going out up get some very now here because into these those them then who where why
  it's i'm don't that's you're we're let's can't yes hello thank please my`.split(/\s+/),
);

/** About a third of running English is these words. */
const MIN_ENGLISH_MARKER_RATIO = 0.1;

const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

/** Node's segmenter takes quadratic time in one long string. */
const SEGMENTER_CHUNK = /\S{1,500}/gu;

/** The words and numbers of a text in any script, in lower case. */
export function segmentWords(text: string): string[] {
  const chunks = text.normalize('NFC').toLowerCase().replaceAll('’', "'").match(SEGMENTER_CHUNK) ?? [];
  return chunks.flatMap((chunk) =>
    /^[a-z]+$/.test(chunk)
      ? chunk
      : [...segmenter.segment(chunk)].filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment),
  );
}

/** Classifies all `texts` together, because one cue is too short for language detection. */
export function isEnglish(texts: string[]): boolean {
  const words = texts.flatMap(segmentWords);
  return words.filter((word) => ENGLISH_MARKERS.has(word)).length > MIN_ENGLISH_MARKER_RATIO * words.length;
}
