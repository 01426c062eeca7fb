import type { Command } from 'commander';
import { pluralize } from '../../src-shared/numbers';
import { getLanguageName } from '../../src-shared/languages';
import type { TranscribeFileRequest } from '../jobs/transcribe';
import { toTranscribeJson } from './json-output';
import { MOTION_FALLBACK_NOTE, printLicenseTerms } from './model-text';
import {
  createDeviceOption,
  createJsonOption,
  createMethodOption,
  createModelOption,
  createOverwriteOption,
  printResult,
} from './options';
import { runWithProgressBar } from './progress-bar';
import { addSpeechOptions, offerSpeechModel, type SpeechFlags } from './speech-options';
import { printWarnings } from './subtitle-options';

interface TranscribeFlags extends SpeechFlags, Partial<TranscribeFileRequest> {
  json?: boolean;
}

async function runTranscribe(video: string, flags: TranscribeFlags): Promise<void> {
  const { checkTranscribeRequest, transcribeFile } = await import('../jobs/transcribe');
  const { output = (await import('../jobs/translate-file')).getDraftPath(video, 'srt') } = flags;
  const request = { ...flags, video, output };
  await checkTranscribeRequest(request);
  await offerSpeechModel(flags);
  const result = await runWithProgressBar((control) => transcribeFile(request, control));
  const { project, language, terms, warnings } = result;
  printWarnings(warnings);
  if (terms) printLicenseTerms(terms);
  if (project.method && project.method !== flags.method) console.error(MOTION_FALLBACK_NOTE);
  printResult(
    flags,
    toTranscribeJson(result, output),
    `Drafted ${pluralize(project.cues.length, 'cue')} from ${getLanguageName(language)} speech, timed to the ` +
      `${flags.speechTimes ? 'speech' : 'signing'}. Check every one: words can be wrong or missing.\nWrote ${output}`,
  );
}

export function addTranscribeCommand(program: Command): void {
  const command = program
    .command('transcribe')
    .description('draft captions from the speech, timed to the signing')
    .argument('<video>')
    .option('-o, --output <file>', 'subtitles in any format, or a .signcue project (default: NAME.draft.srt)')
    .option('--language <language>', 'the spoken language, such as es or Spanish (default: detected)')
    .option('--to-english', 'write English captions, whatever language is spoken')
    .option('--speech-times', 'leave the cues on the speech');
  addSpeechOptions(command)
    .addOption(createMethodOption())
    .addOption(createModelOption())
    .addOption(createDeviceOption())
    .addOption(createOverwriteOption())
    .addOption(createJsonOption())
    .action(runTranscribe);
}
