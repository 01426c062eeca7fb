import type { FacesViewModel } from '../../src-shared/privacy-api';
import type { JobControl } from '../../src-shared/progress';
import type { BlurRequest } from '../jobs/blur';
import type { FaceTrackingOptions } from '../vision/track-faces';

export async function findFaces(
  control: JobControl,
  video: string,
  durationMs: number,
  options: FaceTrackingOptions,
): Promise<FacesViewModel> {
  const tracks = await (await import('../vision/track-faces')).trackFaces(video, options, control);
  return { tracks, ...(await import('../vision/faces/review-intervals')).findReviewIntervals(tracks, durationMs) };
}

export const getBlurredPath = async (_: JobControl, video: string) =>
  (await import('../jobs/blur')).getBlurredPath(video);

export const wasBlurred = async (_: JobControl, video: string): Promise<boolean> =>
  (await import('../jobs/blur')).wasBlurred(video);

export const blurVideo = async (control: JobControl, request: BlurRequest) =>
  (await import('../jobs/blur')).blurVideo(request, control);
