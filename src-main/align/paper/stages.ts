import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { JobControl } from '../../../src-shared/progress';
import { addTokenInputs } from '../../encoders/text/tokens';
import type { NetBuilder } from '../../nn/net-builder';
import { concat, slice, type GraphTensor } from '../../nn/ops';
import { readSafetensors, writeSafetensors } from '../../nn/safetensors';
import { trainNetwork } from '../../nn/train';
import { createPaperBatchSampler } from './batches';
import type { PaperRunOptions } from './curves';
import type { PaperExample } from './examples';
import { computeAlignmentLoss, computeSelectiveLoss } from './loss';
import { buildTextEncoder, buildVideoDecoder, type PaperConfig, type PaperModel } from './model';
import { TEXT_ENCODER_PREFIXES } from './network';
import { PAPER_RECIPES, type PaperStageConfig } from './recipes';
import { WINDOW_ROWS } from './window';

export interface PaperStageOptions extends PaperRunOptions {
  seed?: number;
  /** Multiplies the step count of every stage. */
  effort?: number;
  selectiveLoss?: boolean;
  /** If set, an interrupted run resumes from the checkpoints in it. */
  checkpointDirectory?: string;
}

/** Runs training stages in sequence, and caches each result on disk until all have finished. */
export class PaperStageRunner {
  private readonly names: string[] = [];
  private readonly resultPaths: string[] = [];

  constructor(
    private readonly options: PaperStageOptions,
    private readonly control: JobControl,
  ) {}

  /** Skips the stage if `examples` is empty. */
  async runStage(
    planned: PaperStageConfig,
    { config, weights }: PaperModel,
    examples: PaperExample[],
  ): Promise<PaperModel> {
    if (examples.length === 0) return { config, weights };
    const { seed = 0, effort = 1, selectiveLoss = true, checkpointDirectory, device, threads } = this.options;
    const recipe = PAPER_RECIPES[config.size];
    const stage = { ...planned, selectiveLoss: planned.selectiveLoss && selectiveLoss };
    const steps = Math.ceil(effort * Math.max(stage.minSteps, (stage.epochs * examples.length) / recipe.batchSize));
    const stageSeed = seed * 100 + this.names.push(stage.name);

    const resultPath =
      checkpointDirectory &&
      join(checkpointDirectory, computeStageHash({ config, weights }, examples, [stage, steps, stageSeed]));
    if (resultPath) this.resultPaths.push(resultPath);
    if (resultPath && existsSync(resultPath)) return { config, weights: (await readSafetensors(resultPath)).tensors };

    const { tokens, sampleBatch } = createPaperBatchSampler(examples, config, recipe, stage);
    const training = {
      loss: (net: NetBuilder) => buildStageLoss(net, config, stage, [recipe.batchSize, tokens]),
      batch: sampleBatch,
      steps,
      learningRate: stage.learningRate,
      ...recipe.optimiser,
      frozen: stage.freezesText ? TEXT_ENCODER_PREFIXES : [],
      checkpoint: resultPath && `${resultPath}.unfinished`,
    };
    const trained = await trainNetwork(
      { ...training, weights, seed: stageSeed, stage: stage.name, device, threads },
      this.control,
    );
    if (resultPath) await writeSafetensors(resultPath, { tensors: trained, metadata: {} });
    return { config, weights: trained };
  }

  async finishStages(): Promise<string[]> {
    await Promise.all(this.resultPaths.map((path) => rm(path, { force: true })));
    return this.names;
  }
}

function buildStageLoss(
  net: NetBuilder,
  config: PaperConfig,
  stage: PaperStageConfig,
  [batch, tokens]: number[],
): GraphTensor {
  const memory = buildTextEncoder(net, addTokenInputs(net, batch, tokens), config);
  const targets = net.addInput('truth', [batch, WINDOW_ROWS]);
  if (!stage.selectiveLoss)
    return computeAlignmentLoss(buildVideoDecoder(net, memory, config), targets, stage.positiveWeight);
  const [states, mask] = [memory.states, memory.mask].map((half) => concat([half, half], 0));
  const logits = buildVideoDecoder(net, { states, mask }, config); // [2 × batch, 125]
  return computeSelectiveLoss(slice(logits, 0, 0, batch), slice(logits, 0, batch), targets, stage.positiveWeight).total;
}

/** Hashes a stage's initial weights, data and settings. */
function computeStageHash({ config, weights }: PaperModel, examples: PaperExample[], settings: unknown): string {
  const hash = createHash('sha256').update(JSON.stringify([config, settings]));
  for (const { data } of Object.values(weights)) hash.update(data);
  for (const { features } of new Set(examples.map(({ video }) => video))) hash.update(features.data);
  for (const { video, words, entries, prior, target } of examples) {
    hash.update(
      JSON.stringify([words, prior, target, entries.map((entry) => video.wordOdds?.getLikelihoodRatios(entry, [0]))]),
    );
  }
  return hash.digest('hex').slice(0, 32);
}
