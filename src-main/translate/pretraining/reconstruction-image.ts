import { mean } from '../../../src-shared/numbers';
import { SeededRandom } from '../../../src-shared/random';
import { buildMaskedAutoencoder, forEachPatchRow, getPatchDim } from '../../encoders/signhiera/autoencoder';
import type { HieraModel } from '../../encoders/signhiera/model';
import { getMaskUnitLayout } from '../../encoders/signhiera/config';
import { countClipSteps, denormalisePixel, type NormalisedClip } from '../../encoders/signhiera/mask-units';
import { openInferenceSession } from '../../nn/inference';
import type { RgbBitmap } from '../../video/png';
import { createMaskedFeeds, countVisibleUnits } from './batches';

const COLUMNS = 8;

/**
 * Renders three rows of frames: original, masked and reconstructed. The network predicts normalised patches, so each is
 * denormalised with the original patch's mean and standard deviation.
 */
export async function renderReconstruction(
  { config: size, weights }: HieraModel,
  clip: NormalisedClip,
): Promise<RgbBitmap> {
  const feeds = createMaskedFeeds([clip], size, new SeededRandom('picture'));
  const visible = countVisibleUnits(size);
  const session = await openInferenceSession(
    (net) => ({ prediction: buildMaskedAutoencoder(net, size, { visible }).prediction }),
    weights,
  );
  const { prediction } = await session.run(feeds).finally(() => session.release());

  const { unitsPerStep } = getMaskUnitLayout(size);
  const columns = Math.min(COLUMNS, countClipSteps(clip));
  const [width, height, row] = [columns * size.side, 3 * size.side, 3 * size.side];
  const data = new Uint8ClampedArray(3 * width * height);
  for (let column = 0; column < columns; column++) {
    for (let spatialIndex = 0; spatialIndex < unitsPerStep; spatialIndex++) {
      const unit = Math.floor((column * countClipSteps(clip)) / columns) * unitsPerStep + spatialIndex;
      const [target, predicted] = [feeds.patches.data as Float32Array, prediction.data].map((patches) =>
        patches.subarray(unit * getPatchDim(size), (unit + 1) * getPatchDim(size)),
      );
      const patchMean = mean(target);
      const stdDev = Math.sqrt(mean(target.map((value) => (value - patchMean) ** 2)));
      const maskedPatches = [target.map(() => 0), predicted.map((value) => patchMean + stdDev * value)];
      [target, ...(feeds.isScored.data[unit] ? maskedPatches : [target, target])].forEach((patch, band) =>
        forEachPatchRow(size, spatialIndex, (frameOffset, patchOffset, length) => {
          const y = band * size.side + Math.floor(frameOffset / row);
          data.set(
            patch.subarray(patchOffset, patchOffset + length).map(denormalisePixel),
            (y * columns + column) * row + (frameOffset % row),
          );
        }),
      );
    }
  }
  return { width, height, data };
}
