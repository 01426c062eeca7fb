import { existsSync } from 'node:fs';
import { trainDefaultModel } from '../../scripts/default-model/train';
import { createEpisodeAligner } from '../../src-main/align/episode-aligner';
import { createMotionMethod } from '../../src-main/align/motion-method';
import { createTrackedVideo } from '../../src-main/align/tracked-video';
import { NeuralAligner } from '../../src-main/align/neural-aligner';
import { loadModel, saveModel } from '../../src-main/models/library';
import { pairWithGroundTruth } from '../../src-main/jobs/train/dataset';
import { computeFingerprint } from '../../src-main/store/fingerprint';
import { getCachePath } from '../../src-main/store/paths';
import { DEFAULT_MODEL } from '../../src-shared/models';
import { getSharedPath } from '../support/files';
import { FOLDS, loadEpisodes } from './episodes';

export const toTrackedVideoFile = ({ track, video, speechActivity }) => ({
  ...createTrackedVideo(track),
  speechActivity,
  path: video,
});

export const toPriors = (cues) => cues.map(({ start, end, text }) => ({ prior: { start, end }, text }));

/**
 * Trains the default model's recipe on `episodes`, cached until the default model changes. Reuses the default's word
 * spotter, which was trained on no episode.
 */
export async function loadOrTrainModel(name, episodes) {
  const { parts, path: bundledPath } = await loadModel(DEFAULT_MODEL);
  const path = getCachePath('folds', await computeFingerprint(bundledPath), `${name}.signcue-model`);
  if (!existsSync(path)) {
    console.error(`Training the model "${name}"…`);
    const dataset = episodes.map((episode) => ({
      video: toTrackedVideoFile(episode),
      cues: pairWithGroundTruth(episode.truth, episode.live),
    }));
    const model = await trainDefaultModel(getSharedPath('data'), parts.words, dataset, { device: 'cpu', threads: 1 });
    await saveModel(path, model, { createDirectory: true, overwrite: true, precision: 'float16' });
  }
  return loadModel(path);
}

/** A model that did not train on this fold. */
export const getFoldModel = (episodes, fold) =>
  loadOrTrainModel(
    `without-fold-${fold}`,
    episodes.filter((episode) => episode.fold !== fold),
  );

export async function getFoldModels(episodes) {
  const models = [];
  for (const fold of FOLDS) models.push(await getFoldModel(episodes, fold));
  return models;
}

const aligners = new Map();

/** Opens a tracked episode as the editor and the command line do. */
export async function openEpisodeAligner(method, model, episode) {
  const video = toTrackedVideoFile(episode);
  if (method === 'motion') return createEpisodeAligner(video, createMotionMethod(video));
  if (!aligners.has(model)) aligners.set(model, new NeuralAligner(model, 'cpu'));
  return createEpisodeAligner(video, await aligners.get(model).createMethod(method, video));
}

/** Loads the studio episodes and the broadcasts, each with `model`: one that did not train on it. */
export async function loadHeldOutEpisodes() {
  const episodes = await loadEpisodes();
  const [models, defaultModel] = [await getFoldModels(episodes), await loadModel(DEFAULT_MODEL)];
  return [
    ...(await loadEpisodes('broadcast')).map((episode) => ({ ...episode, model: defaultModel })),
    ...episodes.map((episode) => ({ ...episode, model: models[episode.fold] })),
  ];
}
