import type { CueToAlign, EpisodeAligner, SpanPrediction } from '../../src-shared/alignment';
import { describeAlignment } from '../../src-shared/alignment-notices';
import { UserError } from '../../src-shared/errors';
import type { AlignmentViewModel, SigningViewModel } from '../../src-shared/ipc-api';
import type { JobControl } from '../../src-shared/progress';
import { computeSignerRegions, sliceTrack } from '../../src-shared/signer-regions';
import type { Span } from '../../src-shared/span';
import type { PrefixAligner } from '../align/prefix-aligner';
import type { AlignOptions } from '../jobs/align';

/** With more anchors than this, one full alignment is faster than a local realignment for each. */
const MAX_LOCAL_REALIGNMENTS = 4;

export interface AlignerRequest extends AlignOptions {
  video: string;
  /** Part of the cache key: it increases when the active model changes. */
  modelChanges: number;
  /** Part of the cache key: it increases when tracking completes. */
  analysisCount: number;
}

type OpenAligner = EpisodeAligner | PrefixAligner | undefined;

const isEpisodeAligner = (aligner: OpenAligner): aligner is EpisodeAligner => !!aligner && 'alignEpisode' in aligner;

let cached: { key: string; aligner: Promise<OpenAligner> } | undefined;

/** Resolves to undefined if the video is not analysed yet. A failure is thrown once, and not again on every edit. */
function getCachedAligner(request: AlignerRequest): Promise<OpenAligner> {
  const key = JSON.stringify(request);
  if (cached?.key === key) return cached.aligner;
  const opening = import('../jobs/align').then(({ openAlignerIfCached }) =>
    openAlignerIfCached(request.video, request),
  );
  cached = { key, aligner: opening.catch(() => undefined) };
  return opening;
}

export async function prepareAligner(control: JobControl, request: AlignerRequest): Promise<void> {
  const key = JSON.stringify(request);
  if (cached?.key === key && isEpisodeAligner(await cached.aligner)) return;
  const { openAligner } = await import('../jobs/align');
  cached = { key, aligner: Promise.resolve(await openAligner(request.video, request, control)) };
}

/** Until tracking completes, the other jobs then work on the part of the video that is tracked now. */
export async function preparePrefixAligner(
  _: JobControl,
  request: AlignerRequest,
  cues: CueToAlign[],
): Promise<boolean> {
  const aligner = await (await import('../jobs/align-prefix')).openPrefixAligner(request.video, request, cues);
  if (aligner) cached = { key: JSON.stringify(request), aligner: Promise.resolve(aligner) };
  return aligner !== undefined;
}

export async function getSigningAnalysis(
  _: JobControl,
  request: AlignerRequest,
): Promise<SigningViewModel | undefined> {
  const analysis = (await getCachedAligner(request))?.signing;
  return (
    analysis && {
      motion: analysis.motion,
      signBoundaries: analysis.signBoundaries,
      regions: computeSignerRegions(analysis.track),
    }
  );
}

/** Returns predictions by cue index: near `anchorIndices`, or for all cues without it. */
export async function alignCues(
  _: JobControl,
  request: AlignerRequest,
  cues: CueToAlign[],
  anchorIndices?: number[],
): Promise<AlignmentViewModel | undefined> {
  const aligner = await getCachedAligner(request);
  if (!aligner) return undefined;
  if (!anchorIndices || anchorIndices.length > MAX_LOCAL_REALIGNMENTS) {
    if (!isEpisodeAligner(aligner)) return { predictions: await aligner.alignPrefix(cues), notices: [] };
    const alignment = await aligner.alignEpisode(cues);
    return {
      predictions: new Map(alignment.predictions.entries()),
      notices: describeAlignment(alignment),
      isMismatch: alignment.isMismatch,
    };
  }
  const predictions = new Map<number, SpanPrediction>();
  for (const index of anchorIndices)
    (await aligner.realignAround(cues, index)).forEach((prediction, cueIndex) => predictions.set(cueIndex, prediction));
  return { predictions, notices: [] };
}

export const getCueEvidence = async (_: JobControl, request: AlignerRequest, cues: CueToAlign[], index: number) =>
  (await getCachedAligner(request))?.getCueEvidence(cues, index);

export async function spotWord(_: JobControl, request: AlignerRequest, word: string) {
  const aligner = await getCachedAligner(request);
  if (aligner && !isEpisodeAligner(aligner))
    throw new UserError('Signcue can search for a sign once it has aligned the whole video.');
  return aligner?.spotWord(word);
}

export async function getLandmarks(_: JobControl, request: AlignerRequest, span: Span) {
  const aligner = await getCachedAligner(request);
  return aligner && sliceTrack(aligner.signing.track, span);
}
