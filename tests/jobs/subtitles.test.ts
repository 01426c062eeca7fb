import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import {
  serializeCues,
  createTextCue,
  getFixturePath,
  shiftTextCues,
  retimeFile,
  writeFixture,
} from '../subtitles/support';
import { createTempDirectory } from '../support/files';
import { createVideo } from '../video/support';

const TWO_TRACKS = getFixturePath('video/two-subtitle-tracks.mkv');
const EXPECTED_CUES = JSON.parse(readFileSync(getFixturePath('subtitles/expected.json'), 'utf8'));
const [ENGLISH, FRENCH] = [EXPECTED_CUES['05-utf8-bom-crlf.srt'], EXPECTED_CUES['06-utf16le.srt']];
const HOUR_MS = 3_600_000;

test('both embedded tracks are offered, by number or language', async () => {
  const { cues, tracks } = await loadSubtitles({ video: TWO_TRACKS });
  expect({ cues, tracks: tracks.map(({ label }) => label) }).toEqual({
    cues: ENGLISH,
    tracks: ['Track 1, eng', 'Track 2, fra'],
  });
  for (const track of [2, 'fra']) expect((await loadSubtitles({ video: TWO_TRACKS, track })).cues).toEqual(FRENCH);
  await expect(loadSubtitles({ video: TWO_TRACKS, track: 3 })).rejects.toMatchObject({
    option: 'track',
    choices: tracks,
  });
});

test.each(['mp4', 'mkv'])(
  'an embedded track in %s keeps its italics and counts from the first frame',
  async (extension) => {
    const inputs = [
      '-i',
      getFixturePath('video/no-audio.mp4'),
      '-i',
      getFixturePath('subtitles/10-angle-brackets.srt'),
    ];
    const codec = extension === 'mp4' ? 'mov_text' : 'copy';
    const video = createVideo(`late.${extension}`, `-c copy -c:s ${codec} -output_ts_offset 5`, ...inputs);
    const { cues, source } = await loadSubtitles({ video });
    expect(cues[1]).toEqual(createTextCue(4000, 6000, 'Whispered: not yet.'));
    expect(Buffer.from(source.content, 'base64').toString()).toContain('\n<i>Whispered:</i> not yet.');
  },
);

test('a sidecar file takes precedence over embedded tracks, and two are ambiguous', async () => {
  const directory = createTempDirectory();
  const video = join(directory, 'talk.mkv');
  copyFileSync(TWO_TRACKS, video);
  writeFileSync(join(directory, 'talk.en.VTT'), serializeCues('vtt', FRENCH));
  expect(await loadSubtitles({ video })).toMatchObject({ cues: FRENCH, extension: 'vtt' });
  writeFileSync(join(directory, 'talk.de.srt'), serializeCues('srt', FRENCH));
  await expect(loadSubtitles({ video })).rejects.toThrow('talk.mkv: talk.de.srt; talk.en.VTT.');
  await expect(loadSubtitles({ video: getFixturePath('video/no-audio.mp4') })).rejects.toThrow(
    'no subtitle file lies beside it',
  );
});

test.each(['srt', 'vtt', 'ass', 'ttml', 'stl', 'sbv', 'eaf'])('%s is detected by its content', async (extension) => {
  const subtitles = writeFixture(extension === 'srt' ? 'wrong.vtt' : 'wrong.SRT', serializeCues(extension, ENGLISH));
  expect(await loadSubtitles({ subtitles })).toMatchObject({ cues: ENGLISH, extension });
});

test('a stored source can be read again in another encoding', async () => {
  const { source } = await loadSubtitles({ subtitles: getFixturePath('subtitles/07-windows-1250.srt') });
  expect((await loadSubtitles({ source, encoding: 'windows-1252' })).cues[0].text).toBe('Dober veèer in dobrodošli.');
});

test("cues past the video's end count from its timecode, or from ten hours", async () => {
  const cues = [createTextCue(40, 200, 'Hello')];
  const hourOne = createVideo('one.mov', '-f lavfi -i color=s=32x32:d=1 -timecode 01:00:00:00');
  for (const [video, start] of [
    [getFixturePath('video/prores-ten-hour.mov'), 10],
    [getFixturePath('video/no-audio.mp4'), 10],
    [hourOne, 1],
    [hourOne, 0],
  ]) {
    const subtitles = writeFixture('late.srt', serializeCues('srt', shiftTextCues(cues, start * HOUR_MS)));
    expect((await loadSubtitles({ video, subtitles })).cues).toEqual(cues);
  }
});

test('a programme start can be given, and is restored in the same format', async () => {
  const subtitles = writeFixture(
    'late.srt',
    serializeCues('srt', shiftTextCues([createTextCue(1000, 2000, 'Hello')], 10 * HOUR_MS)),
  );
  expect((await loadSubtitles({ subtitles })).warnings).toEqual([expect.stringContaining('set the programme start')]);
  const { cues, bytes } = await retimeFile(subtitles, 500, { programmeStart: '10:00:00:00' });
  expect(cues).toEqual([createTextCue(1000, 2000, 'Hello')]);
  expect(bytes.toString()).toContain('10:00:01,500 --> 10:00:02,500');
  const stl = getFixturePath('subtitles/20-ten-hour-start.stl');
  expect((await loadSubtitles({ subtitles: stl, programmeStart: '0' })).cues[1].start).toBe(10 * HOUR_MS + 1200);
});

test('EBU-TT gives its own programme start', async () => {
  const head =
    '<head><metadata><ebuttm:documentStartOfProgramme>10:00:00:00</ebuttm:documentStartOfProgramme></metadata></head>';
  const text = `<tt ttp:frameRate="25" ttp:timeBase="smpte">${head}<body><p begin="10:00:01:05" end="10:00:02:00">Hi</p></body></tt>`;
  expect((await loadSubtitles({ subtitles: writeFixture('ebu.xml', text) })).cues).toEqual([
    createTextCue(1200, 2000, 'Hi'),
  ]);
});
