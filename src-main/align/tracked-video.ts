import type { Span } from '../../src-shared/span';
import { STEP_MS, type LandmarkTrack } from '../../src-shared/track';
import { hasSigner, normalizePoses, type NormalizedPoseSequence } from '../encoders/normalize-poses';
import { measureMotion, createWindowMean, type HandMotion } from './evidence/motion';
import type { SpeechSync } from './sync/speech-sync';

/** A signer track, with the normalised poses and hand motion that every alignment method uses. */
export interface TrackedVideo {
  durationMs: number;
  /** Returns the fraction of `span` in which a signer is detected. */
  getSignerCoverage: (span: Span) => number;
  /** The probability of speech at each step. Undefined for a video without audio. */
  speechActivity?: Float32Array;
  /** Only for a prefix of a video: the sync of all of the subtitles to audio that extends beyond the prefix. */
  speechSync?: SpeechSync;
  track: LandmarkTrack;
  poses: NormalizedPoseSequence;
  motion: HandMotion;
}

export function createTrackedVideo(track: LandmarkTrack): TrackedVideo {
  const poses = normalizePoses(track);
  const meanPresence = createWindowMean(new Float32Array(poses.steps).map((_, step) => Number(hasSigner(poses, step))));
  return {
    track,
    poses,
    motion: measureMotion(poses),
    durationMs: track.durationMs,
    getSignerCoverage: ({ start, end }) => {
      const [from, to] = [Math.floor(start / STEP_MS), Math.min(Math.ceil(end / STEP_MS), poses.steps)];
      return to > from ? meanPresence(0, from, to) : 0;
    },
  };
}
