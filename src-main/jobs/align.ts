import { basename } from 'node:path';
import type { AlignMethod, EpisodeAligner } from '../../src-shared/alignment';
import { UserError } from '../../src-shared/errors';
import type { ModelCard } from '../../src-shared/models';
import { sum } from '../../src-shared/numbers';
import type { JobControl } from '../../src-shared/progress';
import type { SpeechOptions } from '../../src-shared/speech';
import { STEP_MS } from '../../src-shared/track';
import { createEpisodeAligner } from '../align/episode-aligner';
import { createMotionMethod } from '../align/motion-method';
import type { NeuralAligner } from '../align/neural-aligner';
import { loadSpeechActivity } from '../align/sync/cached-speech-activity';
import { createTrackedVideo, type TrackedVideo } from '../align/tracked-video';
import { analyseVideo, hasCachedLandmarks, type AnalyseVideoOptions } from '../vision/analyse';
import { inspectVideo } from './project';
import { findModel, resolveAlignMethod } from '../models/library';

export interface AlignOptions extends AnalyseVideoOptions, Pick<SpeechOptions, 'speechModel' | 'audioTrack'> {
  method?: AlignMethod;
  /** A library name or a file path. Defaults to the active model. */
  model?: string;
  /** Transcribes the speech, if there is any and a speech model is installed, to match a script's cues to it. */
  isScript?: boolean;
  /** The texts that will be aligned. What they need is loaded while the signer is tracked. */
  texts?: string[];
}

const MIN_SIGNING_MS = 600;

export const hasSigning = ({ motion }: TrackedVideo): boolean => sum(motion.activity) * STEP_MS >= MIN_SIGNING_MS;

class NoSignerError extends UserError {}

/**
 * Throws for a video without signing unless `allowNoSigning` is set. The tracker treats an idle person as no signer.
 */
export async function trackSigner(
  video: string,
  options: AnalyseVideoOptions & { allowNoSigning?: boolean },
  control: JobControl = {},
): Promise<TrackedVideo & { device: string; landmarksKey: string }> {
  const {
    track,
    landmarksKey,
    device = 'none, as the landmarks were cached',
  } = await analyseVideo(video, options, control);
  const trackedVideo = createTrackedVideo(track);
  if (!options.allowNoSigning && !hasSigning(trackedVideo)) {
    throw new NoSignerError(
      `No signer was found in ${basename(video)}. The face, shoulders and hands of someone signing must be in view.`,
    );
  }
  return { ...trackedVideo, landmarksKey, device };
}

export async function loadNeuralAligner(options: AlignOptions): Promise<NeuralAligner> {
  const aligner = await (await import('../align/neural-aligner')).NeuralAligner.load(options);
  await aligner.preload(options.texts);
  return aligner;
}

/** Tracks the signer, or reads cached landmarks, and returns an aligner that reuses its evidence across alignments. */
export async function openAligner(
  video: string,
  options: AlignOptions = {},
  control: JobControl = {},
): Promise<EpisodeAligner & { device: string; method: AlignMethod; modelCard?: ModelCard }> {
  const method = await resolveAlignMethod(options.method, options.model);
  // A missing or excluded model fails before the video is read.
  if (method !== 'motion') await findModel(options.model);
  const matchSpeech = options.isScript
    ? await (await import('./script')).openSpeechMatcher(video, options, control)
    : undefined;
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...(control.signal ? [control.signal] : [])]);
  // Loading the model blocks this thread, so it waits until the tracker's workers have their first chunks.
  const trackingStart: PromiseWithResolvers<void> = Promise.withResolvers();
  const onProgress: JobControl['onProgress'] = (progress) => {
    trackingStart.resolve();
    control.onProgress?.(progress);
  };
  const [signer, speechActivity, neuralAligner] = await Promise.all([
    trackSigner(video, options, { signal, onProgress }).finally(trackingStart.resolve),
    method === 'paper' ? undefined : loadSpeechActivity(video, options.info, signal),
    method === 'motion' ? undefined : trackingStart.promise.then(() => loadNeuralAligner(options)),
  ]).finally(() => failure.abort());
  const trackedVideo = { ...signer, speechActivity };
  const methodPromise =
    neuralAligner && method !== 'motion'
      ? neuralAligner.createMethod(method, { ...trackedVideo, path: video }, control)
      : createMotionMethod(trackedVideo);
  return {
    ...createEpisodeAligner(trackedVideo, await methodPromise, matchSpeech),
    device: trackedVideo.device,
    method,
    modelCard: neuralAligner?.model,
  };
}

/** Returns undefined unless all of the video's landmarks are cached, and show a signer. */
export async function openAlignerIfCached(video: string, options: AlignOptions): Promise<EpisodeAligner | undefined> {
  const resolvedOptions = { ...options, ...(await inspectVideo(video)) };
  if (!(await hasCachedLandmarks(video, resolvedOptions))) return undefined;
  return openAligner(video, resolvedOptions).catch((error) =>
    error instanceof NoSignerError ? undefined : Promise.reject(error),
  );
}
