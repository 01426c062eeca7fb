import { readdirSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HIERA_CONFIGS } from '../../../src-main/encoders/signhiera/config';
import { PIXEL_NORMALISATION_LUT } from '../../../src-main/encoders/signhiera/mask-units';
import { getLearningRate } from '../../../src-main/nn/train';
import { augmentClip, normaliseClip } from '../../../src-main/translate/pretraining/augment';
import { sampleVisibleUnits } from '../../../src-main/translate/pretraining/batches';
import { COLOUR_OPS } from '../../../src-main/translate/pretraining/colour-ops';
import { pretrainSignHiera } from '../../../src-main/translate/pretraining/pretrain';
import {
  createCompactPretrainingRecipe,
  createPaperPretrainingRecipe,
} from '../../../src-main/translate/pretraining/recipes';
import { createTextTower } from '../../../src-main/translate/pretraining/text-tower';
import { SeededRandom } from '../../../src-shared/random';
import { scoreCaptionRetrieval, computeMaskedLosses } from '../../bench/pretraining-scores';
import { TINY_HIERA_CONFIG } from '../../encoders/signhiera/tiny';
import { createTempDirectory } from '../../support/files';

const FRAME_BYTES = 3 * TINY_HIERA_CONFIG.side ** 2;
const COLOURS = { red: [200, 20, 20], green: [20, 200, 20], blue: [20, 20, 200], yellow: [200, 200, 20] };

function createFrames(colour, frames, seed) {
  const random = new SeededRandom(seed);
  const frame = Array.from({ length: FRAME_BYTES }, (_, index) => colour[index % 3] + random.nextInt(40));
  return Uint8ClampedArray.from({ length: frames * FRAME_BYTES }, (_, index) => frame[index % FRAME_BYTES]);
}

const createTrainingClips = (seed) =>
  Object.entries(COLOURS).map(([caption, colour], index) => {
    const frames = 5 + 2 * ((index + seed) % 4);
    const bytes = createFrames(colour, frames, seed);
    const readFrames = async (first, count) => bytes.slice(first * FRAME_BYTES, (first + count) * FRAME_BYTES);
    return { key: `${caption} ${seed}`, frames, caption, readFrames };
  });

test("the paper's mask keeps 313 units, of which some but not all of a short clip's", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 128 }), fc.nat(), (frames, seed) => {
      const visible = sampleVisibleUnits(new Array(frames), HIERA_CONFIGS.paper, new SeededRandom(seed));
      const validCount = 49 * Math.ceil(frames / 2);
      expect(new Set(visible).size).toBe(313);
      expect(visible.filter((unit) => unit < validCount).length).toSatisfy(
        (visibleCount) => visibleCount > 0 && visibleCount < validCount,
      );
    }),
    { seed: 1, numRuns: 30 },
  );
});

test("at the paper's batch, the rate warms up for 120 epochs of 800 and ends at 1e-5", () => {
  const rates = Array.from({ length: 800 }, (_, epoch) =>
    getLearningRate(epoch, { ...createPaperPretrainingRecipe(256).masked, steps: 800 }),
  );
  expect(rates.indexOf(Math.max(...rates))).toBe(119);
  expect(rates[119]).toBeCloseTo(8e-4, 6);
  expect(rates[799]).toBeCloseTo(1e-5, 7);
});

describe('augmentation', () => {
  const createClip = () => ({ side: TINY_HIERA_CONFIG.side, bytes: createFrames(COLOURS.red, 3, 0) });

  test('without it the frames are only normalised', () => {
    expect(normaliseClip(createClip())[2]).toEqual(
      Float32Array.from(createClip().bytes.slice(-FRAME_BYTES), (byte) => PIXEL_NORMALISATION_LUT[byte]),
    );
  });

  test('it changes every frame of a clip alike, and each clip differently', () => {
    const clips = Array.from({ length: 60 }, (_, seed) =>
      augmentClip(createClip(), { opCount: 4, flips: true }, new SeededRandom(seed)),
    );
    for (const [first, , last] of clips) expect(first.every((value, index) => value === last[index])).toBe(true);
    expect(new Set(clips.map(([first]) => first.join())).size).toBe(clips.length);
  });

  test.each([
    ['invert', [245, 155, 55]],
    ['posterise', [0, 64, 192]],
    ['solarise', [10, 155, 55]],
    ['solariseAdd', [87, 177, 200]],
    ['brightness', [16, 163, 255]],
    ['saturation', [0, 110, 255]],
  ])('%s at magnitude 0.7', (name, expected) => {
    const bytes = Uint8ClampedArray.of(10, 100, 200);
    COLOUR_OPS[name]({ side: 1, bytes }, 0.7);
    expect([...bytes]).toEqual(expected);
  });
});

describe('pretraining', () => {
  const initialModel = { config: TINY_HIERA_CONFIG, weights: {} };
  const trainingClips = [0, 1].flatMap(createTrainingClips);
  const text = createTextTower(Object.keys(COLOURS));
  const settings = { trainingClips, text, recipe: createCompactPretrainingRecipe(4), device: 'cpu', threads: 1 };

  test('learns to reconstruct held-out clips and to match them to their captions', async () => {
    const [, { weights }] = await pretrainSignHiera(initialModel, {
      ...settings,
      effort: 0.25,
      checkpointDirectory: createTempDirectory(),
    });
    const heldOut = [2, 3].flatMap(createTrainingClips);
    const { network, squareMean } = await computeMaskedLosses({ ...initialModel, weights }, heldOut);
    expect(network).toBeLessThan(0.6 * squareMean);
    expect((await scoreCaptionRetrieval({ ...initialModel, weights }, text, heldOut)).first).toBe(100);
  });

  test('a run that is stopped in its second stage resumes there, and ends with bit-identical weights', async () => {
    const options = { ...settings, effort: 0.015, checkpointDirectory: createTempDirectory() };
    const uninterrupted = await pretrainSignHiera(initialModel, options);
    const controller = new AbortController();
    const stopMidway = ({ stage, done }) => stage.includes('captions') && done === 3 && controller.abort();
    await expect(
      pretrainSignHiera(initialModel, options, { signal: controller.signal, onProgress: stopMidway }),
    ).rejects.toThrow(/abort/i);
    const done = [];
    const resumed = await pretrainSignHiera(initialModel, options, {
      onProgress: (progress) => done.push(progress.done),
    });
    expect(done).toEqual([4, 5, 6]);
    for (const [name, { data }] of Object.entries(uninterrupted[1].weights)) {
      expect(
        resumed[1].weights[name].data.every((value, index) => value === data[index]),
        name,
      ).toBe(true);
    }
    expect(readdirSync(options.checkpointDirectory)).toEqual([]);
  });
});
