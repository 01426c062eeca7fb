import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { exportSubtitles, loadSubtitles } from '../../src-main/jobs/subtitles';
import { getFfmpegPath } from '../../src-main/video/ffmpeg-path';
import { probeVideo } from '../../src-main/video/probe';
import { getSharedPath } from '../support/files';

const OUTPUT_DIRECTORY = resolve(import.meta.dirname, '../../.bench/long');
const TWO_HOURS_MS = 7_200_000;
const EPISODES = ['asl-02', 'asl-03', 'asl-04', 'asl-05', 'asl-09'];

/** Splits a sentence into `count` cues. Each ends with a full stop, so it is aligned as a separate sentence. */
function splitSentence(count, { start, end, text }) {
  const words = text.split(/\s+/);
  const getBoundary = (partIndex, length) => Math.round((partIndex * length) / count);
  return Array.from({ length: count }, (_, partIndex) => ({
    start: start + getBoundary(partIndex, end - start),
    end: start + getBoundary(partIndex + 1, end - start),
    text: `${words.slice(getBoundary(partIndex, words.length), getBoundary(partIndex + 1, words.length)).join(' ') || 'So'}.`,
  }));
}

/**
 * Repeats the episodes at `paths`, which lack their extensions, by stream copy into `video`, until it lasts `minDurationMs`.
 * Returns their cues of `subtitleKind` at the new times.
 */
async function concatenateEpisodes(paths, subtitleKind, minDurationMs, video) {
  const episodes = [];
  for (const path of paths) {
    const { cues } = await loadSubtitles({ subtitles: `${path}.${subtitleKind}.srt` });
    episodes.push({ file: `${path}.mp4`, cues, ...(await probeVideo(`${path}.mp4`)) });
  }
  const [files, sentences] = [[], []];
  for (let offset = 0; offset < minDurationMs;) {
    const { file, cues, durationMs } = episodes[files.length % episodes.length];
    files.push(`file '${file}'`);
    sentences.push(...cues.map(({ start, end, text }) => ({ start: start + offset, end: end + offset, text })));
    offset += durationMs;
  }
  mkdirSync(OUTPUT_DIRECTORY, { recursive: true });
  if (!existsSync(video)) {
    const [list, tempPath] = [join(OUTPUT_DIRECTORY, 'files.txt'), join(OUTPUT_DIRECTORY, 'draft.mp4')];
    writeFileSync(list, files.join('\n'));
    execFileSync(getFfmpegPath(), [...'-v error -y -f concat -safe 0 -i'.split(' '), list, '-c', 'copy', tempPath]);
    renameSync(tempPath, video);
  }
  return sentences;
}

/** Just over an hour of real television, made of the repeated broadcast, with its speech times. Returns both paths. */
export async function createLongBroadcast() {
  const [video, subtitles] = ['mp4', 'srt'].map((extension) => join(OUTPUT_DIRECTORY, `broadcast.${extension}`));
  const paths = ['lsp-01', 'lsp-02'].map((name) => getSharedPath('data/broadcast', name));
  const cues = await concatenateEpisodes(paths, 'speech', TWO_HOURS_MS / 2, video);
  await exportSubtitles({ cues, output: subtitles, overwrite: true });
  return { video, subtitles };
}

/** Two hours of real ASL, made of a few repeated episodes, with `cueCount` English cues. Returns both paths. */
export async function createLongEpisode(cueCount) {
  const [video, subtitles] = [join(OUTPUT_DIRECTORY, 'long.mp4'), join(OUTPUT_DIRECTORY, `long-${cueCount}.srt`)];
  if (existsSync(video) && existsSync(subtitles)) return { video, subtitles };
  const paths = EPISODES.map((name) => getSharedPath('data/episodes', name));
  const sentences = await concatenateEpisodes(paths, 'live', TWO_HOURS_MS, video);
  const partCounts = sentences.map(() => 1);
  const getPartDuration = (i) => (sentences[i].end - sentences[i].start) / partCounts[i];
  for (let count = sentences.length; count < cueCount; count++) {
    partCounts[
      partCounts.reduce((longest, _, i) => (getPartDuration(i) > getPartDuration(longest) ? i : longest), 0)
    ]++;
  }
  await exportSubtitles({
    cues: sentences.flatMap((cue, i) => splitSentence(partCounts[i], cue)),
    output: subtitles,
    overwrite: true,
  });
  return { video, subtitles };
}
