// Runs one full window of the paper's SignHiera with generated weights, checks it against the reference output, and
// prints time and memory. `--provider=webgpu` runs it on that provider.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { HIERA_CONFIGS } from '../../src-main/encoders/signhiera/config';
import { openGoldenWindow } from '../encoders/signhiera/golden';
import { readSharedJson } from '../support/files';
import { createGoldenWeights } from '../support/golden';
import { runTimed } from './measure';

const { provider } = parseArgs({ options: { provider: { type: 'string', default: 'cpu' } } }).values;
const config = HIERA_CONFIGS.paper;
const windowsInMinute = Math.ceil(60_000 / config.frameMs / (config.frames / 2)) - 1;

const { frames, features } = readSharedJson('golden/signhiera.full.json');
const weights = createGoldenWeights('signhiera');
const loading = await runTimed(() => openGoldenWindow({ config, weights }, frames, provider));
const window = await runTimed(() => loading.session.run(loading.feeds));

const { data, shape } = window.features;
assert.deepEqual(shape, [1, ...features.shape]);
const maxError = features.data.reduce((error, value, index) => Math.max(error, Math.abs(value - data[index])), 0);
assert.ok(maxError < 1e-3, `The features are off by ${maxError}`);

const formatRow = ({ seconds, cpu }, times = 1) => ({
  s: +(times * seconds).toFixed(1),
  'CPU s': +(times * cpu).toFixed(1),
});
console.table({
  loading: formatRow(loading),
  'one window': formatRow(window),
  [`a minute of video, as ${windowsInMinute} such windows`]: formatRow(window, windowsInMinute),
});
console.log(
  `On ${loading.session.provider}: largest error ${maxError.toExponential(1)}; peak memory ${(process.resourceUsage().maxRSS / 2 ** 20).toFixed(2)} GB`,
);
