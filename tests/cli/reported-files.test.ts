// The reported videos that need the face tracker are in tests/vision/faces, and their exports in tests/video.
import { readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { getReportPath, parseInMemory, readExpectedCues, writeFixture } from '../subtitles/support';
import { runCli } from '../support/cli';
import { createTempDirectory, hasSharedData } from '../support/files';
import { createVideo } from '../video/support';

/** Returns the cues that `command` writes for the reported files `names`, its JSON result and its standard error. */
function runOnReports(command, ...names) {
  const paths = names.map((name) => (isAbsolute(name) ? name : getReportPath(name)));
  const output = join(createTempDirectory(), 'out.json');
  const { status, stdout, stderr } = runCli([command, ...paths, '-o', output, '--json']);
  expect(status, stderr).toBe(0);
  return { cues: JSON.parse(readFileSync(output, 'utf8')), result: JSON.parse(stdout), stderr };
}

/** The signing in the reported videos starts about 2.5 s after the subtitles. */
const expectSigningLag = (cues, priorStarts) =>
  expect(cues.map(({ start }, index) => start - priorStarts[index])).toEqual(
    priorStarts.map(() => expect.toSatisfy((lagMs) => Math.abs(lagMs - 2500) < 900)),
  );

describe.skipIf(!hasSharedData)('reported files', () => {
  test.each(['23-fractional-times.eaf', '29-pop-on.scc', '31-teams-unpadded.vtt', '37-cea608.mp4'])(
    '%s converts to the expected cues',
    (name) => expect(runOnReports('convert', name).cues).toEqual(readExpectedCues(name)),
  );

  test("YouTube's rolling captions move with the signing, and each repeat follows its cue", () => {
    const priors = parseInMemory(readFileSync(getReportPath('25-youtube-rolling.vtt'))).cues;
    const { cues } = runOnReports('align', 'control.mp4', '25-youtube-rolling.vtt');
    const [mainCues, repeats] = [0, 1].map((parity) => cues.filter((_, index) => index % 2 === parity));
    expectSigningLag(
      mainCues,
      priors.filter((_, index) => index % 2 === 0).map(({ start }) => start),
    );
    expect(repeats).toMatchObject(mainCues.map(({ end }) => ({ start: end, end: end + 10 })));
  });

  test('a programme that starts at one hour is aligned, with a warning', () => {
    const { cues, stderr } = runOnReports('align', 'control.mp4', '28-one-hour-start.srt');
    expectSigningLag(cues, [1000, 5000, 7951]);
    expect(stderr).toContain('starting at 01:00:00.000');
  });

  test('the signer is found in the default video stream, and the result names the device', () => {
    const video = createVideo('start.mkv', '-map 0 -c copy -t 8', '-i', getReportPath('36-second-stream-default.mkv'));
    const subtitles = writeFixture('first.srt', readFileSync(getReportPath('control.srt'), 'utf8').split('\n\n')[0]);
    const { cues, result } = runOnReports('align', video, subtitles);
    expectSigningLag(cues, [1000]);
    expect(result.device).toMatch(/^[CG]PU/);
  });
});
