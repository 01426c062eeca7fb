import { join } from 'node:path';
import { BLUR_REVIEW_REASONS } from '../../../src-shared/faces';
import { FACE_TRACKER_VERSION } from '../../vision/faces/merge-chunks';
import { TRACKER_VERSION } from '../../vision/chunks/chunks';
import { BlurStore, getBoxId } from '../../store/blur-store';
import { getBlurredPath, blurVideo } from '../blur';
import type { StepHandler } from './step';

/** Undefined for a video without blur boxes. */
export async function getBlurBoxRecipe(videoPath: string): Promise<string | undefined> {
  const boxes = await (await BlurStore.open(videoPath)).readBoxes();
  return boxes.length > 0 ? JSON.stringify({ blurBoxes: boxes.map(getBoxId) }) : undefined;
}

export const blurStep: StepHandler = {
  doneStatus: 'blurred',
  relativeCost: 2,
  finalStages: ['Writing the copy'],

  getConfig: async ({ keepSigner = false, audio = true }) => ({
    keepSigner,
    audio,
    facesVersion: FACE_TRACKER_VERSION,
    trackerVersion: keepSigner ? TRACKER_VERSION : undefined,
  }),

  getVideoRecipe: getBlurBoxRecipe,

  createTask: async ({ inputDirectory, keepSigner, audio, device }, { name }, control) => ({
    output: getBlurredPath(name),
    async writeOutput(output) {
      const { reviewIntervals, warnings } = await blurVideo(
        { video: join(inputDirectory, name), output, keepSigner, audio, device },
        control,
      );
      const first = reviewIntervals.at(0);
      return {
        doubtful: reviewIntervals.length,
        worst: first && { start: first.start, text: BLUR_REVIEW_REASONS[first.reason] },
        warnings,
      };
    },
  }),
};
