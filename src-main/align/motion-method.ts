import { UserError } from '../../src-shared/errors';
import { createChainMethod } from './chain-method';
import type { AlignmentMethod } from './episode-aligner';
import type { TrackedVideo } from './tracked-video';

/** Aligns by the movement of the hands and head, and by the audio, with no model trained on signing. */
export const createMotionMethod = (video: TrackedVideo): AlignmentMethod => ({
  ...createChainMethod(video, {
    boundarySignals: [],
    getLexicons: async () => [],
    isSignersLexicon: async () => false,
    getProviders: () => [],
  }),
  spotWord: () =>
    Promise.reject(new UserError('The motion method knows no signs. Choose the best method to search for one.')),
});
