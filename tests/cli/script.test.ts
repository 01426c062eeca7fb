import { appendFileSync, copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { readCues } from '../support/cues';
import { copyToTempDirectory } from '../support/files';
import { cacheLandmarks } from '../support/shared-fixtures';
import { SAMPLE } from '../support/videos';

function runJsonCommand(...args) {
  const { status, stdout, stderr } = runCli([...args, '--json']);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

let lines;
beforeAll(async () => {
  lines = (await readCues(SAMPLE.truth)).map(({ text }) => text);
  await cacheLandmarks(SAMPLE.video);
});

function createJob(text) {
  const directory = copyToTempDirectory({ 'talk.mp4': SAMPLE.video });
  writeFileSync(join(directory, 'talk.txt'), text);
  return { directory, getPath: (extension) => join(directory, `talk.${extension}`) };
}

test('a script beside the video is timed to the signing', () => {
  const { getPath } = createJob(lines.join('\n'));
  const { output, cues } = runJsonCommand('align', getPath('mp4'));
  expect(output).toBe(getPath('signed.srt'));
  expect(cues.map(({ text, prior }) => [text, prior])).toEqual(lines.map((text) => [text, undefined]));
  expect(runJsonCommand('eval', SAMPLE.truth, output).f1At50).toBe(100);
});

test('--no-split keeps a long line as one cue, and a project gets cues without a prior', () => {
  const paragraphs = [lines.slice(0, 6).join(' '), lines.slice(7).join(' ')];
  const { getPath } = createJob(paragraphs.join('\n'));
  runJsonCommand('align', getPath('mp4'), getPath('txt'), '--no-split', '--method', 'motion', '-o', getPath('signcue'));
  const { cues, script } = JSON.parse(readFileSync(getPath('signcue'), 'utf8'));
  expect(script.name).toBe('talk.txt');
  expect(cues.map(({ text, prior }) => [text.prior, prior])).toEqual(paragraphs.map((text) => [text, undefined]));
});

test('a batch aligns a script again when it changes, and prefers subtitles to it', () => {
  const { directory, getPath } = createJob(lines.slice(0, -1).join('\n'));
  const runBatch = () => runJsonCommand('batch', directory, '--method', 'motion')[0];
  expect(runBatch()).toMatchObject({ status: 'aligned', subtitles: 'talk.txt' });
  expect(runBatch()).toMatchObject({ status: 'unchanged' });
  appendFileSync(getPath('txt'), '\nA new last line.');
  expect(runBatch()).toMatchObject({ status: 'aligned' });
  expect(readFileSync(getPath('signed.srt'), 'utf8')).toContain('A new last line.');
  copyFileSync(SAMPLE.subtitles, getPath('srt'));
  expect(runBatch()).toMatchObject({ status: 'aligned', subtitles: 'talk.srt' });
});
