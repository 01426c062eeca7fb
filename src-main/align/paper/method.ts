import type { CueToAlign } from '../../../src-shared/alignment';
import { isSigned } from '../../../src-shared/unsigned';
import { calibrateConfidence } from '../calibration';
import type { AlignmentMethod } from '../episode-aligner';
import { alignWithPaper } from './align';
import type { PaperNetwork } from './curves';
import type { PaperVideo } from './model';
import { STEPS_PER_ROW } from './window';

/** Aligns by the paper's network and DTW alone. */
export function createPaperMethod(network: PaperNetwork, video: PaperVideo): Pick<AlignmentMethod, 'alignCues'> {
  let episodeShift: number | undefined;
  const alignEpisode = async (episode: CueToAlign[]) => {
    const alignment = await alignWithPaper(network, video, episode);
    episodeShift = alignment.shiftMs;
    return alignment;
  };
  // A few neighbouring cues are too few to estimate the lag from.
  const alignSubset = async (cues: CueToAlign[], episode: CueToAlign[]) =>
    alignWithPaper(network, video, cues, { shiftMs: episodeShift ?? (await alignEpisode(episode)).shiftMs });

  return {
    async alignCues(cues, episode) {
      const { predictions, curves } = await (cues === episode ? alignEpisode(episode) : alignSubset(cues, episode));
      const explainCue = (index: number) => {
        const { windowStart = 0, probabilities = [] } = curves[index] ?? {};
        const curve = new Float32Array(probabilities.length * STEPS_PER_ROW);
        return {
          curve: curve.map((_, step) => probabilities[Math.floor(step / STEPS_PER_ROW)]),
          curveStart: windowStart,
          words: [],
        };
      };
      const calibrated = predictions.map(({ confidence = 0, ...span }, index) => ({
        ...span,
        confidence: cues[index].fixed
          ? 1
          : isSigned(cues[index])
            ? calibrateConfidence(confidence, 'paper')
            : undefined,
      }));
      return { predictions: calibrated, explainCue };
    },
  };
}
