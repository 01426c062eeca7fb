import { buildMaskedAutoencoder } from '../../../src-main/encoders/signhiera/autoencoder';
import { NetBuilder } from '../../../src-main/nn/net-builder';

/** Four steps of 2 × 2 units. */
export const TINY_HIERA_CONFIG = {
  frames: 8,
  frameMs: 160,
  side: 32,
  width: 8,
  stages: [1, 1, 2],
  decoder: { width: 16, heads: 2, blocks: 1 },
};

export function createUntrainedHiera(config) {
  const net = NetBuilder.create({}, { seed: 0, isFrozen: () => false });
  buildMaskedAutoencoder(net, config, {});
  return { config, weights: net.state.weights };
}
