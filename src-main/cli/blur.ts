import type { Command } from 'commander';
import type { DeviceOption } from '../../src-shared/device';
import { BLUR_REVIEW_REASONS } from '../../src-shared/faces';
import { formatTimestamp } from '../subtitles/timestamps';
import { toBlurJson } from './json-output';
import { createDeviceOption, createJsonOption, createOverwriteOption, printResult } from './options';
import { runWithProgressBar } from './progress-bar';
import { printWarnings } from './subtitle-options';

interface BlurFlags {
  output?: string;
  keepSigner?: boolean;
  audio: boolean;
  device: DeviceOption;
  overwrite?: boolean;
  json?: boolean;
}

const MAX_PRINTED_INTERVALS = 10;

async function runBlurCommand(video: string, options: BlurFlags): Promise<void> {
  const { getBlurredPath, blurVideo } = await import('../jobs/blur');
  const { output = getBlurredPath(video) } = options;
  const result = await runWithProgressBar((control) => blurVideo({ ...options, video, output }, control));
  const { faces, unblurredIntervals: unblurredTrackCount, reviewIntervals, warnings } = result;
  printWarnings(warnings);
  const printed = reviewIntervals.slice(0, MAX_PRINTED_INTERVALS);
  const lines = [
    `Most faces hidden at one time: ${faces}.${unblurredTrackCount.length > 0 ? " The signer's face is left showing." : ''}`,
    `Stretches to check: ${reviewIntervals.length}.`,
    ...printed.map(
      ({ start, end, reason }) =>
        `  ${formatTimestamp(start)} to ${formatTimestamp(end)}  ${BLUR_REVIEW_REASONS[reason]}`,
    ),
    ...(printed.length < reviewIntervals.length ? ['  --json lists them all.'] : []),
    `Wrote ${output}`,
    'Watch it before you share it. Blurring is no guarantee that no one is recognised.',
  ];
  printResult(options, toBlurJson(result), lines.join('\n'));
}

export function addBlurCommand(program: Command): void {
  program
    .command('blur')
    .description('write a copy of a video with every face hidden')
    .argument('<video>')
    .option('-o, --output <file>', 'an MP4, MOV, MKV, WebM or TS file (default: NAME.blurred.EXT)')
    .option('--keep-signer', "leave the signer's face showing, because it carries grammar")
    .option('--no-audio', 'leave the sound out, because a voice can identify a person')
    .addOption(createDeviceOption())
    .addOption(createOverwriteOption())
    .addOption(createJsonOption())
    .action(runBlurCommand);
}
