import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { readProject } from '../../src-main/store/projects';
import { runCli } from '../support/cli';
import { hasSharedData, createTempDirectory, getSharedPath } from '../support/files';
import { createSilentMp4, SAMPLE } from '../support/videos';
import { cacheLandmarks } from '../support/shared-fixtures';

function runJsonCommand(...args) {
  const { status, stdout, stderr } = runCli([...args, '--json']);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

const createTempPath = (name) => join(createTempDirectory(), name);

const getF1 = (reference, predicted) => runJsonCommand('eval', reference, predicted).f1At50;

describe('on the sample', () => {
  const video = createTempPath('my talk.mp4');
  const [subtitles, signed] = ['.srt', '.signed.srt'].map((suffix) => video.replace('.mp4', suffix));
  let result;

  beforeAll(async () => {
    await cacheLandmarks(SAMPLE.video);
    copyFileSync(SAMPLE.video, video);
    copyFileSync(SAMPLE.subtitles, subtitles);
    result = runJsonCommand('align', video);
  });

  test('it reads the sidecar subtitles and writes NAME.signed.srt', () => {
    expect(result).toMatchObject({ output: signed, method: 'best' });
    expect(getF1(SAMPLE.truth, SAMPLE.subtitles)).toBeLessThan(30);
    expect(getF1(SAMPLE.truth, signed)).toBe(100);
    const readWithoutTimes = (path) => readFileSync(path, 'utf8').replace(/.*-->.*/g, '');
    expect(readWithoutTimes(signed)).toBe(readWithoutTimes(subtitles));
  });

  test('nothing is replaced without --overwrite', () => {
    const output = createTempPath('taken.srt');
    writeFileSync(output, 'mine');
    expect(runCli(['align', video, '-o', output])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('already exists'),
    });
    expect(readFileSync(output, 'utf8')).toBe('mine');
  });

  test.each(['motion', 'paper'])('--method %s writes WebVTT', (method) => {
    const output = createTempPath('out.vtt');
    runJsonCommand('align', video, subtitles, '-o', output, '--method', method);
    expect(getF1(SAMPLE.truth, output)).toBeGreaterThan(80);
  });

  test('a project stores both the prior and the prediction', async () => {
    const output = createTempPath('out.signcue');
    runJsonCommand('align', video, '-o', output);
    const { cues } = await readProject(output);
    expect(cues.map(({ prior, predicted }) => ({ prior, ...predicted }))).toEqual(
      result.cues.map(({ text, ...spans }) => spans),
    );
  });

  test('an overlong cue is clamped to the video, and the licence terms are printed', () => {
    const [overlongPath, output] = [createTempPath('runaway.srt'), createTempPath('out.json')];
    const added = `13\n00:00:41,000 --> 99:00:00,000\n${'Try your own video now. '.repeat(5000)}\n`;
    writeFileSync(overlongPath, `${readFileSync(subtitles, 'utf8').trim()}\n\n${added}`);
    expect(runCli(['align', video, overlongPath, '-o', output]).stderr).toContain('non-commercial');
    const cues = JSON.parse(readFileSync(output, 'utf8'));
    expect(cues).toHaveLength(13);
    expect(cues[12].end).toBeLessThanOrEqual(45_000);
    expect(Math.abs(cues[3].start - result.cues[3].start)).toBeLessThan(200);
  });

  test('subtitles of another video are rejected', () => {
    const late = createTempPath('late.srt');
    writeFileSync(late, '1\n00:20:00,000 --> 00:20:02,000\nHello.\n');
    expect(runCli(['align', video, late, '-o', createTempPath('out.srt')]).stderr).toMatch(
      /late\.srt comes after the end of my talk\.mp4/,
    );
  });
});

test.each([
  ['a test pattern', ['-f', 'lavfi', '-i', 'testsrc2=size=320x180:duration=3']],
  ['a person who does not move', ['-i', SAMPLE.video, '-vf', 'loop=-1:1', '-t', '3']],
])('%s has no signer, which is an error', (_, input) => {
  const output = createTempPath('out.srt');
  const { status, stderr } = runCli(['align', createSilentMp4(...input), SAMPLE.subtitles, '-o', output]);
  expect([status, existsSync(output)]).toEqual([1, false]);
  expect(stderr).toContain('No signer was found in video.mp4');
});

test('a usage error exits with 2', () => {
  expect(runCli(['align']).status).toBe(2);
  expect(runCli(['align', SAMPLE.video, '--method', 'guess']).status).toBe(2);
});

test('doctor names ffmpeg, the device and the model, and fails without ffmpeg', () => {
  expect(runJsonCommand('doctor', '--device', 'cpu')).toMatchObject({
    ffmpeg: { version: expect.stringMatching(/\d/) },
    device: expect.stringContaining('CPU'),
    model: 'default',
  });
  const broken = runCli(['doctor'], { env: { ...process.env, SIGNCUE_FFMPEG: createTempPath('missing') } });
  expect(broken).toMatchObject({ status: 1, stdout: expect.stringContaining('ffmpeg could not be started') });
});

// The default model was trained on these episodes. These tests check the pipeline; the benchmark measures accuracy.
describe.skipIf(!hasSharedData)('on real signing', () => {
  const getEpisodePath = (suffix) => getSharedPath('data/episodes', `asl-05${suffix}`);
  beforeAll(() => cacheLandmarks(getEpisodePath('.mp4')));

  test('live subtitles are aligned to the signing', () => {
    const output = createTempPath('out.srt');
    runJsonCommand('align', getEpisodePath('.mp4'), getEpisodePath('.live.srt'), '-o', output);
    expect(runJsonCommand('eval', getEpisodePath('.truth.srt'), output)).toSatisfy(
      ({ f1At50, medianEdgeErrorMs }) => f1At50 > 85 && medianEdgeErrorMs < 500,
    );
  });

  test('spot finds a word inside the sentence that has it', () => {
    const [best] = runJsonCommand('spot', getEpisodePath('.mp4'), 'fun');
    const referencePath = createTempPath('truth.json');
    runJsonCommand('convert', getEpisodePath('.truth.srt'), '-o', referencePath);
    const sentence = JSON.parse(readFileSync(referencePath, 'utf8')).find(
      ({ start, end }) => start <= best.end && best.start < end,
    );
    expect(sentence.text).toMatch(/\bfun\b/);
    expect(runCli(['spot', getEpisodePath('.mp4'), 'zxqv'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('knows no sign'),
    });
  });
});
