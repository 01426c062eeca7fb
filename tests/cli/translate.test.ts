import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { computeSpanIou, isScoredCue } from '../../src-main/align/metrics';
import { loadProjectLabels } from '../../src-main/jobs/train/dataset';
import { copySample } from '../e2e/support';
import { runCli } from '../support/cli';
import { readCues } from '../support/cues';
import { hasSharedData, getSharedPath } from '../support/files';
import { trainSampleTranslator } from '../support/translator';
import { createSilentMp4, SAMPLE } from '../support/videos';
import { createVideo } from '../video/support';
import { cacheLandmarks } from '../support/shared-fixtures';

const { directory, video } = copySample();

function runTranslate(...args) {
  const { status, stdout, stderr } = runCli(['translate', ...args, '--json']);
  expect(status, stderr).toBe(0);
  return { ...JSON.parse(stdout), stderr };
}

const readTexts = async (path) => (await readCues(path)).map(({ text }) => text);

beforeAll(() => cacheLandmarks(SAMPLE.video));

describe('with no translator', () => {
  it('writes blank cues at the phrases, which other programs keep, and says how to get a model', async () => {
    const { output, translator, cues, stderr } = runTranslate(video);
    expect([output, translator]).toEqual([join(directory, 'sample.draft.srt'), null]);
    expect(stderr).toMatch(/No translator is installed[^]*signcue (models add|train translate)/);
    expect(cues.filter(({ text }) => text)).toEqual([]);
    const signed = (await readCues(SAMPLE.truth)).filter(isScoredCue);
    const found = signed.filter((cue) => cues.some((phrase) => computeSpanIou(cue, phrase) >= 0.5));
    expect(found.length).toBeGreaterThanOrEqual(0.7 * signed.length);
    expect(await readTexts(createVideo('by-ffmpeg.vtt', '-f webvtt', '-i', output))).toEqual(
      cues.map(() => expect.stringMatching(/^\[.*\]$/)),
    );
  });

  it('writes no cue for an idle signer', () => {
    const stillVideo = createSilentMp4('-i', video, '-vf', 'trim=end_frame=1,tpad=stop_mode=clone:stop_duration=3');
    const { cues, stderr } = runTranslate(stillVideo, '--method', 'motion');
    expect(cues).toEqual([]);
    expect(stderr).toContain('No one signs in video.mp4');
  });

  it.skipIf(!hasSharedData)('gives hints for ASL, and none for another sign language', async () => {
    const getHints = async (name) => {
      const clip = createSilentMp4('-ss', '4', '-t', '14', '-i', getSharedPath('data/episodes', name));
      await cacheLandmarks(clip);
      return runTranslate(clip).cues.flatMap(({ hints }) => hints);
    };
    expect(await getHints('asl-07.mp4')).toContain('WATER');
    expect(await getHints('lsn-03.mp4')).toEqual([]);
  });

  it('rejects an existing output and an unknown model', () => {
    expect(runCli(['translate', video])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('sample.draft.srt'),
    });
    expect(runCli(['translate', video, '--model', 'nothing', '--overwrite'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no model named nothing'),
    });
  });
});

describe('with a translator and given spans', () => {
  const spans = join(directory, 'spans.srt');
  let model, groundTruth;
  beforeAll(async () => {
    model = await trainSampleTranslator();
    groundTruth = await readCues(SAMPLE.truth);
    const formatTimestamp = (ms) => new Date(ms).toISOString().slice(11, 23).replace('.', ',');
    const inputSpans = [groundTruth[1], { start: 0, end: 1000 }, groundTruth[0], { start: 90_000, end: 92_000 }];
    writeFileSync(
      spans,
      inputSpans
        .map(({ start, end }, i) => `${i + 1}\n${formatTimestamp(start)} --> ${formatTimestamp(end)}\nMine ${i}\n`)
        .join('\n'),
    );
  });

  it('returns every cue in order, with no caption where no one signs', async () => {
    const { output, cues } = runTranslate(video, spans, '--model', model, '--overwrite');
    const written = await readCues(output);
    expect(written.map(({ start }) => start)).toEqual([groundTruth[1].start, 0, groundTruth[0].start, 90_000]);
    expect(cues.map(({ resting }) => resting)).toEqual([false, true, false, true]);
    expect(cues.map(({ text }) => text !== '')).toEqual([true, false, true, false]);
    expect(written.map(({ text }) => text)).toEqual(
      cues.map(({ text, doubtful }) => (doubtful ? `[?] ${text}` : text)),
    );
    expect(cues[0].alternatives.length).toBeGreaterThan(0);
    expect(cues[0].doubtful).toBe(cues[0].confidence < 0.5);
  });

  it('leaves drafts named as drafts when they are retimed', () => {
    const { output } = runTranslate(video, '--model', model, '--overwrite');
    const retimed = JSON.parse(runCli(['align', video, output, '--method', 'motion', '--json']).stdout);
    expect(retimed.output).toBe(output.replace('.draft.', '.signed.draft.'));
  });

  it('keeps the existing text in a project, whose drafts are neither converted without --drafts nor trained on', async () => {
    const [project, converted] = ['given.signcue', 'converted.srt'].map((name) => join(directory, name));
    const existing = ['Mine 0', 'Mine 1', 'Mine 2', 'Mine 3'];
    const { cues } = runTranslate(video, spans, '--model', model, '-o', project);
    expect(JSON.parse(readFileSync(project, 'utf8')).cues[0].text).toEqual({ prior: 'Mine 0', draft: cues[0].text });
    expect((await loadProjectLabels(project)).cues.map(({ text }) => text)).toEqual(existing);
    expect(runCli(['convert', project, '-o', converted])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('drafts that no one has checked (2)'),
    });
    expect(runCli(['convert', project, '-o', converted, '--drafts', 'omit']).status).toBe(0);
    expect(await readTexts(converted)).toEqual(existing);
  });
});
