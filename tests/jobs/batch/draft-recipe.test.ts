import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findVideos } from '../../../src-main/jobs/batch/find';
import { openBatch } from '../../../src-main/jobs/batch/options';
import { fingerprintInputs, planBatch } from '../../../src-main/jobs/batch/plan';
import { writeModel } from '../../../src-main/nn/model-file';
import { BlurStore } from '../../../src-main/store/blur-store';
import { computeFingerprint } from '../../../src-main/store/fingerprint';
import { openSettings } from '../../../src-main/store/settings';
import { createSrt, writeFiles } from '../../support/batch';
import { createTempDirectory } from '../../support/files';

const DRAFT_OPTIONS = { method: 'motion', align: false, translate: true };

/** Writes a draft with its record. Returns `getStatus`, which plans the batch again with other options. */
async function createFinishedDraft(videoContent, options, { omitsVideoPath = false } = {}) {
  const inputDirectory = writeFiles({ 'a.mp4': videoContent, 'a.draft.srt': createSrt('Draft.') });
  const open = (changes) => openBatch({ inputDirectory, ...DRAFT_OPTIONS, ...options, ...changes });
  const inputs = await fingerprintInputs(await open(), { name: 'a.mp4', step: 'translate' });
  if (omitsVideoPath) delete inputs.video.path;
  const output = await computeFingerprint(join(inputDirectory, 'a.draft.srt'));
  const checking = { cues: 1, doubtful: 0, warnings: [] };
  const record = { version: 1, ...inputs, outputName: 'a.draft.srt', output, checking };
  writeFiles({ '.signcue-batch/a.draft/record.json': JSON.stringify(record) }, inputDirectory);
  const getStatus = async (changes) =>
    (await planBatch(await open(changes), await findVideos(inputDirectory)))[0].status;
  return { video: join(inputDirectory, 'a.mp4'), getStatus };
}

test.each([
  ['0.2.0, which names no quality rules,', true, 'unchanged'],
  ['this release', false, 'waiting'],
])(
  'with other quality rules, a draft with a record of %s has the expected status',
  async (_, omitsVideoPath, status) => {
    const { getStatus } = await createFinishedDraft('not decoded', {}, { omitsVideoPath });
    expect(await getStatus()).toBe('unchanged');
    expect(await getStatus({ qualityRules: { ...openSettings().values.quality, lineLength: 20 } })).toBe(status);
  },
);

test.each([
  ['signhiera', 'waiting'],
  ['landmarks', 'unchanged'],
])('after a new blur box, a draft from a %s encoder is %s', async (encoderName, status) => {
  const translator = join(createTempDirectory(), 'empty.signcue-model');
  const emptyPart = { config: {}, weights: {} };
  const parts = { [encoderName]: emptyPart, text: emptyPart };
  await writeModel(translator, { name: 'empty', terms: '', languages: [], sources: [], parts }, {});
  const { video, getStatus } = await createFinishedDraft(encoderName, { translator });
  expect(await getStatus()).toBe('unchanged');
  const blurBox = { start: 0, end: 1000, box: { x: 0, y: 0, width: 0.5, height: 0.5 } };
  await (await BlurStore.open(video)).updateBoxes([], [blurBox]);
  expect(await getStatus()).toBe(status);
});
