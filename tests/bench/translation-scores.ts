import { buildCaptionedVideos } from '../../src-main/jobs/train/captions';
import { loadDataset } from '../../src-main/jobs/train/dataset';
import { computeCorpusBleu } from '../../src-main/translate/metrics/bleu';
import { computeCorpusChrf } from '../../src-main/translate/metrics/chrf';
import { quantile } from '../../src-shared/numbers';
import { SeededRandom } from '../../src-shared/random';
import { getSharedPath } from '../support/files';

/** One language's episodes on their true spans: { name, fold, video, captions }. */
export async function loadCaptionedEpisodes(language) {
  const pattern = new RegExp(`(${language}-(\\d+))\\.mp4$`);
  const dataset = (await loadDataset(getSharedPath('data/episodes'))).filter(({ path }) => pattern.test(path));
  return (await buildCaptionedVideos(dataset, {})).map((episode) => {
    const [, name, number] = pattern.exec(episode.video.path);
    return { ...episode, name, fold: Number(number) % 3 };
  });
}

/** A row for each caption: { episode, reference, text, confidence, alternatives }. */
export async function translateEpisodes(translator, episodes) {
  const rows = [];
  for (const { name, video, captions } of episodes) {
    for (const { text, ...span } of captions) {
      rows.push({ episode: name, reference: text, ...(await translator.translate(video, span)) });
    }
  }
  return rows;
}

/** A baseline that pairs each reference with the hypothesis of a random caption. */
export const shuffleHypotheses = (rows) =>
  new SeededRandom('shuffled video').toShuffled(rows).map(({ text }, i) => ({ ...rows[i], text }));

const createScorer = (metric) => (rows) =>
  metric(
    rows.map(({ text }) => text),
    rows.map(({ reference }) => reference),
  );

export const scoreChrf = createScorer(computeCorpusChrf);
export const scoreBleu = createScorer(computeCorpusBleu);

/** A 95% bootstrap interval over episodes. */
export function bootstrapChrfInterval(rows) {
  const episodes = [...new Set(rows.map(({ episode }) => episode))].map((name) =>
    rows.filter(({ episode }) => episode === name),
  );
  const random = new SeededRandom(1);
  const samples = Array.from({ length: 200 }, () => scoreChrf(episodes.flatMap(() => random.pick(episodes))));
  return [0.025, 0.975].map((level) => quantile(samples, level));
}
