import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { computeAlignmentCounts, scoreAlignment } from '../../src-main/align/metrics';
import { loadSpeechActivity } from '../../src-main/align/sync/cached-speech-activity';
import { normalizePoses } from '../../src-main/encoders/normalize-poses';
import { analyseVideo } from '../../src-main/vision/analyse';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { quantile } from '../../src-shared/numbers';
import { SeededRandom } from '../../src-shared/random';
import { getSharedPath } from '../support/files';

export const FOLDS = [0, 1, 2];

/** The test sets: a language, and which times are the prior. */
export const TEST_SETS = [
  { name: 'broadcast', language: 'lsp', prior: 'speech' },
  { name: 'asl speech', language: 'asl', prior: 'speech' },
  { name: 'asl live', language: 'asl', prior: 'live' },
  { name: 'lsn live', language: 'lsn', prior: 'live' },
];

const readCuesIfExists = async (subtitles) =>
  existsSync(subtitles) ? (await loadSubtitles({ subtitles })).cues : undefined;

/**
 * The shared episodes: { name, language, fold, video, track, poses, speechActivity, truth, speech, live }. Landmarks are
 * cached. No model trains on the set 'broadcast'.
 */
export async function loadEpisodes(set = 'episodes') {
  const directory = getSharedPath('data', set);
  const episodes = [];
  for (const file of readdirSync(directory).filter((file) => file.endsWith('.mp4'))) {
    const name = file.slice(0, -'.mp4'.length);
    const [language, number] = name.split('-');
    const video = join(directory, file);
    const { track } = await analyseVideo(video);
    const [truth, speech, live] = await Promise.all(
      ['truth', 'speech', 'live'].map((kind) => readCuesIfExists(join(directory, `${name}.${kind}.srt`))),
    );
    episodes.push({
      name,
      language,
      fold: Number(number) % 3,
      video,
      track,
      poses: normalizePoses(track),
      speechActivity: await loadSpeechActivity(video),
      truth,
      speech,
      live,
    });
  }
  return episodes;
}

/** Pools the episodes' counts, with a 95% bootstrap interval of F1@.50 over episodes. */
export function computePooledScore(counts) {
  const random = new SeededRandom(1);
  const samples = Array.from({ length: 1000 }, () => scoreAlignment(counts.map(() => random.pick(counts))).f1At50);
  return { ...scoreAlignment(counts), interval: [quantile(samples, 0.025), quantile(samples, 0.975)] };
}

/** Scores `predict(episode, priorCues)`, which returns a span per cue, on each test set. */
export async function scoreTestSets(episodes, predict) {
  const results = [];
  for (const column of TEST_SETS) {
    const counts = [];
    const predictions = [];
    for (const episode of episodes.filter(({ language }) => language === column.language)) {
      predictions.push(await predict(episode, episode[column.prior]));
      counts.push(computeAlignmentCounts(episode.truth, predictions.at(-1)));
    }
    if (counts.length > 0) results.push({ column: column.name, counts, predictions, ...computePooledScore(counts) });
  }
  return results;
}
