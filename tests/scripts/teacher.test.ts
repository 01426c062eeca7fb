import { expect, test } from 'vitest';
import { loadTeacherTags, toTeacherLabels } from '../../scripts/default-model/teacher';
import { mean } from '../../src-shared/numbers';
import { STEP_MS } from '../../src-shared/track';
import { getSharedPath, hasSharedData } from '../support/files';
import { createToySigning } from '../support/toy-signer';

test.skipIf(!hasSharedData)('the segmenter tells signing from rest, and its tags are cached', async () => {
  const { video, cues } = createToySigning(1, 8);
  const tags = await loadTeacherTags(getSharedPath('data/teacher/segmenter-2026.safetensors'), video.poses);
  const { signInside } = toTeacherLabels(tags, video.poses);
  const getMeanAt = (getTime) => mean(cues.map(({ truth }) => signInside[Math.round(getTime(truth) / STEP_MS)]));
  expect(getMeanAt(({ start }) => start + 500)).toBeGreaterThan(1.5 * getMeanAt(({ end }) => end + 700));
  expect(await loadTeacherTags('missing.safetensors', video.poses)).toEqual(tags);
});
