import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportSubtitles } from '../../src-main/jobs/subtitles';
import { createTempDirectory } from '../support/files';
import { createVideo } from '../video/support';
import { createTextCue, parseInMemory, serializeCues } from './support';

test('STL has the dollar sign at its ASCII code', () => {
  expect(serializeCues('stl', [createTextCue(0, 1000, 'Pay $5')]).toString('latin1')).toContain('Pay $5');
});

test('the regions of a new TTML file do not overlap', () => {
  const xml = serializeCues('ttml', [createTextCue(0, 1000, 'Text')]).toString();
  const regions = [...xml.matchAll(/tts:origin="\d+% (\d+)%" tts:extent="\d+% (\d+)%"/g)]
    .map(([, top, height]) => ({ top: Number(top), bottom: Number(top) + Number(height) }))
    .sort((a, b) => a.top - b.top);
  expect(regions).toHaveLength(3);
  regions.slice(1).forEach(({ top }, index) => expect(top).toBeGreaterThanOrEqual(regions[index].bottom));
});

test("a new iTT file has timecodes at the video's frame rate", async () => {
  const video = createVideo('ntsc.mp4', '-frames:v 5', '-f', 'lavfi', '-i', 'color=s=32x32:r=24000/1001');
  const output = join(createTempDirectory(), 'out.itt');
  const cues = [createTextCue(1001, 100_100, 'Text')];
  await exportSubtitles({ cues, output, video });
  const xml = readFileSync(output, 'utf8');
  expect(xml).toMatch(/frameRate="24" ttp:frameRateMultiplier="1000 1001"[^]*begin="00:00:01:00" end="00:01:40:00"/);
  expect(parseInMemory(xml).cues).toEqual(cues);
});
