import { Option, type Command } from 'commander';
import { createEncodingOption } from './options';

/** Adds the options that `loadSubtitles` takes: encoding, tier, track and programmeStart. */
export const addSubtitleReadOptions = (command: Command): Command =>
  command
    .addOption(createEncodingOption())
    .addOption(new Option('--tier <name>', 'the tier to read from an ELAN file'))
    .addOption(
      new Option(
        '--track <number>',
        "the video's own subtitle track to read, by number, language or caption channel, such as CC3",
      ),
    )
    .addOption(
      new Option(
        '--programme-start <timecode>',
        'the time in the subtitles at which the video starts, such as 10:00:00:00',
      ),
    );

export const createSplitOption = (): Option => new Option('--no-split', 'keep each line of a script as one cue');

export function printWarnings(warnings: string[]): void {
  for (const warning of warnings) console.error(`signcue: warning: ${warning}`);
}
