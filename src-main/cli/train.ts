import { Option, type Command } from 'commander';
import type { DeviceOption } from '../../src-shared/device';
import type { AlignerValidation, FineTuneScores } from '../../src-shared/fine-tuning';
import { pluralize } from '../../src-shared/numbers';
import { isSignificantGain } from '../jobs/train/significance';
import type { TrainAlignOptions, TrainAlignResult } from '../jobs/train/train-align';
import { toTrainAlignJson, toTrainPersonalJson } from './json-output';
import { createDeviceOption, createJsonOption, createModelOption, createNumberParser, printResult } from './options';
import { addPaperOptions } from './paper-options';
import { runWithProgressBar } from './progress-bar';
import { addTrainPretrainCommand } from './train-pretrain';
import { addTrainTranslateCommand } from './train-translate';
import { addTrainingOptions, createEffortOption, createModelOutputOption, printWarning } from './training-options';
import { printLicenseTerms } from './model-text';

async function runTrainAlignCommand(
  directory: string,
  options: TrainAlignOptions & { output: string; json?: boolean },
): Promise<void> {
  const job = await import('../jobs/train/train-align');
  const result = await runWithProgressBar((control) =>
    job.trainAlignerOnDirectory(directory, { ...options, onWarning: printWarning }, control),
  );
  const { videos, cues, groundTruthCues, stages, validation } = result;
  printLicenseTerms(result.terms);
  const lines = [
    `Trained on ${cues} cues in ${videos} videos; ${groundTruthCues} have true times.`,
    ...stages.map((stage) => `  ${stage}`),
    ...formatTrainingValidation(validation),
    `Wrote ${options.output}`,
  ];
  printResult(options, toTrainAlignJson(result, options.output), lines.join('\n'));
}

const formatScores = ({ f1, withinTolerancePercent, medianEdgeMs }: FineTuneScores) =>
  `F1@.50 ${f1.toFixed(1)}, no touch needed ${withinTolerancePercent.toFixed(0)}%, median edge error ${(medianEdgeMs / 1000).toFixed(2)} s`;

const formatComparison = ({ before, after, pValue, blockCount }: AlignerValidation): string[] => [
  `Before: ${formatScores(before)}`,
  `After:  ${formatScores(after)}`,
  `Mean overlap ${before.meanIou.toFixed(3)} to ${after.meanIou.toFixed(3)}; p = ${pValue.toFixed(3)} over ${pluralize(blockCount, 'block')}.`,
];

function formatTrainingValidation(validation: TrainAlignResult['validation']): string[] {
  if (!validation) return ['Not validated: no held-out cue has both a speech time and a true time.'];
  return [
    `Validated on ${pluralize(validation.cuesTested, 'held-out cue')}, whose true times it did not train on.`,
    ...formatComparison(validation),
    `It is ${isSignificantGain(validation) ? '' : 'not shown to be '}better than ${validation.baseline}.`,
  ];
}

async function runTrainPersonalCommand(
  projects: string[],
  options: { device: DeviceOption; json?: boolean },
): Promise<void> {
  const { fineTuneOnProjects } = await import('../jobs/fine-tune');
  const result = await runWithProgressBar((control) => fineTuneOnProjects(projects, options, control));
  printLicenseTerms(result.terms);
  const lines = [
    `Learned from ${result.cuesTrained} cues, and tested on ${result.cuesTested} others.`,
    ...formatComparison(result),
    result.adopted
      ? `It is better, so ${result.model} is now in use.`
      : 'It is not shown to be better, so the model in use stays.',
  ];
  printResult(options, toTrainPersonalJson(result), lines.join('\n'));
}

export function addTrainCommand(program: Command): void {
  const train = program.command('train').description('train a model on your own videos');
  const align = train
    .command('align')
    .description('train an aligner on a folder; NAME.truth.srt and checked cues in NAME.signcue are the truth')
    .argument('<folder>')
    .addOption(createModelOutputOption())
    .addOption(createModelOption())
    .addOption(
      new Option('--from-scratch', 'start from no model, and so take on none of its terms').conflicts('model'),
    );
  addPaperOptions(align).option(
    '--confidence-threshold <chance>',
    'self-training leaves out cues less sure than this',
    createNumberParser(0, 1),
    0,
  );
  addTrainingOptions(align).action(runTrainAlignCommand);
  addTrainTranslateCommand(train);
  addTrainPretrainCommand(train);
  train
    .command('personal')
    .description('learn from the checked cues of projects, and use the result if it tests clearly better')
    .argument('<projects...>')
    .addOption(createEffortOption())
    .addOption(createDeviceOption())
    .addOption(createJsonOption())
    .action(runTrainPersonalCommand);
}
