import type { DeviceOption } from '../../src-shared/device';
import type { JobControl } from '../../src-shared/progress';
import type { AlignerSpec, TrainedAligner, TranslatorSpec } from '../../src-shared/training-api';

export const countTrainingVideos = async (_: JobControl, directory: string) =>
  (await (await import('../jobs/train/dataset')).loadDataset(directory, { captionsOnly: true })).length;

export const trainTranslator = async (
  control: JobControl,
  directory: string,
  spec: TranslatorSpec,
  device: DeviceOption,
) =>
  (await import('../jobs/train/train-translate')).trainTranslatorOnDirectory(directory, { ...spec, device }, control);

export async function trainAligner(
  control: JobControl,
  directory: string,
  { name, baseModel }: AlignerSpec,
  device: DeviceOption,
): Promise<TrainedAligner> {
  const { trainAlignerOnDirectory } = await import('../jobs/train/train-align');
  return trainAlignerOnDirectory(
    directory,
    { name, model: baseModel, fromScratch: baseModel === undefined, device },
    control,
  );
}
