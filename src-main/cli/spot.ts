import type { Command } from 'commander';
import type { AlignOptions } from '../jobs/align';
import { toSpottedWordJson } from './json-output';
import { createDeviceOption, createJsonOption, createModelOption, createNumberParser, printResult } from './options';
import { runWithProgressBar } from './progress-bar';

async function runSpotCommand(
  video: string,
  word: string,
  options: AlignOptions & { most: number; json?: boolean },
): Promise<void> {
  const { openAligner } = await import('../jobs/align');
  const aligner = await runWithProgressBar((control) => openAligner(video, options, control));
  const matches = (await aligner.spotWord(word)).slice(0, options.most);
  const formatSeconds = (ms: number) => (ms / 1000).toFixed(2).padStart(8);
  const lines = matches.map(
    ({ start, end, score }) => `${formatSeconds(start)} ${formatSeconds(end)}  ${score.toFixed(3)}`,
  );
  printResult(
    options,
    matches.map(toSpottedWordJson),
    lines.length > 0 ? ['   start      end  score', ...lines].join('\n') : `No sign for "${word}" was seen.`,
  );
}

export function addSpotCommand(program: Command): void {
  program
    .command('spot')
    .description('list where an English word is signed in ASL, best first')
    .argument('<video>')
    .argument('<word>')
    .option('--most <count>', 'how many places to list', createNumberParser(1, 100_000), 10)
    .addOption(createModelOption())
    .addOption(createDeviceOption())
    .addOption(createJsonOption())
    .action(runSpotCommand);
}
