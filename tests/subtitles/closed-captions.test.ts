import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { findProgrammeStart } from '../../src-main/subtitles/programme';
import { parseSubtitles } from '../../src-main/subtitles/read';
import { hasSharedData } from '../support/files';
import { createVideo, runFfmpegSync } from '../video/support';
import { createTextCue, getReportPath, parseInMemory, readExpectedCues, serializeCues, writeFixture } from './support';

const FRAME_MS = 1001 / 30;
const createScc = (...lines) => ['Scenarist_SCC V1.0', ...lines].join('\n\n');
const toCodes = (text) => Buffer.from(text).toString('hex').match(/.{4}/g).join(' ');

describe.skipIf(!hasSharedData)('reported files', () => {
  test('pop-on SCC is read, and rewritten unchanged', () => {
    const content = readFileSync(getReportPath('29-pop-on.scc'));
    const file = parseInMemory(content);
    expect(file.cues).toEqual(readExpectedCues('29-pop-on.scc'));
    expect(file.bytes('scc').equals(content)).toBe(true);
  });

  test.each([
    ['copy.mp4', '-c copy'],
    ['copy.ts', '-c copy'],
    ['mpeg2.ts', '-s 64x36 -c:v mpeg2video -bf 2 -a53cc 1'],
  ])('captions inside the video stream of %s are read', async (name, options) => {
    const video = createVideo(name, options, '-i', getReportPath('37-cea608.mp4'));
    const { cues } = await loadSubtitles({ video, onlyTracks: true });
    expect(cues).toEqual(readExpectedCues('37-cea608.mp4'));
  });
});

describe('caption channels in a video stream', () => {
  /** Returns an MPEG-2 video with the user data of ATSC A/53 in its first frame. */
  function createCaptionedVideo(...fields) {
    const triplets = fields.flatMap((codes, index) => codes.split(' ').map((code) => `${index ? 'fd' : 'fc'}${code}`));
    const userData = Buffer.from(
      `000001b24741393403${(0x40 + triplets.length).toString(16)}ff${triplets.join('')}ff`,
      'hex',
    );
    const stream = readFileSync(createVideo('plain.m2v', '-f lavfi -i color=s=32x32:d=0.2'));
    const sliceOffset = stream.indexOf('00000101', 'hex');
    const path = writeFixture(
      'captioned.m2v',
      Buffer.concat([stream.subarray(0, sliceOffset), userData, stream.subarray(sliceOffset)]),
    );
    return createVideo('captioned.mkv', '-c copy', '-fflags', '+genpts', '-i', path);
  }

  test('an empty CC1 gives the first channel with text, others are chosen by name, and extended data is not text', async () => {
    const video = createCaptionedVideo(
      `9420 1c20 ${toCodes('Deux')} 1c2f`,
      `1520 ${toCodes('Tr')} 0183 ${toCodes('Name')} 8f00 1520 ${toCodes('es')} 152f 9d20 ${toCodes('Four')} 9d2f`,
    );
    const { cues, tracks, warnings } = await loadSubtitles({ video, onlyTracks: true });
    expect([cues[0].text, warnings.length]).toEqual(['Deux', 1]);
    expect(tracks.map(({ label }) => label)).toEqual(['Track 2, CC2', 'Track 3, CC3', 'Track 4, CC4']);
    for (const [track, text] of [
      ['CC3', 'Tres'],
      [4, 'Four'],
    ])
      expect((await loadSubtitles({ video, track })).cues).toMatchObject([{ text }]);
  });

  test('a requested channel without text is an error', async () => {
    const video = createCaptionedVideo(`9420 ${toCodes('Hi')} 942f`);
    await expect(loadSubtitles({ video, track: 'cc3' })).rejects.toThrow('channel CC3. It has: CC1.');
  });
});

describe('SCC', () => {
  test('a file with only the second channel is read', () => {
    expect(parseInMemory(createScc(`00:00:01;00\t1c20 ${toCodes('Otro')} 1c2f`)).cues).toMatchObject([
      { text: 'Otro' },
    ]);
  });

  test('each roll-up row is one cue, and the second channel is ignored', () => {
    const { cues } = parseInMemory(
      createScc(
        `00:00:01;00\t9425 9425 94ad 94ad 9470 9470 ${toCodes('First row.')}`,
        `00:00:02;00\t1c25 1c25 ${toCodes('Otro')}`,
        `00:00:03;00\t9425 9425 94ad 94ad 9470 9470 ${toCodes('Second')}`,
        '00:00:05;00\t942c 942c',
      ),
    );
    expect(cues).toEqual([createTextCue(1201, 3070, 'First row.'), createTextCue(3203, 5005, 'Second')]);
  });

  test('paint-on text is read, and a malformed line is named', () => {
    const file = parseInMemory(
      createScc(`00:00:01;00\t9429 9429 9470 9470 ${toCodes('Paintt')} 94a1 94a1`, 'oops', '00:00:03;00\t942c'),
    );
    expect(file.cues).toEqual([createTextCue(1134, 3003, 'Paint')]);
    expect(file.warnings).toEqual([expect.stringContaining('line 5')]);
  });

  test('a programme in non-drop timecode starts at 01:00:00:00', () => {
    const content = createScc(`01:00:00:00\t9420 ${toCodes('Hi')}`, '01:00:01:00\t942f', '01:00:02:00\t942c');
    const file = parseSubtitles(Buffer.from(content), { name: 'in.scc' });
    expect(file.document.cues[0].start - findProgrammeStart(file, { durationMs: 9000, fps: 29.97 })).toBe(1001);
  });

  test('ffmpeg reads the text and the times that were written', () => {
    const cues = [createTextCue(2002, 4004, 'Él dijo: ¡Über ♪ año!'), createTextCue(6006, 8008, 'Two\nrows')];
    const srt = runFfmpegSync('-i', writeFixture('out.scc', serializeCues('scc', cues)), '-f', 'srt', '-');
    const decoded = parseInMemory(srt.toString().replaceAll('\\h', '')).cues;
    expect(decoded.map(({ text }) => text)).toEqual(cues.map(({ text }) => text));
    decoded.forEach(({ start, end }, index) => {
      expect(Math.abs(start - cues[index].start)).toBeLessThan(2 * FRAME_MS);
      expect(Math.abs(end - cues[index].end)).toBeLessThan(2 * FRAME_MS);
    });
  });

  test('italics, colours and the top position are kept', () => {
    const body = '{\\an8}<i>Far</i> and <font color="#ffff00">near</font>';
    const scc = parseInMemory(`1\n00:00:02,002 --> 00:00:04,004\n${body}\n`).bytes('scc');
    expect(parseInMemory(scc).write('srt')).toContain(body);
  });

  test('a cue with no time to load is delayed, with a warning', () => {
    const file = parseInMemory('1\n00:00:00,000 --> 00:00:02,000\nAt once\n');
    expect(parseInMemory(file.bytes('scc')).cues[0].start).toBeGreaterThan(0);
    expect(file.warnings).toEqual([expect.stringContaining('appear late')]);
  });

  test.each([
    ['Привет', /00:00:02\.000 has the character "П"/],
    ['word '.repeat(30), /4 rows of 32/],
  ])('refuses %s', (text, message) => {
    expect(() => serializeCues('scc', [createTextCue(2000, 4000, text)])).toThrow(message);
  });
});

describe('SAMI', () => {
  const SAMI = `<SAMI><HEAD><STYLE><!-- .ENCC { lang: en-US; } --></STYLE></HEAD><BODY>
<SYNC Start=1000><P Class=ENCC>Fish &amp;
  <i>chips</i><BR>now</P><P Class=FRCC>Poisson
<sync start="2500"><p class="encc">&nbsp
<SYNC Start=3000><P Class=FRCC>&nbsp;</P></SYNC></BODY></SAMI>`;

  test('each language is read on its own', () => {
    expect(parseInMemory(SAMI, { tier: 'ENCC' }).cues).toEqual([createTextCue(1000, 2500, 'Fish & chips\nnow')]);
    expect(parseInMemory(SAMI, { tier: 'FRCC' }).cues).toEqual([createTextCue(1000, 3000, 'Poisson')]);
    expect(() => parseInMemory(SAMI)).toThrow(/several languages: ENCC; FRCC/);
  });

  test('a retimed file keeps its styles and language, and names what it drops', () => {
    const file = parseInMemory(SAMI, { tier: 'ENCC' });
    expect(file.write('smi', ([cue]) => [{ ...cue, start: 1200 }])).toMatch(/lang: en-US[^]*Start=1200.*<i>chips/);
    expect(file.warnings).toEqual([expect.stringContaining('only ENCC')]);
  });
});

test.each(['scc', 'smi'])('consecutive cues are read back from .%s as they were written', async (extension) => {
  const word = fc.constantFrom('a', 'word', '♪♪', 'É', 'ñ', '<i>', '&amp;', '{', '*', '-->', "it's");
  const text = fc.array(word, { minLength: 1, maxLength: 16 }).map((words) => words.join(' '));
  const entries = fc.array(fc.tuple(fc.constantFrom(0, 2, 3, 7, 2000), text), { minLength: 1, maxLength: 5 });
  const check = (list) => {
    let frame = 200;
    const advance = (frameCount) => Math.round((frame += frameCount) * FRAME_MS);
    const cues = list.map(([gapFrames, text]) => createTextCue(advance(gapFrames), advance(180), text));
    const decoded = parseInMemory(serializeCues(extension, cues)).cues;
    expect(decoded.map((cue) => ({ ...cue, text: cue.text.replaceAll('\n', ' ') }))).toEqual(cues);
  };
  await fc.assert(fc.property(entries, check), { seed: 5, numRuns: 60 });
});

test.each([
  ['a.sub', '{10}{50}Hello', 'MicroDVD'],
  ['a.txt', 'File Format=MacCaption_MCC V1.0', 'MacCaption MCC'],
  ['a.pac', '\x01\0\0\0binary', 'Screen PAC'],
])('the error for %s names its format', (name, content, format) => {
  expect(() => parseInMemory(content, { name })).toThrow(`its format is ${format}`);
});
