import { constants, getPriority, setPriority } from 'node:os';
import type { JobControl } from '../../src-shared/progress';
import type { AnalyseVideoOptions } from '../vision/analyse';
import type { StreamingJobControl } from './job-registry';

const importAnalyse = () => import('../vision/analyse');

export const hasCachedLandmarks = async (_: JobControl, video: string, options: AnalyseVideoOptions) =>
  (await importAnalyse()).hasCachedLandmarks(video, options);

/**
 * Fills the landmark cache. The partial results are the durations of the tracked prefix. `isBackground` lowers the
 * priority of the whole process for good, so the job needs a process of its own.
 */
export async function cacheLandmarks(
  control: StreamingJobControl,
  video: string,
  options: AnalyseVideoOptions,
  isBackground: boolean,
): Promise<true> {
  const { analyseVideo } = await importAnalyse();
  if (isBackground) setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  await analyseVideo(video, options, { ...control, onPrefix: control.onPartialResult });
  return true;
}
