import { buildMaskedAutoencoder, getPatchDim } from '../../src-main/encoders/signhiera/autoencoder';
import { addHieraInputs, buildSignHiera } from '../../src-main/encoders/signhiera/network';
import { getHieraFeatureDim, getMaskUnitLayout } from '../../src-main/encoders/signhiera/config';
import { countClipSteps, createUnitFeeds } from '../../src-main/encoders/signhiera/mask-units';
import { openInferenceSession } from '../../src-main/nn/inference';
import { DYNAMIC, mean, mul, add, reshape } from '../../src-main/nn/ops';
import { createMaskedFeeds, readCenterWindow, countVisibleUnits } from '../../src-main/translate/pretraining/batches';
import { computeSimilarityLogits } from '../../src-main/translate/pretraining/contrastive';
import { sum } from '../../src-shared/numbers';
import { SeededRandom } from '../../src-shared/random';

/** The masked reconstruction loss, and two baselines: each patch's mean, and the mean image of these clips. */
export async function computeMaskedLosses({ config, weights }, clips) {
  const session = await openInferenceSession(
    (net) => {
      const { loss, target } = buildMaskedAutoencoder(net, config, { visible: countVisibleUnits(config) });
      return { loss, target };
    },
    weights,
    { threads: 1 },
  );
  const [values, { unitsPerStep }, random] = [
    getPatchDim(config),
    getMaskUnitLayout(config),
    new SeededRandom('scores'),
  ];
  const [totals, counts] = [new Float64Array(unitsPerStep * values), new Float64Array(unitsPerStep)];
  let [errors, sumOfSquares] = [0, 0];
  for (const trainingClip of clips) {
    const feeds = createMaskedFeeds([await readCenterWindow(trainingClip, config)], config, random);
    const { loss, target } = await session.run(feeds);
    errors += loss.data[0] * sum(feeds.isScored.data) * values;
    feeds.isScored.data.forEach((isScored, unit) => {
      if (!isScored) return;
      counts[unit % unitsPerStep]++;
      for (let index = 0; index < values; index++) {
        totals[(unit % unitsPerStep) * values + index] += target.data[unit * values + index];
        sumOfSquares += target.data[unit * values + index] ** 2;
      }
    });
  }
  await session.release();
  const explained = sum(totals.map((total, index) => total ** 2 / counts[Math.floor(index / values)]));
  const scored = sum(counts) * values;
  return {
    network: errors / scored,
    squareMean: sumOfSquares / scored,
    meanPicture: (sumOfSquares - explained) / scored,
  };
}

/** Recall at 1 and at 5, in percent, of each clip's caption among all distinct captions. */
export async function scoreCaptionRetrieval({ config, weights }, text, clips, transformClip = (clip) => clip) {
  const captions = [...new Set(clips.map(({ caption }) => caption))];
  const session = await openInferenceSession(
    (net) => {
      const states = reshape(buildSignHiera(net, addHieraInputs(net, config, 1, DYNAMIC), config).at(-1), [
        1,
        -1,
        getHieraFeatureDim(config),
      ]);
      const everyUnit = add(mul(mean(states, -1), 0), 1);
      return {
        logits: computeSimilarityLogits(net, { states, mask: everyUnit }, text.buildEncoder(net, captions.length)),
      };
    },
    weights,
    { threads: 1 },
  );
  const ranks = [];
  for (const trainingClip of clips) {
    const clip = transformClip(await readCenterWindow(trainingClip, config));
    const allUnits = [...new Array(countClipSteps(clip) * getMaskUnitLayout(config).unitsPerStep).keys()];
    const { data } = (
      await session.run({ ...createUnitFeeds([clip], [allUnits], config), ...text.createFeeds(captions) })
    ).logits;
    ranks.push(data.filter((logit) => logit >= data[captions.indexOf(trainingClip.caption)]).length);
  }
  await session.release();
  const getRecallAtK = (k) => (100 * ranks.filter((rank) => rank <= k).length) / ranks.length;
  return { first: getRecallAtK(1), firstFive: getRecallAtK(5), captions: captions.length };
}
