// Times each network on the CPU and on each usable GPU provider, and compares its results with the CPU's. Weights and
// inputs are generated, so it needs no files. `--workloads=PATTERN` and `--providers=A,B` select a subset, and `--tiny`
// suits a software adapter. `--speech-model=FILE --speech=VIDEO` adds a real transcription.
import { spawnSync } from 'node:child_process';
import { existsSync, globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { createTargetFeeds } from '../../src-main/encoders/seq2seq/network';
import { getTranscript } from '../../src-main/jobs/transcript';
import { writeDeviceRecord } from '../../src-main/nn/device-records';
import { diagnoseProviders } from '../../src-main/nn/provider-status';
import { GPU_PROVIDERS } from '../../src-main/nn/providers';
import { OnnxSession } from '../../src-main/nn/session';
import { trainNetwork } from '../../src-main/nn/train';
import { clearCache } from '../../src-main/store/cache-contents';
import { computeSentenceChrf } from '../../src-main/translate/metrics/chrf';
import { joinWords } from '../../src-shared/speech';
import { computeRelativeError, createTextModel, DEVICE_WORKLOADS } from '../support/device-workloads';
import { hasSharedData } from '../support/files';
import { createGoldenTensor } from '../support/golden';
import { runTimed } from './measure';

const stringOption = { type: 'string' } as const;
const flags = parseArgs({
  options: {
    ...{ workloads: stringOption, providers: stringOption, speech: stringOption, 'speech-model': stringOption },
    ...{ tiny: { type: 'boolean' }, child: stringOption },
  },
}).values;

/** The paper's translator. Returns the loss of each step, and the time of the steps after the first. */
async function measureTraining(device) {
  const [steps, batchSize, stepCount, tokenCount] = flags.tiny ? [3, 2, 4, 4] : [21, 32, 48, 24];
  const { config, weights, buildLoss } = createTextModel(flags.tiny);
  const texts = Array.from({ length: batchSize }, (_, row) =>
    Array.from({ length: tokenCount }, (_, position) => (31 * row + 7 * position) % config.network.vocabulary),
  );
  const feeds = {
    ...createTargetFeeds(config, texts, tokenCount),
    vectors: createGoldenTensor({
      name: 'vectors',
      shape: [batchSize, stepCount, config.inputWidth],
      scale: 1,
      offset: 0,
    }),
    mask: { data: new Float32Array(batchSize * stepCount).fill(1), shape: [batchSize, stepCount] },
  };
  const [values, times] = [[], [performance.now()]];
  await trainNetwork({
    ...{ weights, steps, device, learningRate: 1e-3, clipNorm: 1, batch: () => feeds },
    loss: (net) => buildLoss(net, batchSize, stepCount, tokenCount),
    auxiliaryState: {
      initial: {},
      update: (_, { loss }) => (values.push(loss.data[0]), times.push(performance.now()), {}),
    },
  });
  return {
    values,
    itemCount: steps - 1,
    setupSeconds: (times[1] - times[0]) / 1000,
    seconds: (times.at(-1) - times[1]) / 1000,
  };
}

/** Set-up includes the device trial, loading, and on a GPU a first run that compiles shaders. */
async function measureInference(createWorkload, device) {
  const { itemCount, open } = createWorkload(flags.tiny);
  const setup = await runTimed(async () => {
    const run = await open(device);
    if (device === 'gpu') await run();
    return { run };
  });
  const { values, seconds } = await runTimed(async () => ({ values: await setup.run() }));
  return { values, itemCount, setupSeconds: setup.seconds, seconds };
}

/** The timed run includes loading the model. On a GPU, set-up is an earlier run with the device trials. */
async function measureTranscription(device) {
  const transcribe = async () => {
    await clearCache({ kind: 'speech' });
    return runTimed(() => getTranscript(flags.speech, { speechModel: flags['speech-model'], device }));
  };
  const setupSeconds = device === 'gpu' ? (await transcribe()).seconds : 0;
  const { words, seconds } = await transcribe();
  return { text: joinWords(words), itemCount: words.length, setupSeconds, seconds };
}

const { whisper, text, signhiera, unisign, i3d } = DEVICE_WORKLOADS;
const inferenceWorkloads = Object.entries({ whisper, text, signhiera, unisign, ...(hasSharedData && { i3d }) });
const measurements = Object.entries({
  training: measureTraining,
  ...(flags.speech && { transcription: measureTranscription }),
  ...Object.fromEntries(
    inferenceWorkloads.map(([name, create]) => [name, (device) => measureInference(create, device)]),
  ),
}).filter(([name]) => new RegExp(flags.workloads ?? '').test(name));

const getResultPath = (provider, name) => join(process.env.SIGNCUE_HOME, `${provider}-${name}.json`);

async function measureProvider(provider) {
  let usedProviders;
  const { run } = OnnxSession.prototype;
  OnnxSession.prototype.run = function (feeds) {
    return run.call(this, feeds).finally(() => usedProviders.add(this.provider));
  };
  for (const [name, measure] of measurements) {
    for (const other of GPU_PROVIDERS)
      await writeDeviceRecord(
        other,
        other === provider ? { status: 'ok', runMs: 1 } : { status: 'error', reason: 'Excluded' },
      );
    usedProviders = new Set();
    const result = await measure(provider === 'cpu' ? 'cpu' : 'gpu');
    writeFileSync(getResultPath(provider, name), JSON.stringify(result));
    const cpuPath = getResultPath('cpu', name);
    const cpu = existsSync(cpuPath) && JSON.parse(readFileSync(cpuPath, 'utf8'));
    const getAgreement = () =>
      'text' in result
        ? `chrF ${computeSentenceChrf(result.text, cpu.text).toFixed(1)} against the CPU's text`
        : `relative error ${computeRelativeError(result.values, cpu.values).toExponential(1)}`;
    const comparison =
      cpu && provider !== 'cpu'
        ? `, ${(cpu.seconds / result.seconds).toPrecision(3)} times the CPU's speed, ${getAgreement()}`
        : '';
    console.log(
      `${name}, ${provider} (ran on ${[...usedProviders].join(' and ')}): ${result.itemCount} items in ${result.seconds.toFixed(2)} s ` +
        `after ${result.setupSeconds.toFixed(1)} s of set-up${comparison}`,
    );
  }
}

if (flags.child) await measureProvider(flags.child);
else {
  const home = (process.env.SIGNCUE_HOME = mkdtempSync(join(tmpdir(), 'signcue-devices-')));
  const diagnoses = await diagnoseProviders();
  for (const { provider, reason } of diagnoses) console.log(`${provider}: ${reason}`);
  const usable = diagnoses.filter(({ usable }) => usable).map(({ provider }) => provider);
  // Each provider has its own process, so that a crash loses no other result.
  for (const provider of flags.providers?.split(',') ?? ['cpu', ...usable]) {
    const args = [...process.execArgv, ...process.argv.slice(1), `--child=${provider}`];
    const { status, signal } = spawnSync(process.execPath, args, { stdio: 'inherit' });
    if (status !== 0) process.exitCode = (console.log(`${provider}: FAILED (${status ?? signal})`), 1);
  }
  // A trial that failed explains a workload that ran on the CPU.
  for (const path of globSync(join(home, 'cache/devices/*/*-*.json'))) {
    const { reason } = JSON.parse(readFileSync(path, 'utf8')).result;
    if (reason) console.log(`${basename(path)}: ${reason}`);
  }
  rmSync(home, { recursive: true });
}
