import { rm } from 'node:fs/promises';
import type { DeviceOption } from '../../src-shared/device';
import { UserError } from '../../src-shared/errors';
import type { JobControl } from '../../src-shared/progress';
import { SeededRandom } from '../../src-shared/random';
import { loadCheckpoint, computeRunHash, saveCheckpoint, type TrainingCheckpoint } from './checkpoint';
import { DeviceStateLostError, isOnHost, releaseDeviceBuffers } from './device-tensor';
import { selectProvider, describeProvider } from './devices';
import { NetBuilder } from './net-builder';
import { createOptimiserFeeds, addOptimiserStep, type OptimiserSettings } from './optimiser';
import { OnnxSession, type InputFeeds } from './session';
import type { Weights } from './tensor';
import type { GraphTensor } from './graph-tensor';

export interface LearningRateSchedule {
  steps: number;
  learningRate: number;
  /**
   * `cosine`, the default, warms up over `warmupFraction` of the steps while decaying to `finalRate`. `peaked` starts
   * the cosine decay only after the warmup.
   */
  schedule?: 'cosine' | 'peaked' | 'constant';
  warmupFraction?: number;
  finalRate?: number;
}

/** Tensors other than weights that are updated after each step and fed to the graph by name. */
export interface AuxiliaryState {
  initial: Weights;
  update: (current: Weights, outputs: Weights, step: number) => Weights;
}

export interface TrainingOptions extends OptimiserSettings, LearningRateSchedule {
  /** Builds the network and returns the scalar loss, optionally with further outputs for `auxiliaryState`. */
  loss: (net: NetBuilder) => GraphTensor | { loss: GraphTensor; [output: string]: GraphTensor };
  auxiliaryState?: AuxiliaryState;
  /** The inputs of one step. Resuming is exact only if they depend on nothing but these arguments. */
  batch: (random: SeededRandom, step: number) => InputFeeds | Promise<InputFeeds>;
  seed?: number;
  /** Initial weights. Missing parameters are initialised. */
  weights?: Weights;
  /** Name prefixes of the parameters that are not trained. */
  frozen?: string[];
  /**
   * Scores the weights after each of these 1-based steps. The highest-scoring weights are returned, the latest on a
   * tie.
   */
  validation?: { steps: number[]; score: (weights: Weights) => Promise<number> };
  /** Checkpoint path, deleted on completion. The file name should identify the training data. */
  checkpoint?: string;
  /** Saves the final checkpoint instead of deleting it, so that a multi-stage job skips completed stages on resume. */
  keepsCheckpoint?: boolean;
  /** Called after each step, counted from 1. */
  afterStep?: (step: number, getWeights: () => Promise<Weights>) => Promise<void>;
  /** Label for progress reports. */
  stage?: string;
  device?: DeviceOption;
  threads?: number;
}

const DEFAULT_WARMUP_FRACTION = 0.05;
/** The state is read back from a GPU, and saved, this often. */
const CHECKPOINT_INTERVAL_MS = 30_000;
const LOSS_AVERAGE_STEPS = 50;
/** Optimising a training graph takes about a second, which a run of fewer steps does not recover. */
const MIN_STEPS_TO_OPTIMISE = 50;
const BEST_SCORE_KEY = 'bestScore';

export function getLearningRate(step: number, settings: LearningRateSchedule): number {
  const {
    steps,
    learningRate,
    schedule = 'cosine',
    warmupFraction = DEFAULT_WARMUP_FRACTION,
    finalRate = 0,
  } = settings;
  if (schedule === 'constant') return learningRate;
  const warmupFactor = Math.min(1, (step + 1) / (warmupFraction * steps));
  const decayStartStep = schedule === 'peaked' ? warmupFraction * steps : 0;
  const angle = (Math.PI * Math.max(0, step - decayStartStep)) / (steps - decayStartStep);
  return finalRate + ((learningRate - finalRate) * warmupFactor * (1 + Math.cos(angle))) / 2;
}

/** Returns the starting weights with every trained parameter added or replaced. */
export async function trainNetwork(
  options: TrainingOptions,
  { signal, onProgress }: JobControl = {},
): Promise<Weights> {
  const {
    weights = {},
    validation,
    auxiliaryState,
    checkpoint,
    stage = 'Training',
    device = 'auto',
    threads,
    ...settings
  } = options;
  const { steps, seed = 0, frozen = [] } = settings;
  const net = NetBuilder.create(weights, {
    seed,
    isFrozen: (name) => frozen.some((prefix) => name.startsWith(prefix)),
  });
  const lossResult = options.loss(net);
  const lossOutputs = 'loss' in lossResult ? lossResult : { loss: lossResult };
  const { state, outputs } = addOptimiserStep(net, lossOutputs.loss, options);
  const model = net.serialize({ ...lossOutputs, ...outputs });
  const initialState = { ...state, ...auxiliaryState?.initial };

  const createStepFeeds = async (step: number): Promise<InputFeeds> => {
    const random = new SeededRandom(seed, 'step', step);
    const randomFeeds = [...net.state.randomInputs].map(([name, sampleInput]) => [name, sampleInput(random)]);
    const batch = await options.batch(random, step);
    return {
      ...batch,
      ...Object.fromEntries(randomFeeds),
      ...createOptimiserFeeds(step, getLearningRate(step, options), options),
    };
  };
  const sample = { ...(await createStepFeeds(0)), ...initialState };
  const identity = checkpoint ? computeRunHash(model, settings, Object.values(sample)) : '';
  let current: TrainingCheckpoint = (checkpoint && (await loadCheckpoint(checkpoint, identity))) || {
    step: 0,
    loss: 0,
    state: initialState,
  };
  const residentInputs = Object.keys(state);
  const residentOutputs = Object.keys(outputs);
  const modelKey = net.state.graph.computeStructureHash();
  const session = await OnnxSession.open(model, {
    provider: await selectProvider(device, model, sample, { threads, modelKey, residentInputs, residentOutputs }),
    threads,
    optimisesGraph: steps >= MIN_STEPS_TO_OPTIMISE,
    residentOutputs,
  });

  const getWeights = (kind: 'weight' | 'best'): Weights =>
    Object.fromEntries(
      Object.entries(net.state.weights).map(([name, initialWeight]) => [
        name,
        current.state[`${kind}/${name}`] ?? initialWeight,
      ]),
    );
  const updateBestWeights = (score: number) => {
    if (score < current.state[BEST_SCORE_KEY]?.data[0]) return;
    current.state[BEST_SCORE_KEY] = { data: Float32Array.of(score), shape: [] };
    for (const name in net.state.weights) {
      if (`weight/${name}` in state) current.state[`best/${name}`] = current.state[`weight/${name}`];
    }
  };

  const readBackState = () => session.readBackTensors(Object.values(current.state));
  const readWeights = async () => (await readBackState(), getWeights('weight'));

  const runStep = async (): Promise<void> => {
    const results = await session.run({ ...(await createStepFeeds(current.step)), ...current.state });
    releaseDeviceBuffers(Object.values(current.state));
    for (const name in state) current.state[name] = results[`next/${name}`];
    const [stepLoss] = results.loss.data;
    if (!Number.isFinite(stepLoss))
      throw new UserError(`${stage} failed at step ${current.step + 1}: the loss is ${stepLoss}.`);
    Object.assign(current.state, auxiliaryState?.update(current.state, results, current.step));
    current.loss += (stepLoss - current.loss) / Math.min(++current.step, LOSS_AVERAGE_STEPS);
    if (validation?.steps.includes(current.step))
      updateBestWeights(Math.fround(await validation.score(await readWeights())));
    await options.afterStep?.(current.step, readWeights);
    if (current.step === steps) await readBackState();
    const note = `loss ${current.loss.toFixed(3)}, ${describeProvider(session.provider)}`;
    onProgress?.({ stage, done: current.step, total: steps, note });
  };

  /** The latest state that is on the host. Training continues from it on the CPU if the GPU fails. */
  let restorePoint = current;
  let savedAt = Date.now();
  try {
    while (current.step < steps) {
      try {
        if (signal?.aborted || Date.now() - savedAt > CHECKPOINT_INTERVAL_MS) {
          await readBackState();
          if (checkpoint) await saveCheckpoint(checkpoint, identity, current);
          savedAt = Date.now();
        }
        signal?.throwIfAborted();
        if (Object.values(current.state).every(isOnHost)) restorePoint = { ...current, state: { ...current.state } };
        await runStep();
      } catch (error) {
        if (!(error instanceof DeviceStateLostError)) throw error;
        releaseDeviceBuffers(Object.values(current.state));
        current = restorePoint;
      }
    }
  } finally {
    releaseDeviceBuffers(Object.values(current.state));
    await session.release();
  }
  if (checkpoint && options.keepsCheckpoint) await saveCheckpoint(checkpoint, identity, current);
  else if (checkpoint) await rm(checkpoint, { force: true });
  return getWeights(BEST_SCORE_KEY in current.state ? 'best' : 'weight');
}
