import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { serializeCues, createTextCue, shiftTextCues, parseInMemory } from './support';

const [FIRST, SECOND] = ['00:00:01,000 --> 00:00:02,000', '00:00:03,000 --> 00:00:04,000'];
const EXPECTED_CUES = [createTextCue(1000, 2000, 'One'), createTextCue(3000, 4000, 'Two')];

test.each([
  ['numbers out of order', `7\n${FIRST}\nOne\n\n7\n${SECOND}\nTwo`],
  ['numbers with marks', `#1\n${FIRST}\nOne\n\n2.\n${SECOND}\nTwo`],
  ['numbers on the line of times', `1 ${FIRST}\nOne\n\n2 ${SECOND}\nTwo`],
  ['text on the line of times', `1\n${FIRST} One\n\n2\n${SECOND} Two`],
  ['a blank line after every line', `1\n\n${FIRST}\n\nOne\n\n\n2\n\n${SECOND}\n\nTwo\n\n`],
  ['two joined files', `\ufeff1\n${FIRST}\nOne\n\n\ufeff1\n${SECOND}\nTwo`],
  ['coordinates', `1\n${FIRST}  X1:10 X2:20 Y1:1 Y2:2\nOne\n\n2\n${SECOND}\nTwo`],
  ['other arrows', '1\n00:00:01,000->00:00:02,000\nOne\n\n2\n00:00:03,000 → 00:00:04,000\nTwo'],
  ['colons and no hours', '1\n00:00:01:000 --> 00:00:02:000\nOne\n\n2\n00:03,000 --> 00:04,000\nTwo'],
  ['zeros at the end', `1\n${FIRST}\nOne\n\n2\n${SECOND}\nTwo\0\0\n\0\0`],
  ['an end-of-file mark', `1\n${FIRST}\nOne\n\n2\n${SECOND}\nTwo\n\x1a`],
])('SRT with %s', (_, text) => {
  const file = parseInMemory(text);
  expect({ cues: file.cues, warnings: file.warnings }).toEqual({ cues: EXPECTED_CUES, warnings: [] });
  expect(file.write('srt')).toBe(text);
  expect(parseInMemory(file.write('srt', (cues) => shiftTextCues(cues, 500))).cues).toEqual(
    shiftTextCues(EXPECTED_CUES, 500),
  );
});

test.each(['1984', '2', 'The answer is\n42', '10:30 --> 11:45', 'go --> there', '1:23:45.6'])('%j is text', (text) => {
  for (const file of [`1\n${FIRST}\n${text}\n\n2\n${SECOND}\nTwo`, `${FIRST}\n${text}\n${SECOND}\nTwo`]) {
    expect(parseInMemory(file).cues).toEqual([createTextCue(1000, 2000, text), EXPECTED_CUES[1]]);
  }
});

test('cues that are empty, of no length, overlapping or out of order all stay', () => {
  const cues = [
    createTextCue(5000, 6000, ''),
    createTextCue(1000, 1000, 'None'),
    createTextCue(0, 4000, 'Long'),
    createTextCue(2000, 3000, 'Inside'),
  ];
  for (const extension of ['srt', 'vtt', 'ass', 'ssa', 'ttml', 'stl', 'sbv']) {
    expect(parseInMemory(serializeCues(extension, cues)).cues, extension).toEqual(cues);
  }
});

test.each([
  ['srt', `1\n${FIRST}\nOne\n\n2\n00:00:0x,000 --> 00:00:02,500\nLost\n\n3\n${SECOND}\nTwo\n`, 6],
  ['srt', `1\n${FIRST}\nOne\n\n2\nLost\n\n3\n${SECOND}\nTwo\n`, 5],
  ['srt', `Lost\n\n1\n${FIRST}\nOne\n\n2\n${SECOND}\nTwo\n`, 1],
  ['vtt', 'WEBVTT\n\n00:01.000 --> 00:02.000\nOne\n\nid\n00:02.000 -->\nLost\n\n00:03.000 --> 00:04.000\nTwo', 7],
  ['sbv', '0:00:01.000,0:00:02.000\nOne\n\n0:00:02.000,soon\nLost\n\n0:00:03.000,0:00:04.000\nTwo', 4],
  [
    'ass',
    '[Events]\nFormat: Start, End, Text\nDialogue: 0:00:01.00,0:00:02.00,One\nDialogue: x,y,Lost\nDialogue: 0:00:03.00,0:00:04.00,Two',
    4,
  ],
  [
    'ttml',
    '<tt><body>\n<p begin="1s" end="2s">One</p>\n<p begin="soon" end="2s">Lost</p><p begin="3s" end="4s">Two</p></body></tt>',
    3,
  ],
])('in %s, what cannot be read is named with its line and survives a retime (%#)', (extension, text, line) => {
  const file = parseInMemory(text);
  expect(file.cues).toEqual(EXPECTED_CUES);
  expect(file.warnings).toEqual([expect.stringContaining(`in.txt, line ${line}: `)]);
  expect(file.write(extension, (cues) => shiftTextCues(cues, 500))).toContain('Lost');
});

test('rolling captions keep their lines, and the times of their words move with them', () => {
  const file = parseInMemory(
    'WEBVTT\nKind: captions\n\n00:00:01.000 --> 00:00:03.000 align:start position:0%\n \ngood<00:00:02.000><c> evening</c>\n\n' +
      '00:00:03.000 --> 00:00:03.010\ngood evening\n \n\n00:00:03.010 --> 00:00:05.000\ngood evening\nall\n',
  );
  expect(file.cues.map(({ text }) => text)).toEqual(['good evening', 'good evening', 'good evening\nall']);
  expect(file.write('vtt', (cues) => shiftTextCues(cues, 4000))).toContain('good<00:00:06.000><c> evening</c>');
});

test.each([
  ['SSA', '[Script Info]\nScriptType: v4.00\n[Events]\nDialogue: Marked=0,0:00:01.00,0:00:02.00,*Default,,0,0,0,,a, b'],
  ['other columns', '[events]\nformat: Text, End, Start\ndialogue: a, b,0:00:02.00,0:00:01.00'],
  ['a drawing', '[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,,,0,0,0,,{\\p1}m 0 0 l 1 1{\\p0\\pos(1,2)}a,\\nb'],
])('ASS with %s', (_, text) => expect(parseInMemory(text).cues).toEqual([createTextCue(1000, 2000, 'a, b')]));

describe.each(['srt', 'vtt', 'ass', 'ssa', 'ttml', 'sbv', 'eaf'])('a copy of a %s file', (extension) => {
  const createCues = (...texts) => texts.map((text, index) => createTextCue(2000 * index, 2000 * index + 1500, text));
  const mixed = createCues('Café “Müller”\nis open.', 'مساء الخير', '晚上好 🙂', 'नमस्ते');
  const text = serializeCues(extension, mixed).toString();

  test.each([
    ['Windows line ends', text.replaceAll('\n', '\r\n')],
    ['old Mac line ends', text.replaceAll('\n', '\r')],
    ['doubled carriage returns', text.replaceAll('\n', '\r\r\n')],
    ['trailing spaces', text.replaceAll('\n', ' \t\n')],
    ['blank lines around it', `\n\n${text}\n\n`],
    ['accents apart', text.normalize('NFD')],
    ['a byte order mark', `\ufeff${text}`],
    ['UTF-16 LE', iconv.encode(`\ufeff${text}`, 'utf-16le')],
    ['UTF-16 BE', iconv.encode(`\ufeff${text}`, 'utf-16be')],
    ['UTF-16 and no mark', iconv.encode(text, 'utf-16le')],
  ])('with %s reads the same, and is written back as it was', (_, copy) => {
    const file = parseInMemory(copy);
    expect({ cues: file.cues, warnings: file.warnings }).toEqual({ cues: mixed, warnings: [] });
    expect(file.bytes(extension).equals(Buffer.from(copy))).toBe(true);
  });

  test.each([
    ['windows-1251', 'Добрый вечер, дорогие друзья.', 'Завтра будет сильный дождь.'],
    ['windows-1253', 'Καλησπέρα σας, αγαπητοί φίλοι.', 'Αύριο θα βρέξει πολύ.'],
    ['windows-1256', 'مساء الخير أيها الأصدقاء', 'غدا ستمطر السماء'],
    ['shift_jis', 'こんばんは、皆さん。', '明日は雨が降ります。'],
    ['gbk', '晚上好，各位朋友。', '明天会下雨，请带伞。'],
  ])('in %s reads the same', (encoding, ...texts) => {
    const original = serializeCues(extension, createCues(...texts)).toString();
    const copy = iconv.encode(original.replace('UTF-8', encoding), encoding);
    expect(parseInMemory(copy).cues).toEqual(createCues(...texts));
    expect(parseInMemory(copy).bytes(extension).equals(copy)).toBe(true);
  });
});

test('a chosen encoding overrides the detected one, and an unknown one is refused', () => {
  const bytes = iconv.encode(`1\n${FIRST}\nBlåbær\n`, 'macintosh');
  expect(parseInMemory(bytes, { encoding: 'macintosh' }).cues[0].text).toBe('Blåbær');
  expect(parseInMemory(bytes, { encoding: 'utf-8' }).warnings).toEqual([
    expect.stringContaining('line 3: a character is damaged'),
  ]);
  expect(() => parseInMemory(bytes, { encoding: 'klingon' })).toThrow('"klingon" is not an encoding');
});

test('new text that a code page lacks turns the file into UTF-8', () => {
  const file = parseInMemory(iconv.encode(`1\n${FIRST}\nCafé\n`, 'cp1252'), { encoding: 'cp1252' });
  expect(file.write('srt', (cues) => [{ ...cues[0], text: 'Café ♪' }])).toBe(`\ufeff1\n${FIRST}\nCafé ♪\n`);
  expect(file.warnings).toEqual([expect.stringContaining('UTF-8')]);
});
