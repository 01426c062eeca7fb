import { expect, test } from 'vitest';
import { BOUNDARY_FEATURE_DIMS, extractBoundaryFeatures } from '../../../src-main/align/boundaries/features';
import { createBoundaryLabels } from '../../../src-main/align/boundaries/labels';
import { openBoundaryDetector, parseBoundaryModel } from '../../../src-main/align/boundaries/network';
import { shortenRests } from '../../../src-main/align/boundaries/shorten-rests';
import { computeFeatureStats, standardizeFeatures } from '../../../src-main/align/boundaries/standardize';
import { trainBoundaryModel } from '../../../src-main/align/boundaries/train';
import { mean } from '../../../src-shared/numbers';
import { SeededRandom } from '../../../src-shared/random';
import { createToySigning, getStartHitRate } from '../../support/toy-signer';

const { video, cues } = createToySigning(1);
const example = { poses: video.poses, labels: createBoundaryLabels(cues, video.poses.steps) };
const countPeaks = (labels) => labels.filter((label) => label > 0.99).length;

test("standardized features hardly depend on how high a signer's hands are", () => {
  const featureDim = BOUNDARY_FEATURE_DIMS.standardized;
  const [original, raised] = [0, -0.2].map((shiftY) => {
    const poses = { ...video.poses, points: video.poses.points.map((value, index) => value + (index % 2) * shiftY) };
    const absolute = extractBoundaryFeatures(poses, 'standardized');
    const standardized = absolute.slice();
    standardizeFeatures(poses, standardized, computeFeatureStats(poses, absolute, featureDim));
    return { absolute, standardized };
  });
  const getWristHeightChange = (kind) =>
    mean(
      original[kind]
        .map((value, index) => Math.abs(value - raised[kind][index]))
        .filter((_, index) => index % featureDim === 44),
    );
  expect(getWristHeightChange('absolute')).toBeGreaterThan(0.7);
  expect(getWristHeightChange('standardized')).toBeLessThan(0.25);
});

test.each([1, 2, 3])('shortening rests removes most of them and no sentence edge (seed %i)', (seed) => {
  const { poses, labels } = shortenRests(example, new SeededRandom(seed));
  const countOutside = ({ inside }) => inside.filter((label) => label === 0).length;
  expect(countOutside(labels)).toBeLessThan(0.5 * countOutside(example.labels));
  expect([countPeaks(labels.start), countPeaks(labels.end)]).toEqual([cues.length, cues.length]);
  expect(labels.start).toHaveLength(poses.steps);
  expect(poses.points.every(Number.isFinite)).toBe(true);
});

test.each([
  ['a stored config without a feature set', {}, 'absolute'],
  ['standardized features', { features: 'standardized' }, 'standardized'],
])('a network with %s learns where sentences start', async (_, fields, featureSet) => {
  const initial = parseBoundaryModel({ config: { width: 16, dilations: [1, 2], ...fields }, weights: {} }, 'toy');
  const model = await trainBoundaryModel(initial, [example], { steps: 50, device: 'cpu', threads: 1 });
  expect(model.weights['stem.weight'].shape).toEqual([16, 3 * BOUNDARY_FEATURE_DIMS[featureSet]]);
  const heldOut = createToySigning(2);
  const { start } = await (await openBoundaryDetector(model))(heldOut.video.poses);
  expect(getStartHitRate(start, heldOut.cues)).toBeGreaterThan(0.9);
});
