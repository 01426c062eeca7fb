import { Option, type Command } from 'commander';
import { pluralize } from '../../src-shared/numbers';
import type { TrainTranslateOptions } from '../jobs/train/train-translate';
import { toTrainTranslateJson } from './json-output';
import { printResult } from './options';
import { runWithProgressBar } from './progress-bar';
import { addTrainingOptions, createModelOutputOption, printWarning } from './training-options';
import { printSavedModelTerms } from './model-text';

async function runTrainTranslateCommand(
  directory: string,
  options: TrainTranslateOptions & { output: string; json?: boolean },
) {
  const job = await import('../jobs/train/train-translate');
  const result = await runWithProgressBar((control) =>
    job.trainTranslatorOnDirectory(directory, { ...options, onWarning: printWarning }, control),
  );
  const { videos, captions, aligned, validation } = result;
  const lines = [
    `Trained on ${captions} captions in ${pluralize(videos, 'video')}; ${aligned} were aligned first.`,
    `On ${pluralize(validation.captions, 'held-out caption')}: chrF ${validation.chrf.toFixed(1)}, BLEU ${validation.bleu.toFixed(1)}.`,
    `Wrote ${options.output}`,
  ];
  await printSavedModelTerms(options.output);
  printResult(options, toTrainTranslateJson(result, options.output), lines.join('\n'));
}

export function addTrainTranslateCommand(train: Command): void {
  const command = train
    .command('translate')
    .description('train a translator on a folder of videos with subtitles, in any sign language')
    .argument('<folder>')
    .addOption(createModelOutputOption())
    .option(
      '--encoder <model>',
      "what looks at the signing: a SignHiera, an aligner's word spotter, or none for bare landmarks (default: the default model)",
    )
    .option('--from <model>', 'a T5 to start from (default: from scratch)')
    .addOption(
      new Option('--size <size>', 'of a text model from scratch (default: compact)')
        .choices(['compact', 'paper'])
        .conflicts('from'),
    )
    .option('--sign-language <name>', "for the model's card")
    .option('--keep-names', "also learn names and long numbers, which the model's file then holds");
  addTrainingOptions(command).action(runTrainTranslateCommand);
}
