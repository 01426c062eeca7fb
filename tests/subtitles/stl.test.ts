import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { msToTimecode, timecodeToMs } from '../../src-shared/timecode';
import { serializeCues, createTextCue, getFixturePath, parseInMemory, retimeFile, writeFixture } from './support';

const TEN_HOUR_FIXTURE = getFixturePath('subtitles/20-ten-hour-start.stl');

test('the label and the programme start are restored on export', async () => {
  const [before, { bytes }] = [readFileSync(TEN_HOUR_FIXTURE), await retimeFile(TEN_HOUR_FIXTURE, 2000)];
  const changed = [...bytes.keys()].filter((offset) => bytes[offset] !== before[offset]);
  expect(changed).toEqual([1152 + 7, 1152 + 11]);
  expect([...bytes.subarray(1157, 1165)]).toEqual([10, 0, 3, 5, 10, 0, 5, 0]);
});

test('a header that says ten hours is ignored when the cues start at zero', async () => {
  const bytes = serializeCues('stl', [createTextCue(1000, 2000, 'Early')]);
  bytes.write('10000000', 256);
  expect((await loadSubtitles({ subtitles: writeFixture('stale.stl', bytes) })).cues).toEqual([
    createTextCue(1000, 2000, 'Early'),
  ]);
});

test('30 frames a second is drop-frame', async () => {
  const bytes = readFileSync(TEN_HOUR_FIXTURE);
  bytes.write('30', 6);
  bytes.set([10, 1, 0, 2, 10, 10, 0, 0], 1157);
  expect((await loadSubtitles({ subtitles: writeFixture('ntsc.stl', bytes) })).cues).toMatchObject([
    { start: 60_060, end: 599_999 },
  ]);
});

test('every drop-frame has a valid timecode that round-trips', async () => {
  const rate = { nominal: 30, actual: 30_000 / 1001, dropped: 2 };
  const frames = fc
    .tuple(fc.nat(1400), fc.integer({ min: 0, max: 20 }))
    .map(([minute, frameOffset]) => Math.floor(minute * 1798.2) + frameOffset);
  const check = (frame) => {
    const ms = Math.round((frame * 1001) / 30);
    const timecode = msToTimecode(ms, rate);
    expect(timecode[1] % 10 !== 0 && timecode[2] === 0 && timecode[3] < 2).toBe(false);
    expect(timecodeToMs(timecode, rate)).toBe(ms);
  };
  await fc.assert(fc.property(frames, check), { seed: 1, numRuns: 500 });
});

test.each([
  'Žluťoučký kůň, Łódź: £5 # $ ♪',
  'Добрый вечер',
  'Καλησπέρα',
  'ערב טוב',
  'مساء الخير',
  'long '.repeat(60).trim(),
])('%s is written and read back', (text) =>
  expect(parseInMemory(serializeCues('stl', [createTextCue(0, 1000, text)])).cues).toEqual([
    createTextCue(0, 1000, text),
  ]),
);

test('an accent is written before its letter, between boxes in double height', () => {
  expect([...serializeCues('stl', [createTextCue(0, 1000, 'é')]).subarray(1040, 1048)]).toEqual([
    13, 11, 11, 0xc2, 0x65, 10, 10, 0x8f,
  ]);
});

test('what STL cannot hold is refused', () => {
  expect(() => serializeCues('stl', [createTextCue(0, 1, 'Hi'), createTextCue(1, 2, '晚')])).toThrow(
    'cannot hold the "晚" of cue 2',
  );
  expect(() => serializeCues('stl', [createTextCue(0, 25 * 3_600_000, 'Hi')])).toThrow('past 24 hours');
});

test('comment blocks are not cues, and survive an edit', () => {
  const bytes = serializeCues('stl', [createTextCue(0, 1000, 'Note'), createTextCue(1000, 2000, 'Shown')]);
  bytes[1024 + 15] = 1;
  const edited = parseInMemory(bytes).bytes('stl', (cues) => [...cues, createTextCue(3000, 4000, 'New')]);
  expect(parseInMemory(edited).cues).toEqual([createTextCue(1000, 2000, 'Shown'), createTextCue(3000, 4000, 'New')]);
  expect(edited.toString('latin1')).toMatch(/0000300003[^]*Note/);
});

test('a file truncated within a block gives a warning', () => {
  expect(parseInMemory(readFileSync(TEN_HOUR_FIXTURE).subarray(0, 1200)).warnings).toEqual([
    expect.stringContaining('byte 1152: the file is cut short'),
  ]);
});
