import { expect, test } from 'vitest';
import { findNearestCutPoint, wrapText } from '../../src-shared/edits/line-breaks';
import { segmentCaption } from '../../src-shared/edits/segment-caption';
import { QUALITY_PRESETS } from '../../src-shared/quality';

// An underscore marks a space at which no line or cue may end.
const SENTENCES = [
  ['en', "This was one of_my_grandmother's_recipes and we tried many_different_things with_the_old_oven."],
  ['en', 'We walked to_the_beautiful_garden, where Dr._Lee showed us a_useful_tool for_small_trees.'],
  ['es', 'Mi_abuela preparaba una_receta_tradicional con_los_mejores_tomates de_su_pequeño_jardín.'],
  ['de', 'Wir gehen mit_den_Kindern in_die_Stadt und kaufen ein_Geschenk für_meine_Mutter.'],
];

test.each(SENTENCES)('no line, split or drafted cue ends inside a phrase (%s): %s', (language, marked) => {
  const text = marked.replaceAll('_', ' ');
  const expectWholePhrases = (wrapped) => {
    expect(wrapped.replaceAll('\n', ' ')).toBe(text);
    for (const { index } of wrapped.matchAll(/\n/g)) expect(marked[index], wrapped).toBe(' ');
  };
  for (let lineLength = 28; lineLength <= 60; lineLength++) {
    expectWholePhrases(wrapText(text, lineLength, { language }));
    expectWholePhrases(wrapText(text, lineLength));
    const phrase = { start: 0, end: 20_000, latestEnd: 20_000, choices: [text], isLowConfidence: false };
    const cues = segmentCaption(phrase, { ...QUALITY_PRESETS.Signing, lineLength });
    expectWholePhrases(cues.map(({ choices }) => choices[0]).join('\n'));
  }
  for (let fraction = 0; fraction <= 1; fraction += 0.02)
    expect(marked[findNearestCutPoint(text, fraction, language) - 1]).toBe(' ');
});

test('a phrase longer than the line is broken, and tags take no room', () => {
  expect(wrapText('of my old house', 9)).toMatch(/^.{1,9}\n.{1,9}$/);
  expect(wrapText('<font color="red">Red</font> <i>sky</i>', 7, { hasTags: true })).not.toContain('\n');
});

test('in a language with no word lists, a short word goes with the next', () => {
  expect(wrapText('Dnes půjdeme v poledne nakupovat', 26, { language: 'cs' })).not.toContain('v\n');
  expect(wrapText('私は毎朝公園を散歩します', 8, { language: 'ja' })).toBe('私は毎朝公園を\n散歩します');
});
