import { copyFileSync, existsSync, globSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { getTranscript } from '../../src-main/jobs/transcript';
import { getCachePath } from '../../src-main/store/paths';
import { isDraft } from '../../src-shared/cue';
import { runCli } from '../support/cli';
import { readCues } from '../support/cues';
import { copyToTempDirectory } from '../support/files';
import { createSpokenSample, ENGLISH_LINES, seedWhisperDownload } from '../support/speech';
import { SAMPLE } from '../support/videos';
import { createVideo } from '../video/support';

const video = createSpokenSample();
const getOutputPath = (name) => join(dirname(video), name);
const runTranscribe = (...args) => runCli(['transcribe', video, ...args]);
const readText = async (path) => (await readCues(path)).map(({ text }) => text).join(' ');

beforeAll(seedWhisperDownload);

it('downloads nothing unasked, and refuses a bad track before it offers the download', () => {
  const { status, stderr } = runTranscribe();
  expect(status).toBe(1);
  expect(stderr).toMatch(/whisper-small \(.* MB\) is not installed\. Add --download/);
  expect(runTranscribe('--audio-track', '3').stderr).toContain(
    'has no audio track "3". It has: Track 1, eng; Track 2, spa.',
  );
});

it('installs the model in one step, and writes drafts at the speech times', async () => {
  const { stdout, stderr } = runTranscribe('--speech-model', 'whisper-base', '--download', '--speech-times', '--json');
  expect(stderr).toContain('has 2 audio tracks. This was transcribed: Track 1, eng.');
  const { output, language, cues } = JSON.parse(stdout);
  expect([output, language]).toEqual([getOutputPath('talk.draft.srt'), 'en']);
  expect(cues.map(({ text }) => text)).toEqual(
    [/^Welcome to the program/, /only a drawing/, /later/].map((pattern) => expect.stringMatching(pattern)),
  );
  cues.forEach(({ start }, index) => expect(Math.abs(start - ENGLISH_LINES[index][0])).toBeLessThan(300));
  expect(await readCues(output)).toMatchObject(cues.map(({ start, end, text }) => ({ start, end, text })));
  expect(runTranscribe('--speech-times').stderr).toMatch(/already exists/);
});

it('times the drafts to the signing, with the speech times as their priors', () => {
  const output = getOutputPath('talk.signcue');
  expect(runTranscribe('-o', output, '--method', 'motion').status).toBe(0);
  const { cues, method } = JSON.parse(readFileSync(output, 'utf8'));
  expect(method).toBe('motion');
  expect(cues.map(isDraft)).toEqual([true, true, true]);
  expect(cues[0].predicted.start).toBeGreaterThan(cues[0].prior.start + 500);
});

it('marks every draft in a file that is not named as a draft', async () => {
  runTranscribe('-o', getOutputPath('final.vtt'), '--speech-times');
  expect((await readCues(getOutputPath('final.vtt'))).map(({ text }) => text.slice(0, 3))).toEqual([
    '[?]',
    '[?]',
    '[?]',
  ]);
});

it('transcribes another audio track, and translates it into English', async () => {
  const output = getOutputPath('other.draft.srt');
  const args = ['-o', output, '--overwrite', '--speech-times', '--audio-track', 'spa'];
  expect(runTranscribe(...args).stdout).toContain('from Spanish speech');
  expect(await readText(output)).toMatch(/familia/);
  runTranscribe(...args, '--to-english', '--language', 'Spanish');
  expect(await readText(output)).toMatch(/family/);
  expect(runTranscribe(...args, '--language', 'Klingon').stderr).toContain('does not know the language "Klingon"');
});

it('writes no caption for music, and names a video without sound', () => {
  const chords = 'aevalsrc=0.2*(sin(440*PI*t*(2+floor(mod(3*t\\,4))))+sin(660*PI*t))*(1-mod(3*t\\,1)):d=12';
  const music = createVideo(
    'music.mp4',
    '-t 12 -map 0:v -map 1 -c:v copy',
    '-i',
    SAMPLE.video,
    '-f',
    'lavfi',
    '-i',
    chords,
  );
  expect(runCli(['transcribe', music]).stderr).toContain('No speech was found in music.mp4.');
  expect(existsSync(music.replace('.mp4', '.draft.srt'))).toBe(false);
  const silent = createVideo('silent.mp4', '-t 2 -an -c:v copy', '-i', SAMPLE.video);
  expect(runCli(['transcribe', silent]).stderr).toContain('silent.mp4 has no sound.');
});

it('transcribes only the videos of a batch that have no subtitles', async () => {
  const directory = copyToTempDirectory({ 'bare.mp4': video, 'subtitled.mp4': video });
  copyFileSync(SAMPLE.subtitles, join(directory, 'subtitled.srt'));
  const runBatch = () => runCli(['batch', directory, '--no-align', '--transcribe', '--method', 'motion']);
  expect(runBatch().stdout).toContain('1 drafted, 1 skipped');
  expect(await readText(join(directory, 'bare.speech.draft.srt'))).toContain('only a drawing');
  expect(runBatch().stdout).toContain('1 done before, 1 skipped');
});

it('can be cancelled, and resumes after the last cached batch', async () => {
  const expected = await getTranscript(video);
  // Entry 0 is the only batch, and entry 1 marks the end.
  for (const path of globSync(getCachePath('speech', '*', '*-1'))) rmSync(path);
  const positions = [];
  expect(await getTranscript(video, {}, { onProgress: ({ done }) => positions.push(done) })).toEqual(expected);
  expect(positions[0]).toBeGreaterThanOrEqual(expected.words.at(-1).end);

  const controller = new AbortController();
  const onProgress = ({ done }) => done > 0 && controller.abort(new Error('Cancelled'));
  await expect(getTranscript(video, { language: 'en' }, { signal: controller.signal, onProgress })).rejects.toThrow(
    'Cancelled',
  );
});
