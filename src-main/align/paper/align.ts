import type { CueToAlign, SpanPrediction } from '../../../src-shared/alignment';
import type { JobControl } from '../../../src-shared/progress';
import { isBeyondVideo, isInsertedCue, getValidPrior } from '../sentences';
import { isSigned, stripSoundLabels } from '../../../src-shared/unsigned';
import type { PaperNetwork } from './curves';
import type { CueCurve } from './dtw';
import type { PaperVideo } from './model';
import { toCueQueries } from './queries';
import { estimateShift } from './shift';
import { decodeSpansFromCurves } from './spans';

export interface PaperAlignment {
  predictions: SpanPrediction[];
  /** Undefined for a cue that is not signed. */
  curves: (CueCurve | undefined)[];
  /** The lag applied to the priors. Pass it as `options.shiftMs` to skip the lag search. */
  shiftMs: number;
}

/** Implements `--method paper`: network curves, then DTW. Both result lists are in the order of `cues`. */
export async function alignWithPaper(
  network: PaperNetwork,
  video: PaperVideo,
  cues: CueToAlign[],
  options: JobControl & { shiftMs?: number } = {},
): Promise<PaperAlignment> {
  const isAlignable = (cue: CueToAlign) =>
    isSigned(cue) && !isInsertedCue(cue) && !isBeyondVideo(cue, video.durationMs);
  const indices = [...cues.keys()].filter((index) => isAlignable(cues[index]));
  const queries = toCueQueries(
    indices.map((index) => stripSoundLabels(cues[index].text)),
    video,
    network.config,
  );
  const priorQueries = indices.map((index, position) => ({ ...queries[position], prior: getValidPrior(cues[index]) }));
  const shiftMs = options.shiftMs ?? (await estimateShift(network, video, priorQueries, options.signal));
  const curves = new Array<CueCurve | undefined>(cues.length).fill(undefined);
  (await network.predictCurves(video, priorQueries, shiftMs, options)).forEach(
    (curve, position) => (curves[indices[position]] = curve),
  );
  return { predictions: decodeSpansFromCurves(cues, curves, video.durationMs), curves, shiftMs };
}
