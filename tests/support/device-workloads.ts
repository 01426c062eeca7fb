// Each batched network with generated weights and inputs. `open(device)` returns a function that runs all its items
// and returns their results as one array. `isTiny` selects a size for tests.
import { buildI3dModel, createI3dFeeds, extractI3dWeights } from '../../src-main/encoders/i3d/network';
import { createTextModelConfig, PAPER_TRANSFORMER_PRESET } from '../../src-main/encoders/seq2seq/config';
import { addTargetInputs, computeTextLoss, encodeInputFeatures } from '../../src-main/encoders/seq2seq/network';
import { HIERA_CONFIGS } from '../../src-main/encoders/signhiera/config';
import { extractHieraFeatures, openSignHiera } from '../../src-main/encoders/signhiera/features';
import { buildPoseEncoder } from '../../src-main/encoders/unisign/encoder';
import { encodePoseClips, openPoseEncoder } from '../../src-main/encoders/unisign/features';
import { SAMPLES_PER_FRAME, WINDOW_FRAME_COUNT } from '../../src-main/encoders/whisper/audio-format';
import { defineDecoderStep, defineEncoder } from '../../src-main/encoders/whisper/network';
import { splitIntoBatches } from '../../src-main/nn/batch-size';
import { openBatchedModel } from '../../src-main/nn/inference';
import { NetBuilder } from '../../src-main/nn/net-builder';
import { quantiseWeight } from '../../src-main/nn/quantise';
import { countElements } from '../../src-main/nn/tensor';
import { WhisperDecoder } from '../../src-main/speech/whisper-decoder';
import { TextGenerator } from '../../src-main/translate/text/generator';
import { PoseEstimator } from '../../src-main/vision/wholebody/estimator';
import { createUntrainedHiera, TINY_HIERA_CONFIG } from '../encoders/signhiera/tiny';
import { createGoldenTensor, createGoldenWeights } from './golden';
import { createStubDetector, createStubPoseNetwork } from './published';

const createNoise = (name, shape, scale = 1, offset = 0) => createGoldenTensor({ name, shape, scale, offset });
const createBytes = (name, length) => Uint8Array.from(createNoise(name, [length], 128, 128).data);
const createItems = (count, createItem) => Array.from({ length: count }, (_, index) => createItem(index));
const joinArrays = (arrays) => arrays.flatMap((array) => [...array]);

/** Generates each parameter that `build` uses. A weight with a `scale` beside it is quantised. */
function generateWeights(build) {
  const net = NetBuilder.create({}, { seed: 0, isFrozen: () => true });
  build(net);
  const weights = {};
  for (const [name, { shape }] of Object.entries(net.state.weights)) {
    const scaleName = name.replace(/weight$/, 'scale');
    if (scaleName !== name && scaleName in net.state.weights) {
      const { weight, scale } = quantiseWeight(createNoise(name, shape.toReversed(), 2 / Math.sqrt(shape[0])));
      Object.assign(weights, { [name]: weight, [scaleName]: scale });
    } else if (shape.length > 1) weights[name] = createNoise(name, shape, 2 / Math.sqrt(countElements(shape.slice(1))));
    else weights[name] ??= createNoise(name, shape, 0.1, /(weight|var)$/.test(name) ? 1 : 0);
  }
  return weights;
}

/** Decodes a fixed sequence of tokens, because greedy decoding of random weights ends at random. */
function createWhisperWorkload(isTiny) {
  const [hiddenSize, layerCount, vocabularySize, itemCount, stepCount] = isTiny
    ? [64, 1, 32, 2, 2]
    : [512, 6, 51_865, 12, 60];
  const end = vocabularySize - 8;
  const config = {
    ...{ melBinCount: 80, hiddenSize, encoderLayerCount: layerCount, decoderLayerCount: layerCount, vocabularySize },
    ...{ alignmentHeads: [[0, 0]], textTokens: [], suppressedIds: [], languageIds: { en: end + 6 } },
    specialIds: {
      end,
      start: end + 1,
      transcribe: end + 2,
      translate: end + 3,
      noSpeech: end + 4,
      noTimestamps: end + 5,
    },
  };
  const weights = generateWeights((net) => [defineEncoder(net, config), defineDecoderStep(net, config)]);
  const windows = createItems(itemCount, (item) =>
    createItems(WINDOW_FRAME_COUNT, (frame) => ({
      samples: createNoise(
        `${item}/${frame}`,
        [SAMPLES_PER_FRAME],
        frame < WINDOW_FRAME_COUNT / (item + 1) ? 0.5 / (item + 1) ** 3 : 0,
      ).data,
    })),
  );
  async function open(device) {
    const whisper = await WhisperDecoder.open({ config, weights }, { device });
    whisper.generateTokens = async (decoded) => {
      for (let step = 0; step < stepCount; step++) {
        const rows = await whisper.runStep(decoded.map(() => step));
        rows.forEach(({ probabilities }, row) => decoded[row].tokens.push(...probabilities.subarray(0, 24)));
      }
    };
    return async () => {
      const options = { task: 'transcribe', selectLanguages: (detected) => detected.map(() => 'en') };
      const decoded = [];
      for (const batch of splitIntoBatches(windows, whisper.maxBatchSize))
        decoded.push(...(await whisper.decodeWindows(batch, options)));
      return decoded.flatMap(({ tokens }) => tokens);
    };
  }
  return { itemCount, open, model: { config, weights }, windows };
}

export function createTextModel(isTiny) {
  const pieces = createItems(isTiny ? 16 : 8000, (index) => `${index} `);
  const tinySize = { width: 16, heads: 2, feedForward: 16, encoderLayers: 1, decoderLayers: 1 };
  const preset = { ...PAPER_TRANSFORMER_PRESET, ...(isTiny && tinySize) };
  const config = createTextModelConfig({ kind: 'learned', pieces, merges: [], startId: 2, endId: 2 }, 32, preset);
  const buildLoss = (net, batchSize = 1, stepCount = 1, tokenCount = 1) => {
    const vectors = net.addInput('vectors', [batchSize, stepCount, config.inputWidth]);
    const memory = encodeInputFeatures(net, config, vectors, net.addInput('mask', [batchSize, stepCount]));
    return computeTextLoss(net, config, memory, addTargetInputs(net, batchSize, tokenCount));
  };
  return { config, weights: generateWeights(buildLoss), buildLoss };
}

function createTextWorkload(isTiny) {
  const model = createTextModel(isTiny);
  const inputs = createItems(isTiny ? 3 : 32, (item) => createNoise(`${item}`, [(isTiny ? 2 : 20) + 2 * item, 32]));
  async function open(device) {
    const generator = await TextGenerator.open(model, { device });
    return async () => {
      const texts = await generator.generateTexts(inputs, { beams: 3, maxTokens: isTiny ? 4 : 20, stopLoops: false });
      return texts.flat().flatMap(({ logProbs }) => logProbs);
    };
  }
  return { itemCount: inputs.length, open };
}

function createHieraWorkload(isTiny) {
  const model = createUntrainedHiera(isTiny ? TINY_HIERA_CONFIG : HIERA_CONFIGS.compact);
  const { side, frames } = model.config;
  const clips = createItems(isTiny ? 3 : 128, (item) =>
    createItems(frames - 3 * (item % 3), (frame) => createBytes(`${item}/${frame}`, 3 * side ** 2)),
  );
  async function open(device) {
    const session = await openSignHiera(model, { device });
    return async () => joinArrays((await extractHieraFeatures(session, model.config, clips)).map(({ data }) => data));
  }
  return { itemCount: clips.length, open };
}

function createUniSignWorkload(isTiny) {
  const config = isTiny ? { widths: [4, 4, 4], outputWidth: 4 } : { widths: [64, 128, 256], outputWidth: 768 };
  const weights = generateWeights((net) => buildPoseEncoder(net, config));
  const clips = createItems(isTiny ? 3 : 8, (item) =>
    createItems((isTiny ? 1 : 100) + 3 * item, (frame) => createNoise(`${item}/${frame}`, [399], 0.5, 0.6).data),
  );
  async function open(device) {
    const session = await openPoseEncoder(config, weights, { device });
    return async () => joinArrays((await encodePoseClips(session, clips)).map(({ data }) => data));
  }
  return { itemCount: clips.length, open };
}

/** Needs the shared data, for the shapes of the weights. */
function createI3dWorkload(isTiny) {
  const model = buildI3dModel(extractI3dWeights(createGoldenWeights('i3d'), 'golden'));
  const starts = createItems(isTiny ? 2 : 8, (item) => 4 * item);
  const frames = createItems(starts.at(-1) + 16, (frame) => createBytes(`${frame}`, 3 * (isTiny ? 8 : 224) ** 2));
  async function open(device) {
    const createSample = (batchSize) => createI3dFeeds(frames, starts.slice(0, batchSize));
    const { session, batchSize } = await openBatchedModel(() => ({ model }), { device, gpuBatchSize: 4, createSample });
    return async () => {
      const embeddings = [];
      for (const batch of splitIntoBatches(starts, batchSize))
        embeddings.push((await session.run(createI3dFeeds(frames, batch))).embedding.data);
      return joinArrays(embeddings);
    };
  }
  return { itemCount: starts.length, open };
}

/** The networks are stubs, which find one red pixel in each frame. */
function createPoseWorkload() {
  const frames = createItems(3, (item) => {
    const data = new Uint8Array(3 * 48 * 64);
    data[3 * (48 * (10 + 7 * item) + 5 + 11 * item)] = 255 - 50 * item;
    return { width: 48, height: 64, data };
  });
  async function open(device) {
    const estimator = await PoseEstimator.open(
      { detector: createStubDetector(), pose: createStubPoseNetwork() },
      { device },
    );
    return async () => joinArrays(await estimator.estimate(frames));
  }
  return { itemCount: frames.length, open };
}

export const DEVICE_WORKLOADS = {
  whisper: createWhisperWorkload,
  text: createTextWorkload,
  signhiera: createHieraWorkload,
  unisign: createUniSignWorkload,
  i3d: createI3dWorkload,
  poses: createPoseWorkload,
};

/** The largest difference, as a fraction of the largest expected magnitude. Infinity if the lengths differ. */
export function computeRelativeError(actual, expected) {
  if (actual.length !== expected.length) return Infinity;
  const getMax = (values) => values.reduce((max, value) => Math.max(max, Math.abs(value)), 0);
  return getMax(expected.map((value, index) => value - actual[index])) / getMax(expected);
}
