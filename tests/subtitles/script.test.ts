import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { parseScript } from '../../src-main/subtitles/script/read';
import { QUALITY_PRESETS } from '../../src-shared/quality';
import { getSpokenText } from '../../src-shared/script';

const rules = QUALITY_PRESETS.Signing;
const parseText = (text, options) => parseScript(Buffer.from(text), { name: 'a.txt', ...options });
const getTexts = async (text, options) => (await parseText(text, options)).cues.map((cue) => cue.text);
const readFixture = (name) => readFileSync(join(import.meta.dirname, '../fixtures/scripts', name));

describe('plain text', () => {
  const text = '¿Cómo están el día de hoy, niños y niñas?\n\n  Yo también estoy muy bien, señor.\n';

  test.each([
    ['a byte order mark and CRLF', Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
    ['CR', Buffer.from(text.replaceAll('\n', '\r'))],
    ['UTF-16', iconv.encode(text, 'utf-16-le', { addBOM: true })],
    ['Windows-1252', iconv.encode(text, 'windows-1252')],
    ['bullets and rules', Buffer.from(text.replace('\n\n', '\n* * *\n•\t'))],
  ])('reads a file with %s', async (_, bytes) => {
    expect(await getTexts(bytes)).toEqual([
      '¿Cómo están el día de hoy, niños y niñas?',
      'Yo también estoy muy bien, señor.',
    ]);
  });

  test('timed subtitles in a .txt file are not a script', async () => {
    expect(await parseText('1\n00:00:01,000 --> 00:00:02,000\nHello\n')).toBeUndefined();
  });

  test.each([
    ['a.txt', ' \n', 'a.txt: the file is empty'],
    ['a.txt', '---\n', 'a.txt: it holds no text'],
    ['a.txt', '{\\rtf1 Hello}', 'a.txt: a script must be plain text'],
    ['a.doc', 'Hello', 'a.doc: a script must be plain text'],
    ['a.docx', 'Hello', 'a.docx: it is damaged'],
  ])('rejects %s holding %j', async (name, content, message) => {
    await expect(parseText(content, { name })).rejects.toThrow(message);
  });
});

describe('labels and directions', () => {
  test('a screenplay gives labelled speech and directions, without its scene headings', async () => {
    const { cues, warnings } = await parseText(
      'INT. KITCHEN - DAY\nANA\n(quietly)\nIs it ready?\nBEN (V.O.)\nNot yet.\nSFX: a bell\nANA\nNow?\nBEN\tYes.\nCUT TO:',
    );
    expect(cues.map(({ text }) => text)).toEqual([
      '(quietly)',
      'ANA: Is it ready?',
      'BEN (V.O.): Not yet.',
      '[a bell]',
      'ANA: Now?',
      'BEN: Yes.',
    ]);
    expect(warnings).toEqual(['a.txt: left out 2 screen directions, such as “INT. KITCHEN - DAY”.']);
  });

  test('timecodes are left out, and a time of day stays', async () => {
    expect(await getTexts('Ana Ruiz   0:03\nGood morning.\n[00:01:10] Sit down.\n10:30 is the break.')).toEqual([
      'Ana Ruiz: Good morning.',
      'Sit down.',
      '10:30 is the break.',
    ]);
  });

  test.each(['PAGE 12\nLISTEN:\nPAGE 12\nCOUNT', 'Ingredients:\nTwo eggs', 'PART ONE\nHello.'])(
    'no line of %j is a speaker label',
    async (text) => expect(await getTexts(text)).toEqual(text.split('\n')),
  );

  test.each([
    ['DR. LEE (off): [sighs] Come\nin.', 'Come in.'],
    ['Speaker 2: Hello.', 'Hello.'],
    ['张三：你好', '你好'],
    ['We start at 10:30.', 'We start at 10:30.'],
    ['There is one rule: listen.', 'There is one rule: listen.'],
  ])('the spoken text of %j is %j', (text, expected) => expect(getSpokenText(text)).toBe(expected));
});

describe('splitting', () => {
  const paragraph =
    'Dr. Lee came to see us this morning. [He sits down. He waits.] It was raining, so we stayed inside.';

  test('a long line is split at sentences, but not after an abbreviation or inside a direction', async () => {
    expect(await getTexts(paragraph, { rules })).toEqual([
      'Dr. Lee came to see us this morning.',
      '[He sits down. He waits.]',
      'It was raining, so we stayed inside.',
    ]);
  });

  test('a line stays whole if it fits the rules, or if there are none', async () => {
    expect(await getTexts('Come in. Sit down.', { rules })).toEqual(['Come in. Sit down.']);
    expect(await getTexts(paragraph)).toEqual([paragraph]);
  });

  test('every part of a long direction is marked as not signed', async () => {
    const { cues } = await parseText(`[${'The door opens and closes. '.repeat(6)}]`, { rules });
    expect(cues.length).toBeGreaterThan(1);
    expect(cues.filter(({ signed }) => signed !== false)).toEqual([]);
  });

  test('every word is retained in order, and every cue fits the rules', async () => {
    const word = fc.constantFrom(
      'the',
      'Window',
      'opens.',
      'Mr.',
      'why?',
      'and,',
      '3.5',
      '(so',
      'far)',
      'extraordinary',
    );
    const property = fc.asyncProperty(fc.array(word, { minLength: 1, maxLength: 120, size: 'max' }), async (words) => {
      const texts = await getTexts(words.join(' '), { rules });
      expect(texts.join(' ').split(/\s/)).toEqual(words);
      for (const lines of texts.map((text) => text.split('\n'))) {
        expect(lines.length).toBeLessThanOrEqual(rules.lines);
        expect(Math.max(...lines.map(({ length }) => length))).toBeLessThanOrEqual(rules.lineLength);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

test('a Word script is read with its changes accepted, and only the spoken column of its table', async () => {
  const { cues, warnings } = await parseScript(readFixture('revised.docx'), { name: 'revised.docx' });
  expect(cues).toEqual([
    { text: 'Episode 4', signed: false },
    { text: 'Welcome to our new show.' },
    { text: 'Rain & wind <today>.' },
    { text: 'Take a coat.' },
    { text: 'ANA: Here is the map.' },
    { text: 'Look at the north.' },
    { text: 'BEN: Thank you.' },
  ]);
  expect(warnings).toEqual(["revised.docx: of a table's columns, only “Audio” is read as captions."]);
});
