import { describe, expect, test } from 'vitest';
import { buildMaskedAutoencoder, createAutoencoderFeeds } from '../../../src-main/encoders/signhiera/autoencoder';
import { hasHieraWeights, extractSignHiera } from '../../../src-main/encoders/signhiera/checkpoint';
import { hasIncompleteEncoder, parseHieraEncoder } from '../../../src-main/encoders/signhiera/model';
import { getHieraDecoderShapes, getHieraEncoderShapes } from '../../../src-main/encoders/signhiera/shapes';
import { HIERA_CONFIGS } from '../../../src-main/encoders/signhiera/config';
import { openInferenceSession } from '../../../src-main/nn/inference';
import { addWeightPrefix } from '../../../src-main/nn/model-file';
import { NetBuilder } from '../../../src-main/nn/net-builder';
import { hasSharedData, readSharedJson } from '../../support/files';
import { expectWithin, createGoldenWeights } from '../../support/golden';
import { expectProbe, createGoldenClip, openGoldenWindow } from './golden';

const { paper, compact } = HIERA_CONFIGS;

describe.skipIf(!hasSharedData)('at the size of the paper', { timeout: 600_000 }, () => {
  test('the features of a short clip match the reference', async () => {
    const { frames, features } = readSharedJson('golden/signhiera.short.json');
    const { weights } = parseHieraEncoder(extractSignHiera(createGoldenWeights('signhiera'), 'golden'), 'golden');
    const { session, feeds } = await openGoldenWindow({ config: paper, weights }, frames);
    const actual = (await session.run(feeds)).features;
    await session.release();
    expect(actual.shape).toEqual([1, ...features.shape]);
    expectWithin(actual.data, features.data, 1e-3);
  });

  test('the autoencoder matches the reference, with and without padding', async () => {
    const { frames, visibleUnits, cases } = readSharedJson('golden/signhiera-mae.json');
    const { weights } = extractSignHiera(createGoldenWeights('signhiera-mae'), 'golden');
    const session = await openInferenceSession(
      (net) => buildMaskedAutoencoder(net, paper, { visible: visibleUnits.length }),
      weights,
    );
    const clip = createGoldenClip(frames);
    for (const expected of cases) {
      const feeds = createAutoencoderFeeds([clip.slice(0, frames - expected.paddingFrames)], [visibleUnits], paper);
      const actual = await session.run(feeds);
      const findOnes = ({ data }) => [...data.keys()].filter((index) => data[index] === 1);
      expectProbe(actual.encoded, findOnes(feeds.visibleIsReal), expected.lastStageVisibleNonPadding, 'encoded');
      expectProbe(actual.target, findOnes(feeds.isScored), expected.target, 'target');
      expectProbe(actual.prediction, findOnes(feeds.isScored), expected.prediction, 'prediction');
      expectWithin(actual.loss.data, expected.loss, 1e-4);
    }
    await session.release();
  });
});

describe('checkpoints', () => {
  const toShapeStubs = (shapes) => Object.fromEntries(shapes.map(([name, shape]) => [name, { shape }]));
  const allWeights = toShapeStubs([...getHieraEncoderShapes(paper), ...getHieraDecoderShapes(paper)]);

  test('the listed shapes are those of the network parameters', () => {
    const net = NetBuilder.create({}, { seed: 0, isFrozen: () => false });
    buildMaskedAutoencoder(net, compact, {});
    const requested = [...net.state.parameters].map(([name, { shape }]) => [name, shape]);
    expect(toShapeStubs(requested)).toEqual(
      toShapeStubs([...getHieraEncoderShapes(compact), ...getHieraDecoderShapes(compact)]),
    );
  });

  test('the encoder is extracted from a checkpoint with a text tower', () => {
    const tensors = { ...addWeightPrefix('clip.visual.transformer.', allWeights), 'clip.logit_scale': { shape: [] } };
    expect(hasHieraWeights(tensors)).toBe(true);
    const part = extractSignHiera(tensors, 'lsp.pth');
    expect(part.weights).toEqual(allWeights);
    expect(parseHieraEncoder(part, 'lsp').weights).toEqual(toShapeStubs(getHieraEncoderShapes(paper)));
  });

  test('a Kinetics Hiera loses the tensors of another shape, and can only initialise pretraining', () => {
    const part = extractSignHiera({ ...allWeights, pos_embed_temporal: { shape: [1, 8, 96] } }, 'kinetics.pth');
    expect(part.weights).toEqual({ ...allWeights, pos_embed_temporal: undefined });
    expect(hasIncompleteEncoder(part)).toBe(true);
    expect(() => parseHieraEncoder(part, 'kinetics')).toThrow(/Pretrain it first/);
  });

  test('another network is rejected with the file and tensor name', () => {
    expect(hasHieraWeights({})).toBe(false);
    const large = { ...allWeights, 'patch_embed.proj.weight': { shape: [144, 3, 3, 7, 7] } };
    expect(() => extractSignHiera(large, 'large.pth')).toThrow(/large.pth does not hold a Hiera-Base.*patch_embed/);
  });
});
