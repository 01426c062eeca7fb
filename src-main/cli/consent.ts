import { Option, type Command } from 'commander';
import { toConsentJson } from './json-output';
import { createJsonOption, printResult } from './options';

async function runConsentCommand(
  paths: string[],
  options: { give?: true; withdraw?: true; json?: boolean },
): Promise<void> {
  const { updateConsent } = await import('../jobs/consent');
  const statuses = await updateConsent(paths, options.withdraw ? false : options.give);
  const lines = statuses.map(({ video, consented }) => `${consented ? 'consented' : 'blurred  '}  ${video}`);
  printResult(options, statuses.map(toConsentJson), lines.join('\n'));
}

export function addConsentCommand(program: Command): void {
  program
    .command('consent')
    .description("show or change the videos in which SignHiera may see the signer's face")
    .argument('<paths...>', 'videos, or folders for the videos that are in them now')
    .addOption(new Option('--give', 'the signer of each has agreed').conflicts('withdraw'))
    .option('--withdraw', 'blur the face again, and delete the features that were made from it')
    .addOption(createJsonOption())
    .action(runConsentCommand);
}
