import { InvalidArgumentError, Option, type Command } from 'commander';
import { BURN_IN_BACKGROUNDS, BURN_IN_POSITIONS, BURN_IN_SIZES, type BurnInStyle } from '../../src-shared/burn-in';
import { DRAFT_EXPORT_MODES } from '../../src-shared/draft-markers';
import type { ConvertRequest } from '../jobs/convert';
import { toConvertJson } from './json-output';
import { createDeviceOption, createJsonOption, createOverwriteOption, printResult } from './options';
import { runWithProgressBar } from './progress-bar';
import { addSubtitleReadOptions, printWarnings } from './subtitle-options';

const MAX_SHIFT_SECONDS = 100 * 3600;
const MAX_FPS = 1000;
const BLUR_NOTICE = 'Its faces are blurred. Watch it before you share it.';

function parseShift(text: string): number {
  if (text.trim() && Math.abs(Number(text)) <= MAX_SHIFT_SECONDS) return Math.round(1000 * Number(text));
  throw new InvalidArgumentError('Give seconds, such as 2.7 or -0.5.');
}

function parseFps(text: string): number {
  if (Number(text) >= 1 && Number(text) <= MAX_FPS) return Number(text);
  throw new InvalidArgumentError('Give frames per second, such as 25 or 23.976.');
}

const parseList = (text: string): string[] => text.split(',').map((item) => item.trim());

interface ConvertFlags extends Omit<ConvertRequest, 'input'> {
  shift?: number;
  json?: boolean;
  burnSize?: BurnInStyle['size'];
  burnPosition?: BurnInStyle['position'];
  burnBackground?: BurnInStyle['background'];
}

const createBurnOption = (name: string, description: string, choices: readonly string[]): Option =>
  new Option(`--burn-${name} <${name}>`, description).choices(choices).implies({ burn: true });

export function addConvertCommand(program: Command): void {
  const command = program
    .command('convert')
    .description('change the format of subtitles, take them out of a video, or add them to a copy of one')
    .argument('<input>', 'a subtitle file, a video or a project')
    .requiredOption(
      '-o, --output <file>',
      '.srt .vtt .ass .ssa .ttml .stl .sbv .eaf .csv .json, or .mp4 .mov .mkv .webm',
    )
    .option('--shift <seconds>', 'move every cue later, or with a minus sign earlier', parseShift)
    .option('--from-fps <rate>', 'the frame rate that the subtitles were timed for', parseFps)
    .option('--to-fps <rate>', 'the frame rate of a faster or slower copy of the video, to retime them for', parseFps)
    .option(
      '--languages <codes>',
      "a project's languages to write, such as en,es or all (default: its main one)",
      parseList,
    )
    .option('--video <file>', 'the video that the subtitles go with: to copy, or for an ELAN file to link')
    .option('--burn', 'draw the subtitles on the picture, instead of adding a track')
    .addOption(createBurnOption('size', 'the size of burned subtitles (default: medium)', BURN_IN_SIZES))
    .addOption(createBurnOption('position', 'where they go (default: auto, away from the signer)', BURN_IN_POSITIONS))
    .addOption(createBurnOption('background', 'what lies behind them (default: outline)', BURN_IN_BACKGROUNDS))
    .option('--blur', 'blur the faces in the copy (default: if the video has been blurred before, or has blur boxes)')
    .option('--no-blur', 'leave the faces and blur boxes showing')
    .addOption(new Option('--keep-signer', "blur every face but the signer's").implies({ blur: true }))
    .option('--no-audio', 'leave the sound out of the copy')
    .addOption(createDeviceOption())
    .addOption(new Option('--drafts <choice>', 'what becomes of unchecked drafts').choices(DRAFT_EXPORT_MODES));
  addSubtitleReadOptions(command)
    .addOption(createOverwriteOption())
    .addOption(createJsonOption())
    .action(
      async (input: string, { shift, json, burnSize, burnPosition, burnBackground, ...options }: ConvertFlags) => {
        const burnInStyle = { size: burnSize, position: burnPosition, background: burnBackground };
        const { convertFile } = await import('../jobs/convert');
        const result = await runWithProgressBar((control) =>
          convertFile({ ...options, input, shiftMs: shift, burnInStyle }, control),
        );
        printWarnings(result.warnings);
        printResult(
          { json },
          toConvertJson(result),
          `Wrote ${result.cues} ${result.cues === 1 ? 'cue' : 'cues'} to ${[result.output, ...(result.extraOutputs ?? [])].join(', ')}${result.isBlurred ? `\n${BLUR_NOTICE}` : ''}`,
        );
      },
    );
}
