import type { Span } from '../../../src-shared/span';
import type { NeuralAligner } from '../../align/neural-aligner';
import { findPhrases } from '../../align/phrases';
import type { TrackedVideo } from '../../align/tracked-video';

/** Uses only motion if `aligner` is undefined or has no boundary network. */
export async function detectPhrases(video: TrackedVideo, aligner?: NeuralAligner): Promise<Span[]> {
  return findPhrases(video, await aligner?.computeBoundaryLogits(video));
}
