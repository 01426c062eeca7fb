import { Option, type Command } from 'commander';
import type { ChecklistCategory } from '../../src-shared/checklist';
import { pluralize } from '../../src-shared/numbers';
import type { CheckRequest, CheckResult } from '../jobs/check';
import { formatTimestamp } from '../subtitles/timestamps';
import { toCheckJson } from './json-output';
import { createJsonOption, createNumberParser, printResult } from './options';
import { addSubtitleReadOptions, printWarnings } from './subtitle-options';
import { formatTable } from './table';

const MAX_TEXT_LENGTH = 50;

type CheckFlags = Omit<CheckRequest, 'input' | 'rules'> & { rules?: string; ignore?: string; json?: boolean };

function formatCheckResult({ cueCount, items }: CheckResult): string {
  if (items.length === 0) return `No problems in ${pluralize(cueCount, 'cue')}.`;
  const rows = items.map(({ cueIndex, start, message, text }) => [
    `${cueIndex + 1}`,
    formatTimestamp(start),
    message,
    [...text].slice(0, MAX_TEXT_LENGTH).join(''),
  ]);
  const affectedCount = new Set(items.map(({ cueIndex }) => cueIndex)).size;
  const summary = `${pluralize(items.length, 'problem')} in ${affectedCount} of ${pluralize(cueCount, 'cue')}.`;
  return `${formatTable([['Cue', 'Start', 'Problem', 'Text'], ...rows])}\n${summary}`;
}

async function runCheckCommand(input: string, flags: CheckFlags, command: Command): Promise<void> {
  // Imported lazily, since they load the project schema, which other commands do not need at start-up.
  const [{ checkFile }, { CHECKLIST_CATEGORIES }, { QUALITY_PRESETS }] = await Promise.all([
    import('../jobs/check'),
    import('../../src-shared/checklist'),
    import('../../src-shared/quality'),
  ]);
  const findChoice = <Choice extends string>(flag: string, choices: Choice[], text: string): Choice =>
    choices.find((choice) => text.trim() !== '' && choice.toLowerCase().startsWith(text.trim().toLowerCase())) ??
    command.error(`error: ${flag} '${text}' is invalid. Allowed choices are ${choices.join(', ')}.`);
  const presetNames = Object.keys(QUALITY_PRESETS) as (keyof typeof QUALITY_PRESETS)[];
  const rules =
    flags.rules === undefined ? undefined : QUALITY_PRESETS[findChoice('--rules', presetNames, flags.rules)];
  const ignoredCategories = flags.ignore
    ?.split(',')
    .map((name): ChecklistCategory => findChoice('--ignore', CHECKLIST_CATEGORIES, name));

  const result = await checkFile({ ...flags, input, rules, ignoredCategories });
  printWarnings(result.warnings);
  printResult(flags, toCheckJson(result, input), formatCheckResult(result));
  if (result.items.length > 0) process.exitCode = 1;
}

export function addCheckCommand(program: Command): void {
  const command = program
    .command('check')
    .description('list what is left to do before delivery; the exit status is 1 if anything is')
    .argument('<file>', 'a project, a subtitle file, or a video with a subtitle track')
    .option('--rules <preset>', "signing, netflix, amazon, arte or overlaps (default: the editor's quality rules)")
    .option(
      '--ignore <categories>',
      'any of draft, waiting, overlap, doubtful, quality and unchecked, with commas between',
    )
    .addOption(
      new Option('--frame-rate <fps>', "for the smallest gap (default: the video's, or 25)").argParser(
        createNumberParser(1, 1000),
      ),
    );
  addSubtitleReadOptions(command).addOption(createJsonOption()).action(runCheckCommand);
}
