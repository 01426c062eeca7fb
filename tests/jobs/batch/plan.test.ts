import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findVideos } from '../../../src-main/jobs/batch/find';
import { openBatch } from '../../../src-main/jobs/batch/options';
import { planBatch } from '../../../src-main/jobs/batch/plan';
import { encodeToBuffer, writeFiles, createSrt, toPosixPath } from '../../support/batch';

const createEmptyFiles = (...names) => Object.fromEntries(names.map((name) => [name, '']));

async function planDirectory(inputDirectory, options = {}) {
  const rows = await planBatch(
    await openBatch({ inputDirectory, method: 'motion', ...options }),
    await findVideos(inputDirectory),
  );
  return Object.fromEntries(
    rows.map((row) => [
      toPosixPath(row.name),
      (row.subtitles && toPosixPath(row.subtitles)) ?? row.track ?? `${row.status}: ${row.reason}`,
    ]),
  );
}

test('pairs by name through the tree, in any letter case, format or language, and writes nothing', async () => {
  const inputDirectory = writeFiles(
    createEmptyFiles(
      'News.MP4',
      'news.SRT',
      'news.signed.srt',
      'news.signed.mp4',
      'news.truth.srt',
      '._News.MP4',
      'notes.txt',
      'lost.vtt',
      'series/ep.1.mkv',
      'series/ep.1.en.ass',
      'series/ep.10.mov',
      'series/ep.10.vtt',
      '.trash/old.mp4',
      'caf\u00e9.mp4',
      'cafe\u0301.srt',
    ),
  );
  const before = readdirSync(inputDirectory, { recursive: true });
  expect(await planDirectory(inputDirectory)).toEqual({
    'News.MP4': 'news.SRT',
    'caf\u00e9.mp4': 'cafe\u0301.srt',
    'series/ep.1.mkv': 'series/ep.1.en.ass',
    'series/ep.10.mov': 'series/ep.10.vtt',
    'news.signed.mp4': 'unused: It is named as an exported video.',
    'lost.vtt': 'unused: No video has this name.',
  });
  expect(readdirSync(inputDirectory, { recursive: true })).toEqual(before);
});

test('reports an ambiguous pair, unless a language resolves it', async () => {
  const inputDirectory = writeFiles(createEmptyFiles('de.mp4', 'de.en-GB.srt', 'de.de.srt', 'b.mp4', 'B.mkv', 'b.srt'));
  expect(await planDirectory(inputDirectory)).toEqual({
    'de.mp4': 'failed: Several subtitle files could go with de.mp4: de.de.srt, de.en-GB.srt.',
    'b.mp4': expect.stringContaining('would share one output'),
    'B.mkv': expect.stringContaining('would share one output'),
  });
  expect((await planDirectory(inputDirectory, { language: 'en' }))['de.mp4']).toBe('de.en-GB.srt');
  expect((await planDirectory(inputDirectory, { language: 'de' }))['de.mp4']).toBe('de.de.srt');
});

test('a file that is not in the requested language is not used', async () => {
  expect(
    await planDirectory(writeFiles(createEmptyFiles('a.mp4', 'a.fr.srt', 'b.mp4', 'B.srt')), { language: 'en' }),
  ).toEqual({
    'a.mp4': 'failed: a.mp4 has no subtitle file in en, only a.fr.srt.',
    'b.mp4': 'B.srt',
  });
});

test('uses an embedded track, and reports a video with no subtitles', async () => {
  const videoInput = ['-f', 'lavfi', '-i', 'color=s=32x32:d=0.2'];
  const cues = join(writeFiles({ 'a.srt': createSrt('Hello.') }), 'a.srt');
  const inputDirectory = writeFiles({
    'own.mkv': encodeToBuffer('mkv', ...videoInput, '-i', cues),
    'bare.mp4': encodeToBuffer('mp4', ...videoInput),
  });
  expect(await planDirectory(inputDirectory)).toEqual({
    'own.mkv': 1,
    'bare.mp4': expect.stringContaining('No subtitles'),
  });
});

test('scans each directory once, even through symbolic links', async () => {
  const inputDirectory = writeFiles(createEmptyFiles('real/a.mp4', 'real/a.srt'));
  symlinkSync(inputDirectory, join(inputDirectory, 'real/loop'), 'junction');
  symlinkSync(join(inputDirectory, 'real'), join(inputDirectory, 'alias'), 'junction');
  symlinkSync(writeFiles(createEmptyFiles('b.mp4', 'b.srt')), join(inputDirectory, 'outside'), 'junction');
  expect(await planDirectory(inputDirectory)).toEqual({ 'real/a.mp4': 'real/a.srt', 'outside/b.mp4': 'outside/b.srt' });
});
