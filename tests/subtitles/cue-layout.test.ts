import { DOMParser } from '@xmldom/xmldom';
import { expect, test } from 'vitest';
import { parseSubtitles } from '../../src-main/subtitles/read';
import { formatStyledText, getCueMarkup } from '../../src-shared/cue-markup';
import { applyStyleChange, setCueMarkup } from '../../src-shared/edits/styles';
import { toExportCues } from '../../src-shared/project';
import { createTextCue, parseInMemory, serializeCues } from './support';

const readStyles = (bytes, index = 0) =>
  parseSubtitles(Buffer.from(bytes), { name: 'in' }).document.getStyledText(index);
const createCue = (index, text, changes = {}) => ({
  id: index,
  sourceIndex: index,
  prior: { start: 1000 * index + 1000, end: 1000 * index + 2000 },
  text: { prior: text },
  ...changes,
});

test.each(['srt', 'vtt', 'ass', 'ssa', 'ttml', 'stl'])('a position and a speaker survive in %s', (extension) => {
  const speaker = ['srt', 'stl'].includes(extension) ? undefined : 'Ana & Co';
  const cues = toExportCues([createCue(0, 'One', { position: 7, speaker: 'Ana & Co' }), createCue(1, 'Two')]);
  const plain = serializeCues(extension, [createTextCue(1000, 2000, 'One'), createTextCue(2000, 3000, 'Two')]);
  for (const written of [serializeCues(extension, cues), parseInMemory(plain).bytes(extension, () => cues)]) {
    const [first, second] = [readStyles(written), readStyles(written, 1)];
    expect([first.position, first.speaker, second.position ?? 2, second.speaker]).toEqual([7, speaker, 2, undefined]);

    const cleared = toExportCues([createCue(0, 'One', { position: 2, speaker: '' })]);
    const restored = readStyles(parseInMemory(written).bytes(extension, () => cleared));
    expect([restored.position ?? 2, restored.speaker]).toEqual([2, undefined]);
  }
});

test.each(['', '<head/>', '<head><layout/></head>'])(
  'every paragraph of TTML with %j gets a declared region',
  (head) => {
    const file = parseInMemory(
      `<tt xmlns="http://www.w3.org/ns/ttml">${head}<body><div><p begin="1s" end="2s">One</p><p begin="2s" end="3s">Two</p></div></body></tt>`,
    );
    const cues = toExportCues([createCue(0, 'One', { position: 8, speaker: 'Ana' }), createCue(1, 'Two')]);
    const xml = new DOMParser().parseFromString(
      file.write('ttml', () => cues),
      'text/xml',
    );
    const listAttributes = (tag, name) =>
      [...xml.getElementsByTagName(tag)].map((element) => element.getAttribute(name));
    expect(listAttributes('p', 'region')).toEqual(['signcue-top', 'signcue-bottom']);
    expect(listAttributes('region', 'xml:id')).toEqual(expect.arrayContaining(listAttributes('p', 'region')));
  },
);

test.each(
  Object.entries({
    srt: '1\n00:00:01,000 --> 00:00:02,000\n<font color="yellow"><i>Far away</i></font>\n',
    ass: '[V4+ Styles]\nFormat: Name, PrimaryColour, Italic\nStyle: A,&H0000FFFF,-1\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,Far away\n',
    ttml: '<tt xmlns:tts="t"><body><p begin="1s" end="2s" tts:color="yellow" tts:fontStyle="italic">Far away</p></body></tt>',
  }),
)('the styles of a %s source are shown, and can be removed', (extension, content) => {
  const [source, cue] = [readStyles(content), createCue(0, 'Far away')];
  expect(getCueMarkup(cue, source)).toBe('<font color="#ffff00"><i>Far away</i></font>');
  const upright = applyStyleChange(
    getCueMarkup(cue, source),
    { emphasis: 'i', isEnabled: false },
    { start: 3, end: 8 },
  );
  const edited = setCueMarkup(cue, applyStyleChange(upright, { color: undefined }), source);
  const written = parseInMemory(content).bytes(extension, () => toExportCues([edited]));
  expect(formatStyledText(readStyles(written))).toBe('<i>Far</i> away');
});
