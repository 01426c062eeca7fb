import { expect, test } from 'vitest';
import { splitCueById } from '../../src-shared/edits/structure';
import { toExportCues } from '../../src-shared/project';
import { countCueCharacters } from '../../src-shared/quality';
import { serializeCues, createTextCue, parseInMemory } from './support';

const createSrt = (text) => `1\n00:00:01,000 --> 00:00:02,000\n${text}\n\n`;
const createEditedCue = (edited, prior?) => ({
  id: 0,
  sourceIndex: prior && 0,
  prior: { start: 1000, end: 2000 },
  text: { prior, edited },
});
const exportEdit = (file, extension, edited) =>
  file.bytes(extension, ([{ text }]) => toExportCues([createEditedCue(edited, text)]));

test.each(['srt', 'vtt', 'ass', 'ssa', 'ttml', 'stl'])('typed tags are styles in %s', (extension) => {
  const typed = '<i>Far</i> <u>away</u>\n<font color="#ffff00">Yellow</font>';
  const newFile = serializeCues(extension, toExportCues([createEditedCue(typed)]));
  expect(parseInMemory(newFile).write('srt')).toBe(createSrt(typed));

  const original = parseInMemory(serializeCues(extension, [createTextCue(1000, 2000, 'Far away')]));
  const rewritten = exportEdit(original, extension, 'Far <I>away</I>');
  expect(parseInMemory(rewritten).write('srt')).toBe(createSrt('Far <i>away</i>'));
});

test.each(['json', 'csv', 'sbv', 'eaf'])('%s gets the text without the tags', (extension) => {
  expect(serializeCues(extension, toExportCues([createEditedCue('<b>Far</b> away')])).toString()).toContain('Far away');
});

test('typed tags add to the styles of the source, and other brackets stay text', () => {
  const written = exportEdit(parseInMemory(createSrt('<i>Press it</i>')), 'srt', 'Press <b>now</b> <Enter> if 3 < 5');
  expect(written.toString()).toBe(createSrt('<i>Press </i><b><i>now</i></b><i> <Enter> if 3 < 5</i>'));
});

test('a tag that the source shows as text stays text after an edit', () => {
  const written = exportEdit(parseInMemory(createSrt('Type &lt;i> here')), 'srt', 'Type <i> there');
  expect(written.toString()).toBe(createSrt('Type &lt;i> there'));
});

test('both halves of a split cue keep the style, and tags take no reading time', () => {
  const unsplitCue = createEditedCue('<font color="red"><i>One two</i></font>');
  expect(splitCueById([unsplitCue], 0).map(({ text }) => text.edited)).toEqual([
    '<font color="red"><i>One</i></font>',
    '<font color="red"><i>two</i></font>',
  ]);
  expect(countCueCharacters(unsplitCue)).toBe(7);
});

const WORD_TIMED_FILES = {
  ass: '[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\an8\\k40}Sing {\\kf20}a{\\k40}long\n',
  vtt: 'WEBVTT\n\n00:01.000 --> 00:02.000\nSing <00:01.400>along\n',
  ttml: '<tt><body><p begin="1s" end="2s">Sing <span begin="0.4s">along</span></p></body></tt>',
};

test.each([
  ['ass', ',,{\\an8}{\\k40}Hum\\N{\\i1}{\\kf20}a{\\k40}loud{\\i0}\n'],
  ['vtt', '\nHum\n<i><00:01.400>aloud</i>\n'],
])('a corrected %s cue keeps its word times', (extension, expected) => {
  const file = parseInMemory(WORD_TIMED_FILES[extension]);
  expect(exportEdit(file, extension, 'Hum\n<i>aloud</i>').toString()).toContain(expected);
  expect(file.warnings).toEqual([]);
});

test.each(Object.entries(WORD_TIMED_FILES))(
  'the export names a %s cue that loses its word times',
  (extension, content) => {
    const file = parseInMemory(content);
    file.bytes(extension);
    expect(file.warnings).toEqual([]);
    expect(exportEdit(file, extension, 'Sing right along').toString()).not.toMatch(/\\k|1\.400|0\.4s/);
    expect(file.warnings).toEqual([expect.stringMatching(/karaoke or word times.* at 00:00:01\.000/)]);
  },
);
