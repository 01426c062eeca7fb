import type { Command } from 'commander';
import type { EpisodeOptions } from '../../src-shared/alignment';
import type { AlignFileResult } from '../jobs/align-file';
import type { AlignOptions } from '../jobs/align';
import type { ScriptOptions } from '../jobs/script';
import type { SubtitleReadOptions } from '../jobs/subtitles';
import { toAlignJson } from './json-output';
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
import { addSubtitleReadOptions, createSplitOption, printWarnings } from './subtitle-options';
import { MOTION_FALLBACK_NOTE, printLicenseTerms } from './model-text';

interface AlignFlags extends AlignOptions, EpisodeOptions, SubtitleReadOptions, ScriptOptions, SpeechFlags {
  output?: string;
  overwrite?: boolean;
  json?: boolean;
}

function describeTiming({ predictions, lagMs, spokenCount }: AlignFileResult): string {
  if (lagMs !== undefined) return `Retimed ${predictions.length} cues, by ${(lagMs / 1000).toFixed(1)} s on the whole.`;
  return `Timed ${predictions.length} cues, ${spokenCount ? `${spokenCount} of them found in the speech` : 'by the signing alone'}.`;
}

async function runAlignCommand(video: string, subtitlesPath: string | undefined, options: AlignFlags): Promise<void> {
  const { alignFile, getSignedPath } = await import('../jobs/align-file');
  const { loadCaptions } = await import('../jobs/script');
  if (options.download || options.speechModel) await offerSpeechModel(options);
  const subtitles = await loadCaptions({ ...options, video, subtitles: subtitlesPath });
  printWarnings(subtitles.warnings);

  const { output = getSignedPath(video, subtitles) } = options;
  const result = await runWithProgressBar((control) => alignFile({ ...options, video, subtitles, output }, control));
  const { lowConfidenceCount, device, method, terms, warnings } = result;
  printWarnings(warnings);
  if (terms) printLicenseTerms(terms);
  if (method !== options.method) console.error(MOTION_FALLBACK_NOTE);

  printResult(
    options,
    toAlignJson(result, subtitles.cues, output, method),
    (result.isMismatch ? 'No cue was retimed. To align anyway, add --ignore-mismatch.' : describeTiming(result)) +
      ` Doubtful: ${lowConfidenceCount}. Device: ${device}.\n` +
      `Wrote ${output}`,
  );
}

export function addAlignCommand(program: Command): void {
  const command = program
    .command('align')
    .description('time subtitles or a script to the signing')
    .argument('<video>')
    .argument('[subtitles]', "or a .txt or .docx script (default: the file beside the video, or the video's own track)")
    .option('-o, --output <file>', 'subtitles in any format, or a .signcue project (default: NAME.signed.EXT)')
    .option('--ignore-mismatch', 'align even if the subtitles seem to belong to another video')
    .addOption(createSplitOption())
    .addOption(createMethodOption())
    .addOption(createModelOption())
    .addOption(createDeviceOption());
  addSubtitleReadOptions(addSpeechOptions(command))
    .addOption(createOverwriteOption())
    .addOption(createJsonOption())
    .action(runAlignCommand);
}
