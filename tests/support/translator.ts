import { join } from 'node:path';
import { trainTranslatorOnDirectory } from '../../src-main/jobs/train/train-translate';
import { getResourcePath } from '../../src-main/store/paths';
import { createTempDirectory } from './files';
import { cacheLandmarks, copyOrCreateFixture } from './shared-fixtures';
import { SAMPLE } from './videos';

/** Returns the path of a real translator, trained on the sample's captions once per run. Requires a build. */
export async function trainSampleTranslator(output = join(createTempDirectory(), 'tiny.signcue-model')) {
  await copyOrCreateFixture('sample-translator', output, async () => {
    await cacheLandmarks(SAMPLE.video);
    await trainTranslatorOnDirectory(getResourcePath('sample'), { output, effort: 1.2, device: 'cpu', threads: 1 });
  });
  return output;
}
