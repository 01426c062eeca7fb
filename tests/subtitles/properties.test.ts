import { readdirSync, readFileSync } from 'node:fs';
import { DOMParser, onErrorStopParsing } from '@xmldom/xmldom';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { normalizeCueText } from '../../src-shared/styled-text';
import { UserError } from '../../src-shared/errors';
import { SUBTITLE_FORMATS } from '../../src-shared/subtitles';
import { serializeCues, getFixturePath, addSourceIndexes, parseInMemory } from './support';

const PROPERTY_TEST_OPTIONS = { seed: 5, numRuns: Number(process.env.PROPERTY_RUNS ?? 100) };

const SYNTAX = [
  ...[
    '<i>',
    '</i>',
    '<v A>',
    '<Enter>',
    '<br/>',
    '<',
    '>',
    '&',
    '&amp;',
    '&#10;',
    '"',
    "'",
    ']]>',
    '{',
    '}',
    '{\\an8}',
    '{i}',
  ],
  ...['\\', '\\N', '\\h', ',', ':', '-->', '\n', ' ', '2', 'NOTE', 'WEBVTT', '[Events]', '<00:00:01.000>', 'é', 'word'],
  ...['00:00:01,000 --> 00:00:02,000', '0:00:01.000,0:00:02.000', '00:01.000 00:02.000'],
];

function createCueArbitrary(format) {
  const fragment =
    format === 'stl'
      ? fc.constantFrom(...SYNTAX)
      : fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...SYNTAX) }, fc.string({ unit: 'grapheme', maxLength: 3 }));
  const text = fc
    .array(fragment, { maxLength: 6 })
    .map((fragments) =>
      normalizeCueText(format === 'stl' ? fragments.join('').replace(/ +/g, ' ') : fragments.join('')),
    );
  // Whole frames and hundredths, which every format can hold.
  const time = fc.nat(500_000).map((frame) => 40 * frame);
  return fc.tuple(time, time, text).map(([start, length, text]) => ({ start, end: start + length, text }));
}

const toTextCues = (cues) => cues.map(({ start, end, text }) => ({ start, end, text }));

// SCC and SAMI show one caption at a time, so they have their own properties in closed-captions.test.ts.
describe.each(SUBTITLE_FORMATS.filter((format) => format !== 'scc' && format !== 'sami'))('%s', (format) => {
  const cue = createCueArbitrary(format);
  const cues = fc.array(cue, { minLength: 1, maxLength: 6 });
  // ELAN keeps annotations in order of time.
  const sortIfEaf = (list) =>
    format === 'eaf' ? list.toSorted((a, b) => a.start - b.start || a.end - b.end || (a.text < b.text ? -1 : 1)) : list;

  function expectParsedCues(bytes, expected) {
    const { cues, warnings } = parseInMemory(bytes);
    expect(sortIfEaf(cues)).toEqual(sortIfEaf(toTextCues(expected)));
    expect(warnings.filter((warning) => !warning.includes('damaged'))).toEqual([]);
    if (format === 'ttml' || format === 'eaf')
      new DOMParser({ onError: onErrorStopParsing }).parseFromString(bytes.toString(), 'text/xml');
  }

  test('any cues are read back as they were written', async () => {
    await fc.assert(
      fc.property(cues, (list) => expectParsedCues(serializeCues(format, list), list)),
      PROPERTY_TEST_OPTIONS,
    );
  });

  test('any moves, edits, splits, insertions, deletions and reorderings are read back', async () => {
    const edit = fc.record({
      from: fc.option(fc.nat(), { nil: undefined }),
      changes: fc.subarray(['times', 'text']),
      cue,
    });
    const check = (list, edits) => {
      const file = parseInMemory(serializeCues(format, list));
      const edited = edits.map(({ from, changes, cue }) => {
        if (from === undefined) return cue;
        const sourceCue = addSourceIndexes(file.cues)[from % list.length];
        return {
          ...sourceCue,
          ...(changes.includes('times') && cue),
          text: changes.includes('text') ? cue.text : sourceCue.text,
        };
      });
      expectParsedCues(
        file.bytes(format, () => edited),
        edited,
      );
    };
    await fc.assert(fc.property(cues, fc.array(edit, { minLength: 1, maxLength: 6 }), check), PROPERTY_TEST_OPTIONS);
  });
});

test('a damaged file gives cues or a clear error, and what was read can be written', async () => {
  const names = readdirSync(getFixturePath('subtitles')).filter((name) => /^\d/.test(name));
  const files = fc.constantFrom(...names).map((name) => readFileSync(getFixturePath('subtitles', name)));
  const filler = fc.oneof(
    fc.uint8Array({ maxLength: 4 }),
    fc.constantFrom(...SYNTAX, '9'.repeat(30), '-').map((text) => Buffer.from(text)),
  );
  const corruptions = fc.array(fc.tuple(fc.nat(1000), fc.nat(12), filler), { minLength: 1, maxLength: 4 });
  const check = (original, list) => {
    const bytes = list.reduce((file, [permille, length, added]) => {
      const offset = Math.floor((permille / 1000) * file.length);
      return Buffer.concat([file.subarray(0, offset), added, file.subarray(offset + length)]);
    }, original);
    try {
      const file = parseInMemory(bytes, { encoding: 'utf-8' });
      expect(file.cues.every(({ start, end }) => Number.isSafeInteger(start) && Number.isSafeInteger(end))).toBe(true);
      for (const format of [file.format, 'vtt'])
        file.bytes(format, (cues) => cues.map((cue) => ({ ...cue, end: cue.end + 40, text: 'New' })));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  };
  await fc.assert(fc.property(files, corruptions, check), {
    ...PROPERTY_TEST_OPTIONS,
    numRuns: 20 * PROPERTY_TEST_OPTIONS.numRuns,
  });
});
