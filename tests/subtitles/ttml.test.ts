import { expect, test } from 'vitest';
import { createTextCue, shiftTextCues, parseInMemory } from './support';

const formatTtml = (parameters, body) =>
  `<tt xmlns="http://www.w3.org/ns/ttml" ${parameters}><body>${body}</body></tt>`;
const NTSC = 'ttp:frameRate="30" ttp:frameRateMultiplier="1000 1001"';

test.each([
  ['ticks', 'ttp:tickRate="10000000"', '12000000t', 1200, '22000000t'],
  ['a count of frames', 'ttp:frameRate="25"', '30f', 1200, '55f'],
  ['frames at the default rate', '', '00:00:01:15', 1500, '00:00:02:15'],
  ['subframes', 'ttp:frameRate="25" ttp:subFrameRate="2"', '00:00:01:05.1', 1220, '00:00:02.220'],
  ['minutes', '', '1.5m', 90_000, '91s'],
  ['NTSC frames on the media clock', NTSC, '01:00:00:15', 3_600_501, '01:00:01:15'],
  ['non-drop timecode', `${NTSC} ttp:timeBase="smpte"`, '01:00:00:00', 3_603_600, '01:00:01:00'],
  ['drop-frame timecode', `${NTSC} ttp:timeBase="smpte" ttp:dropMode="dropNTSC"`, '00:00:59:01', 59_092, '00:01:00:03'],
])('%s', (_, parameters, begin, ms, secondLater) => {
  const file = parseInMemory(formatTtml(parameters, `<p begin="${begin}" dur="2s">Hi</p>`));
  expect(file.cues).toEqual([createTextCue(ms, ms + 2000, 'Hi')]);
  expect(file.write('ttml', (cues) => shiftTextCues(cues, 1000))).toContain(`<p begin="${secondLater}" dur="2s">`);
});

test.each([
  ['a timed div', '<div begin="10s" end="14s"><p begin="1s" end="2s">A</p><p begin="2s" end="3s">B</p></div>'],
  ['divs with all the times', '<div begin="11s" end="12s"><p>A</p></div><div begin="12s" dur="1s"><p>B</p></div>'],
  ['a sequence', '<div timeContainer="seq"><p begin="11s" dur="1s">A</p><p dur="1s">B</p></div>'],
  ['timed spans', '<p><span begin="11s" end="12s">A</span></p><p begin="12s"><span begin="0s" end="1s">B</span></p>'],
])('the cues in %s can move out of it', (_, body) => {
  const file = parseInMemory(formatTtml('', body));
  expect(file.cues).toEqual([createTextCue(11_000, 12_000, 'A'), createTextCue(12_000, 13_000, 'B')]);
  expect(file.write('ttml')).toBe(formatTtml('', body));
  for (const edit of [(cues) => shiftTextCues(cues, -9000), ([a, b]) => [a, { ...b, start: 20_000, end: 25_000 }]]) {
    expect(parseInMemory(file.write('ttml', edit)).cues).toMatchObject(edit(file.cues));
  }
});

test('prefixes, comments, CDATA and preserved spaces', () => {
  const file = parseInMemory(`<?xml version="1.0"?><!-- note --><t:tt xmlns:t="http://www.w3.org/2006/10/ttaf1"><t:body>
    <t:p xml:id='a' begin='1s' end='2s'><t:metadata>Hidden</t:metadata><![CDATA[a < b]]><t:br></t:br> c\n  d</t:p>
    <t:p begin="3s" end="4s" xml:space="preserve">e  f\ng</t:p></t:body></t:tt>`);
  expect(file.cues.map(({ text }) => text)).toEqual(['a < b\nc d', 'e  f\ng']);
  const split = file.write('ttml', ([first]) => [first, { ...first, text: 'x\ny' }]);
  expect(split.match(/xml:id/g)).toHaveLength(1);
  expect(split).toContain("<t:p begin='1s' end='2s'>x<t:br/>y</t:p>");
});

test('a file that is truncated is rejected with its line number', () => {
  expect(() => parseInMemory('<tt>\n<body>\n<p begin="1s" end="2s">Hal')).toThrow(
    'in.txt, line 3: <p> is never closed',
  );
});

test('entities that a file defines are not expanded', () => {
  const file = parseInMemory(`<!DOCTYPE tt [<!ENTITY a "aaaa">]>${formatTtml('', '<p begin="1s" end="2s">&a;</p>')}`);
  expect(file.cues[0].text).toBe('&a;');
});
