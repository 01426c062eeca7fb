import { existsSync } from 'node:fs';
import { copyFile, mkdir, rename, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { findCatalogueEntry } from '../../src-main/models/catalogue';
import { discardDownload, downloadFile } from '../../src-main/store/download';
import { getCachePath } from '../../src-main/store/paths';
import { getFixturePath } from '../subtitles/support';
import { createVideo } from '../video/support';
import { canLinkToFiles } from './files';
import { SAMPLE } from './videos';

export const WHISPER_FILES = findCatalogueEntry('whisper-base').files;

/** Downloads `files` once, into the system's temporary directory, and returns the directory that holds them. */
export async function downloadWhisper(files = WHISPER_FILES) {
  const directory = join(tmpdir(), 'signcue-whisper-base');
  await mkdir(directory, { recursive: true });
  for (const file of files) {
    const path = join(directory, basename(file.url));
    if (existsSync(path)) continue;
    await copyFile(await downloadFile(file), `${path}.${process.pid}`);
    await Promise.all([rename(`${path}.${process.pid}`, path), discardDownload(file)]);
  }
  return directory;
}

/** Puts whisper-base into this SIGNCUE_HOME's download cache, so that downloading it only checks and installs it. */
export async function seedWhisperDownload() {
  const directory = await downloadWhisper();
  await mkdir(getCachePath('downloads'), { recursive: true });
  for (const { url, sha256 } of WHISPER_FILES)
    await (canLinkToFiles ? symlink : copyFile)(join(directory, basename(url)), getCachePath('downloads', sha256));
}

/** The lines of `speech/english.m4a`, as [startMs, text]. */
export const ENGLISH_LINES = [
  [600, 'Welcome to the program.'],
  [3400, 'This figure is only a drawing.'],
  [9400, 'The signing comes later.'],
];

/** The first 14 s of the sample's signer, with English speech on audio track 1 and Spanish speech on track 2. */
export function createSpokenSample() {
  return createVideo(
    'talk.mp4',
    '-t 14 -map 0:v -map 1 -map 2 -c copy -metadata:s:a:0 language=eng -metadata:s:a:1 language=spa',
    ...[SAMPLE.video, getFixturePath('speech/english.m4a'), getFixturePath('speech/spanish.m4a')].flatMap((path) => [
      '-i',
      path,
    ]),
  );
}
