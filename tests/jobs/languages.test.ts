import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { convertFile } from '../../src-main/jobs/convert';
import { createProjectForVideo } from '../../src-main/jobs/project';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { writeProject } from '../../src-main/store/projects';
import { detectLanguage } from '../../src-main/subtitles/detect-language';
import { readSourceDetails } from '../../src-main/subtitles/source-details';
import { probeVideo } from '../../src-main/video/probe';
import { setCaption } from '../../src-shared/captions';
import { createTextCue, getFixturePath, serializeCues } from '../subtitles/support';
import { createTempDirectory } from '../support/files';
import { SAMPLE } from '../support/videos';

const CUES = [createTextCue(200, 800, 'One'), createTextCue(1000, 1600, 'Two')];

async function createWorkspace(sourceFormat = 'srt', secondCaption = { text: 'Dos' }) {
  const directory = createTempDirectory();
  const getPath = (name) => join(directory, name);
  copyFileSync(getFixturePath('video', 'no-audio.mp4'), getPath('in.mp4'));
  writeFileSync(getPath(`in.${sourceFormat}`), serializeCues(sourceFormat, CUES));
  const subtitles = await loadSubtitles({ subtitles: getPath(`in.${sourceFormat}`) });
  const project = await createProjectForVideo(getPath('in.mp4'), { subtitles });
  const cues = project.cues.map((cue, index) => setCaption(cue, 'de', [{ text: '<i>Eins</i>' }, secondCaption][index]));
  await writeProject(getPath('in.signcue'), { ...project, cues, language: 'en', extraLanguages: ['de'] });
  return {
    getPath,
    convert: (name, options) => convertFile({ input: getPath('in.signcue'), output: getPath(name), ...options }),
    readTexts: async (request) => (await loadSubtitles(request)).cues.map(({ text }) => text),
  };
}

test('each language gets a file, and the main one is the default', async () => {
  const { getPath, convert, readTexts } = await createWorkspace('ttml');
  expect((await convert('main.srt')).warnings).toEqual([expect.stringContaining('--languages all')]);
  expect(await convert('out.ttml', { languages: ['all'], shiftMs: 1000 })).toMatchObject({
    extraOutputs: [getPath('out.de.ttml')],
    warnings: [],
  });
  expect(await readTexts({ subtitles: getPath('out.ttml') })).toEqual(['One', 'Two']);
  expect(readFileSync(getPath('out.de.ttml'), 'utf8')).toMatch(
    /<tt [^>]*xml:lang="de"[^]*00:00:01\.200.*"italic">Eins/,
  );
  await convert('german.srt', { languages: ['de'] });
  expect(await readTexts({ subtitles: getPath('german.srt') })).toEqual(['Eins', 'Dos']);
  await expect(convert('x.srt', { languages: ['fr'] })).rejects.toThrow('Its languages: en, de');
});

test('a draft in any language passes the draft guard before a file is written', async () => {
  const { getPath, convert, readTexts } = await createWorkspace('srt', { text: '<b>Zwei</b>', draft: true });
  for (const name of ['out.srt', 'out.eaf', 'out.mkv']) {
    await expect(convert(name, { languages: ['all'] })).rejects.toThrow('drafts that no one has checked (1)');
    expect(existsSync(getPath(name))).toBe(false);
  }
  await convert('a.srt', { languages: ['all'], drafts: 'include' });
  expect(await readTexts({ subtitles: getPath('a.de.srt') })).toEqual(['Eins', '[?] Zwei']);
  await convert('b.srt', { languages: ['all'], drafts: 'omit' });
  expect(await readTexts({ subtitles: getPath('b.de.srt') })).toEqual(['Eins']);
});

test.each(['srt', 'eaf'])('ELAN gets a tier for each language, from a source in %s', async (sourceFormat) => {
  const { getPath, convert } = await createWorkspace(sourceFormat);
  await convert('out.eaf', { languages: ['all'] });
  const { source, cues } = await loadSubtitles({ subtitles: getPath('out.eaf') });
  expect(cues).toEqual(CUES);
  expect(readSourceDetails(source).tiers).toEqual([
    { name: 'captions-de', annotations: [createTextCue(200, 800, 'Eins'), createTextCue(1000, 1600, 'Dos')] },
  ]);
});

test.each([
  ['out.mp4', false, 'deu'],
  ['out.mkv', false, 'ger'],
  ['out.mkv', true, 'ger'],
])('%s gets a labelled track for each language (blurred: %s)', async (name, blur, germanCode) => {
  const { getPath, convert, readTexts } = await createWorkspace();
  await convert(name, { languages: ['all'], blur });
  expect((await probeVideo(getPath(name))).subtitleTracks).toMatchObject([
    { language: 'eng', isDefault: true },
    { language: germanCode, isDefault: false },
  ]);
  expect(await readTexts({ video: getPath(name), track: 2 })).toEqual(['Eins', 'Dos']);
  await expect(convert('burned.mp4', { languages: ['all'], burn: true })).rejects.toThrow('only one language');
});

test('a change of frame rate keeps the frame numbers', async () => {
  const directory = createTempDirectory();
  const [input, output] = ['in.srt', 'out.json'].map((name) => join(directory, name));
  writeFileSync(input, serializeCues('srt', [createTextCue(960_000, 3_840_000, 'Frames 24,000 to 96,000')]));
  await convertFile({ input, output, fromFps: 25, toFps: 23.976 });
  expect(JSON.parse(readFileSync(output, 'utf8'))).toMatchObject([{ start: 1_001_000, end: 4_004_000 }]);
  await expect(convertFile({ input, output, fromFps: 25 })).rejects.toThrow('--to-fps');
});

test('the language of subtitles is detected, unless they are too short', async () => {
  const { cues } = await loadSubtitles({ subtitles: SAMPLE.subtitles });
  expect(detectLanguage(cues.map(({ text }) => text).join(' '))).toBe('en');
  expect(detectLanguage('Mi abuela preparaba una receta tradicional con los mejores tomates de su jardín.')).toBe('es');
  expect(detectLanguage('Hola')).toBeUndefined();
});
