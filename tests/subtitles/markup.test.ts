import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { serializeCues, createTextCue, getFixturePath, parseInMemory } from './support';

const formatSrt = (text) => `1\n00:00:01,000 --> 00:00:02,000\n${text}\n\n`;
const parseFixture = (name) => parseInMemory(readFileSync(getFixturePath('subtitles', name)));

test.each(['vtt', 'ass', 'ssa', 'ttml', 'stl'])('italics, colour and position go through %s and back', (extension) => {
  const original = formatSrt('{\\an7}<i>Far</i> <u>away</u>\n<font color="#ffff00">Yellow</font>');
  expect(parseInMemory(parseInMemory(original).bytes(extension)).write('srt')).toBe(original);
});

test.each(['vtt', 'ass', 'ttml'])('bold and any colour go through %s and back', (extension) => {
  const original = formatSrt('<b>Bold</b> and <font color="#ff8800">orange</font>');
  expect(parseInMemory(parseInMemory(original).bytes(extension)).write('srt')).toBe(original);
});

test('a speaker goes between WebVTT, ASS and TTML', () => {
  const ass = parseInMemory(parseFixture('14-header-note-style.vtt').bytes('ass'));
  expect(ass.write('ass')).toContain('Default,Guide,0,0,0,,{\\an7}These are the roses.');
  expect(parseInMemory(ass.bytes('ttml')).write('vtt')).toContain('<v Guide>These are the roses.');
});

test('the styles that a cue names count as its markup', () => {
  const ttml =
    '<tt xmlns:tts="s"><head><style xml:id="a" tts:fontStyle="italic" style="b"/><style xml:id="b" style="a" tts:color="cyan"/>' +
    '</head><body style="a"><p begin="1s" end="2s">One <span tts:fontStyle="normal">two</span></p></body></tt>';
  expect(parseInMemory(ttml).write('vtt')).toContain('<c.cyan><i>One </i></c><c.cyan>two</c>');
  const ass =
    '[V4+ Styles]\nFormat: Name, Italic, Alignment\nStyle: Sign,-1,8\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,Sign,,0,0,0,,Exit';
  expect(parseInMemory(ass).write('srt')).toBe(formatSrt('{\\an8}<i>Exit</i>'));
});

test('character references do not leak into SRT', () => {
  expect(parseFixture('15-no-hours-entities.vtt').write('srt')).toMatch(/\n>> Salt & pepper\n.*Keep it <5 degrees/s);
});

test('an edited cue keeps its position, speaker and styles', () => {
  const createTextEdit = (texts) => (cues) => cues.map((item, index) => ({ ...item, text: texts[index] }));
  expect(parseFixture('14-header-note-style.vtt').write('vtt', createTextEdit(['Tulips.', 'Mind the gap.']))).toMatch(
    /opening\n.* line:10% align:start\n<v Guide>Tulips\.\n[^]*<c\.guide>Mind the gap\.<\/c>/,
  );
  expect(parseFixture('16-commas-comments.ass').write('ass', createTextEdit(['Eggs, {2}', 'Stir gently.']))).toMatch(
    /Host,Presenter,0,0,0,,Eggs, \\\{2\\\}\n.*,,\{\\an8\}\{check this\}\{\\i1\}Stir gently\.\{\\i0\}\n/,
  );
});

test('a split divides the styles, and SRT is renumbered', () => {
  const written = parseFixture('10-angle-brackets.srt').write('srt', ([, original]) => [
    { ...original, end: 5000, text: 'Whispered:' },
    { ...original, start: 5000, text: 'not yet.' },
  ]);
  expect(written).toMatch(/^1\n.*\n<i>Whispered:<\/i>\n\n2\n.*\nnot yet\.\n+$/);
});

test('NOTE blocks survive deletion of the cues around them', () => {
  const written = parseFixture('14-header-note-style.vtt').write('vtt', () => [createTextCue(0, 500, 'New')]);
  expect(written).toMatch(/STYLE[^]*NOTE checked[^]*NOTE\nsigner changes here/);
  expect(parseInMemory(written).cues).toEqual([createTextCue(0, 500, 'New')]);
});

test('CSV keeps text from running as a formula', () => {
  expect(serializeCues('csv', [createTextCue(0, 1, '=1+1'), createTextCue(1, 2, 'a, "b"\nc')]).toString()).toBe(
    '\ufeffstart,end,text\n0,1,\'=1+1\n1,2,"a, ""b""\nc"\n',
  );
});
