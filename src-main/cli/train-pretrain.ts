import { Option, type Command } from 'commander';
import type { PretrainJobOptions } from '../jobs/train/train-pretrain';
import { toPretrainJson } from './json-output';
import { createNumberParser, printResult } from './options';
import { runWithProgressBar } from './progress-bar';
import { addTrainingOptions, createModelOutputOption, printWarning } from './training-options';
import { printSavedModelTerms } from './model-text';

async function runPretrainCommand(directory: string, options: PretrainJobOptions & { json?: boolean }): Promise<void> {
  const job = await import('../jobs/train/train-pretrain');
  const result = await runWithProgressBar((control) =>
    job.pretrainOnDirectory(directory, { ...options, onWarning: printWarning }, control),
  );
  const { videos, clips, captions, previewPath, warnings } = result;
  const stages = result.stages.map(({ name }) => name);
  for (const warning of warnings) console.error(`signcue: ${warning}`);
  const lines = [
    `Pretrained on ${clips} blurred clips of ${videos} videos; ${captions} have captions.`,
    ...stages.map((stage) => `  ${stage}`),
    `Wrote ${options.output} and ${previewPath}`,
  ];
  await printSavedModelTerms(options.output);
  printResult(options, toPretrainJson(result, options.output), lines.join('\n'));
}

export function addTrainPretrainCommand(train: Command): void {
  const command = train
    .command('pretrain')
    .description('pretrain a SignHiera video encoder on a folder, with every face blurred; captions are optional')
    .argument('<folder>')
    .addOption(createModelOutputOption())
    .addOption(
      new Option('--size <size>', "compact, or the paper's, which needs over 12 GB of memory (default: compact)")
        .choices(['compact', 'paper'])
        .conflicts('from'),
    )
    .option('--from <model>', "a SignHiera, or a Hiera's checkpoint, to start from (default: from scratch)")
    .option('--text-model <model>', 'a T5 to read the captions (default: a small encoder, learned here)')
    .option('--batch <clips>', 'clips in a step (default: 8 then 16, or 2 at paper size)', createNumberParser(2, 1024));
  addTrainingOptions(command).action(runPretrainCommand);
}
