import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { findProgrammeStart } from '../../src-main/subtitles/programme';
import { parseSubtitles } from '../../src-main/subtitles/read';
import { hasSharedData } from '../support/files';
import { createTextCue, getReportPath, parseInMemory, readExpectedCues, serializeCues } from './support';

describe.skipIf(!hasSharedData)('reported files', () => {
  test.each(['23-fractional-times.eaf', '31-teams-unpadded.vtt'])('%s is read, and rewritten unchanged', (name) => {
    const content = readFileSync(getReportPath(name));
    const file = parseInMemory(content);
    expect(file.cues).toEqual(readExpectedCues(name));
    expect(file.bytes(file.format).equals(content)).toBe(true);
  });

  test('a programme that starts at one hour is recognised, with a warning', async () => {
    const [subtitles, video] = ['28-one-hour-start.srt', 'control.mp4'].map(getReportPath);
    const { cues, warnings } = await loadSubtitles({ subtitles, video });
    expect(cues.map(({ start }) => start)).toEqual([1000, 5000, 7951]);
    expect(warnings).toEqual([expect.stringContaining('starting at 01:00:00.000')]);
    expect((await loadSubtitles({ subtitles })).warnings).toEqual([expect.stringContaining('01:00:00:00')]);
  });
});

test.each([
  ['0:0:1,5 --> 0:0:3,90', 1005, 3090],
  ['0:0:59,7 --> 0:12:13,250', 59_007, 733_250],
  ['0:00:05,5 --> 0:00:06,90', 5500, 6900],
  ['0:0:1.5 --> 0:0:3.25', 1500, 3250],
  ['0:0:1.050 --> 0:0:3.90', 1050, 3900],
  ['0:10:11,5 --> 0:10:13,250', 611_500, 613_250],
])('reads the times %s', (timing, start, end) => {
  expect(parseInMemory(`1\n${timing}\nText\n`).cues).toMatchObject([{ start, end }]);
});

test('retiming one cue of an unpadded file keeps the times of the others', () => {
  const file = parseInMemory('WEBVTT\n\n0:0:1.130 --> 0:0:3.90\nOne\n\n0:0:4.5 --> 0:0:6.250\nTwo\n');
  const output = file.write('vtt', ([first, second]) => [first, { ...second, end: 7000 }]);
  expect(parseInMemory(output).cues).toEqual([createTextCue(1130, 3090, 'One'), createTextCue(4005, 7000, 'Two')]);
});

test.each([
  [[61, 100, 175], 120, 60],
  [[61, 100, 175], 180, 0],
  [[1, 2, 3, 61], 10, 0],
])('cues at the minutes %j, in a video of %i minutes, start at minute %i', (minutes, videoMinutes, expectedMinute) => {
  const cues = minutes.map((minute) => createTextCue(minute * 60_000, minute * 60_000 + 1000, 'Text'));
  const file = parseSubtitles(serializeCues('srt', cues), { name: 'in.srt' });
  expect(findProgrammeStart(file, { durationMs: videoMinutes * 60_000, fps: 25 })).toBe(expectedMinute * 60_000);
});
