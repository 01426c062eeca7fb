import type { CueToAlign } from '../../src-shared/alignment';
import type { VideoInfo } from '../../src-shared/video-info';
import { createMotionMethod } from '../align/motion-method';
import { createPrefixAligner, type PrefixAligner } from '../align/prefix-aligner';
import { findAlignedUnits } from '../align/sentences';
import { loadSpeechActivity } from '../align/sync/cached-speech-activity';
import { syncToSpeech } from '../align/sync/speech-sync';
import { createTrackedVideo, type TrackedVideo } from '../align/tracked-video';
import { resolveAlignMethod } from '../models/library';
import { probeVideo } from '../video/probe';
import { readCachedPrefix } from '../vision/analyse';
import { hasSigning, loadNeuralAligner, type AlignOptions } from './align';

type SpeechEvidence = Pick<TrackedVideo, 'speechActivity' | 'speechSync'>;

/** The first prefixes are synced by this much of the audio, so that their delay does not grow with the video. */
const INITIAL_AUDIO_MS = 600_000;

let lastSpeech: { key: string; evidence: Promise<SpeechEvidence> } | undefined;

/** Syncs all of `cues` to audio that lasts at least twice `prefixMs`, or to all of it. */
function getSpeechEvidence(
  video: string,
  info: VideoInfo,
  cues: CueToAlign[],
  prefixMs: number,
): Promise<SpeechEvidence> {
  const spans = findAlignedUnits(cues, Infinity).map(({ prior }) => prior);
  const endMs = 2 * prefixMs <= INITIAL_AUDIO_MS && info.durationMs > INITIAL_AUDIO_MS ? INITIAL_AUDIO_MS : undefined;
  const key = JSON.stringify([video, info, endMs, spans]);
  if (lastSpeech?.key === key) return lastSpeech.evidence;
  const evidence = loadSpeechActivity(video, info, undefined, endMs).then((speechActivity) => ({
    speechActivity,
    speechSync: speechActivity && spans.length > 0 ? syncToSpeech(spans, speechActivity) : undefined,
  }));
  lastSpeech = { key, evidence };
  evidence.catch(() => (lastSpeech = undefined));
  return evidence;
}

/**
 * Returns an aligner for the part of `video` that is tracked so far, or undefined if no one signs in it. Either way it
 * loads the audio and the model, so a call at the start of tracking makes the next one fast.
 */
export async function openPrefixAligner(
  video: string,
  options: AlignOptions,
  cues: CueToAlign[],
): Promise<PrefixAligner | undefined> {
  const info = await probeVideo(video);
  const method = await resolveAlignMethod(options.method, options.model);
  const track = await readCachedPrefix(video, { ...options, info });
  const [speech, neuralAligner] = await Promise.all([
    getSpeechEvidence(video, info, cues, track?.durationMs ?? 0),
    method === 'motion' ? undefined : loadNeuralAligner({ ...options, texts: cues.map(({ text }) => text) }),
  ]);
  const prefix = track && { ...createTrackedVideo(track), ...speech };
  if (!prefix || !hasSigning(prefix)) return undefined;
  // Encoding the frames of every prefix again would cost more than the tracking.
  const alignmentMethod =
    method !== 'motion' && neuralAligner?.usesOnlyLandmarks
      ? await neuralAligner.createMethod(method, { ...prefix, path: video })
      : createMotionMethod(prefix);
  return createPrefixAligner(prefix, alignmentMethod);
}
