import type {
  CueEvidence,
  CueToAlign,
  EpisodeAligner,
  EpisodeAlignment,
  EpisodeOptions,
} from '../../src-shared/alignment';
import { hasSigner } from '../encoders/normalize-poses';
import { findSignBoundaries } from './evidence/motion';
import { isSigned } from '../../src-shared/unsigned';
import type { ModelEvidence } from './episode-fit';
import { addScriptAlignment, type AlignerCalls } from './script/script-aligner';
import type { SpeechMatcher } from './script/speech-priors';
import type { TrackedVideo } from './tracked-video';

export interface AlignmentResult extends EpisodeAlignment {
  explainCue: (index: number) => CueEvidence;
}

/** An alignment algorithm bound to one video. */
export interface AlignmentMethod {
  /** `cues` are all of the episode's cues, or some neighbours among them. */
  alignCues(cues: CueToAlign[], episode: CueToAlign[], options?: EpisodeOptions): Promise<AlignmentResult>;
  spotWord: EpisodeAligner['spotWord'];
  /** What a script's cues are aligned by, besides motion. */
  model?: ModelEvidence;
}

/**
 * An edit realigns FREE_NEIGHBOURS cues on each side. The next FIXED_NEIGHBOURS are held fixed, and constrain the lag.
 */
const FREE_NEIGHBOURS = 16;
const FIXED_NEIGHBOURS = 3;

/** With `matchSpeech`, a script's cues are first looked for in the speech. */
export function createEpisodeAligner(
  video: TrackedVideo,
  method: AlignmentMethod,
  matchSpeech?: SpeechMatcher,
): EpisodeAligner {
  const { track, poses, motion } = video;
  const isFree = (other: number, index: number) => Math.abs(other - index) <= FREE_NEIGHBOURS;

  async function alignAround(cues: CueToAlign[], index: number) {
    const first = Math.max(0, index - FREE_NEIGHBOURS - FIXED_NEIGHBOURS);
    const neighbours = cues
      .slice(first, index + FREE_NEIGHBOURS + FIXED_NEIGHBOURS + 1)
      .map((cue, i) =>
        isFree(first + i, index) || !isSigned(cue) ? cue : { ...cue, fixed: cue.fixed ?? cue.predicted },
      );
    return { first, ...(await method.alignCues(neighbours, cues)) };
  }

  const timedCalls: AlignerCalls = {
    async alignEpisode(cues, options) {
      const { predictions, sync, isMismatch } = await method.alignCues(cues, cues, options);
      return { predictions, sync, isMismatch };
    },
    async realignAround(cues, index) {
      const { first, predictions } = await alignAround(cues, index);
      const indexed = predictions.map((prediction, i) => [first + i, prediction] as const);
      return new Map(indexed.filter(([other]) => isFree(other, index)));
    },
    async getCueEvidence(cues, index) {
      // A fixed cue's curve would only repeat the user's own span.
      const { first, explainCue } = await alignAround(cues.with(index, { ...cues[index], fixed: undefined }), index);
      return explainCue(index - first);
    },
  };
  const calls = addScriptAlignment(timedCalls, video, method.model, matchSpeech);

  return {
    ...calls,
    signing: {
      track,
      motion: motion.speed.map((speed, step) => (hasSigner(poses, step) ? Math.min(speed / 2, 1) : NaN)),
      signBoundaries: findSignBoundaries(motion),
    },
    alignCues: async (cues) => (await calls.alignEpisode(cues)).predictions,
    spotWord: method.spotWord,
  };
}
