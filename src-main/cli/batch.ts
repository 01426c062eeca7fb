import { Option, type Command } from 'commander';
import type { BatchOptions } from '../jobs/batch/options';
import {
  createSignLanguageOption,
  createDeviceOption,
  createJsonOption,
  createMethodOption,
  createModelOption,
} from './options';
import { addSpeechOptions, offerSpeechModel } from './speech-options';
import { addSubtitleReadOptions, createSplitOption } from './subtitle-options';

export interface BatchFlags extends Omit<BatchOptions, 'inputDirectory'> {
  download?: boolean;
  watch?: boolean;
  dryRun?: boolean;
  json?: boolean;
  csv?: boolean;
}

export function addBatchCommand(program: Command): void {
  const command = program
    .command('batch')
    .description(
      'retime, and if asked transcribe, translate and blur, every video in a folder and the folders inside it',
    )
    .argument('<folder>')
    .option('-o, --output <folder>', 'where the outputs go, in the same tree (default: beside each video)')
    .option('--transcribe', 'draft captions from the speech of videos with no subtitles, as NAME.speech.draft.srt')
    .addOption(
      new Option('--spoken-language <language>', 'the language to transcribe (default: detected)').implies({
        transcribe: true,
      }),
    )
    .addOption(new Option('--to-english', 'transcribe into English').implies({ transcribe: true }))
    .addOption(new Option('--speech-times', 'leave transcribed cues on the speech').implies({ transcribe: true }))
    .option('--translate', 'also draft captions for the signed phrases, as NAME.draft.srt')
    .addOption(
      new Option('--translator <model>', 'the translator to draft with (default: the one in use)').implies({
        translate: true,
      }),
    )
    .addOption(createSignLanguageOption())
    .option('--blur', 'also write a copy with the faces blurred, as NAME.blurred.EXT')
    .addOption(new Option('--keep-signer', "blur every face but the signer's").implies({ blur: true }))
    .option('--no-audio', 'leave the sound out of the blurred copies')
    .option('--no-align', 'only transcribe, translate or blur')
    .option('--watch', 'go on with new files once they have finished copying, until Ctrl+C')
    .addOption(new Option('--dry-run', 'show the pairing and what is left to do, and write nothing').conflicts('watch'))
    .option('--language <code>', 'the file to take where a video has several, such as en for NAME.en.srt')
    .addOption(createSplitOption())
    .addOption(createMethodOption())
    .addOption(createModelOption())
    .addOption(createDeviceOption());
  addSubtitleReadOptions(addSpeechOptions(command))
    .option('--overwrite', 'also replace outputs that someone edited or that no batch made')
    .addOption(createJsonOption())
    .addOption(new Option('--csv', 'print the result as CSV').conflicts('json'))
    .action(async (directory: string, flags: BatchFlags) => {
      if (flags.transcribe && !flags.dryRun) await offerSpeechModel(flags);
      const { runBatchCommand } = await import('./batch-run');
      await runBatchCommand(directory, flags);
    });
}
