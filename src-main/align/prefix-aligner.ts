import type { CueToAlign, EpisodeAligner, SpanPrediction } from '../../src-shared/alignment';
import { createEpisodeAligner, type AlignmentMethod } from './episode-aligner';
import { applyTimeMap, IDENTITY_MAP } from './sync/time-map';
import type { TrackedVideo } from './tracked-video';

/** A cue gets a prediction once the prefix extends this far beyond both its speech and its predicted span. */
const END_MARGIN_MS = 6000;
/** In a shorter prefix, some offset would fit the signing by chance. */
const MIN_SIGNING_SYNC_MS = 300_000;

/** Aligns the cues that lie in the tracked prefix of a video. Every index is one of the full list of cues. */
export interface PrefixAligner extends Pick<EpisodeAligner, 'signing' | 'realignAround'> {
  /** Returns no prediction while the prefix leaves the coarse sync or the pairing in doubt. It reports neither. */
  alignPrefix(cues: CueToAlign[]): Promise<Map<number, SpanPrediction>>;
  getCueEvidence(cues: CueToAlign[], index: number): ReturnType<EpisodeAligner['getCueEvidence']> | undefined;
}

/** `prefix.durationMs` is the end of the tracked part. */
export function createPrefixAligner(prefix: TrackedVideo, method: AlignmentMethod): PrefixAligner {
  const aligner = createEpisodeAligner(prefix, method);
  const { durationMs, speechSync } = prefix;
  let isReliable = false;

  /** The remaining cues would count as lying outside the video, which misleads the coarse sync. */
  function selectCues(cues: CueToAlign[]) {
    const spans = applyTimeMap(cues, speechSync?.map ?? IDENTITY_MAP).map(({ fixed, prior }) => fixed ?? prior);
    const indices = [...cues.keys()].filter((index) => spans[index].end <= durationMs);
    const keepSettled = (predictions: Iterable<[number, SpanPrediction]>): Map<number, SpanPrediction> =>
      new Map(
        Array.from(predictions, ([position, prediction]) => [indices[position], prediction] as const).filter(
          ([index, { end }]) => Math.max(end, spans[index].end) + END_MARGIN_MS <= durationMs,
        ),
      );
    return { indices, selected: indices.map((index) => cues[index]), keepSettled };
  }

  return {
    signing: aligner.signing,
    async alignPrefix(cues) {
      const { selected, keepSettled } = selectCues(cues);
      if (selected.length === 0) return new Map();
      const { predictions, sync, isMismatch } = await aligner.alignEpisode(selected);
      isReliable = !isMismatch && (sync?.source !== 'signing' || durationMs >= MIN_SIGNING_SYNC_MS);
      return keepSettled(isReliable ? predictions.entries() : []);
    },
    async realignAround(cues, index) {
      const { indices, selected, keepSettled } = selectCues(cues);
      const position = indices.indexOf(index);
      return keepSettled(isReliable && position >= 0 ? await aligner.realignAround(selected, position) : []);
    },
    getCueEvidence(cues, index) {
      const { indices, selected } = selectCues(cues);
      const position = indices.indexOf(index);
      return isReliable && position >= 0 ? aligner.getCueEvidence(selected, position) : undefined;
    },
  };
}
