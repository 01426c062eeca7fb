import { Option, type Command } from 'commander';
import type { SubtitleReadOptions } from '../jobs/subtitles';
import type { CaptionDraftOptions } from '../jobs/translate';
import { toTranslateJson } from './json-output';
import {
  createSignLanguageOption,
  createDeviceOption,
  createJsonOption,
  createOverwriteOption,
  printResult,
} from './options';
import { runWithProgressBar } from './progress-bar';
import { addSubtitleReadOptions, printWarnings } from './subtitle-options';
import { printLicenseTerms } from './model-text';

interface TranslateFlags extends Pick<CaptionDraftOptions, 'method' | 'device' | 'signLanguage'>, SubtitleReadOptions {
  model?: string;
  output?: string;
  overwrite?: boolean;
  json?: boolean;
}

async function printTranslatorHelp(): Promise<void> {
  const { listModels } = await import('../models/library');
  const catalogueModel = (await listModels()).find(
    ({ kind, origin }) => kind === 'translator' && origin === 'catalogue',
  );
  console.error('No translator is installed, so nothing was translated.');
  console.error('If the video has speech, draft captions from that with: signcue transcribe VIDEO');
  if (catalogueModel)
    console.error(
      `For ${catalogueModel.languages.join(', ')}, get one with: signcue models add ${catalogueModel.name}`,
    );
  console.error('For any sign language, train one on your own videos with: signcue train translate FOLDER');
}

async function runTranslateCommand(
  video: string,
  subtitlesPath: string | undefined,
  options: TranslateFlags,
): Promise<void> {
  const { getDraftPath, translateFile } = await import('../jobs/translate-file');
  const { loadSubtitles } = await import('../jobs/subtitles');
  const { Translator } = await import('../jobs/translation/translator');
  const hasSpans = subtitlesPath !== undefined || options.track !== undefined;
  const subtitles = hasSpans ? await loadSubtitles({ ...options, video, subtitles: subtitlesPath }) : undefined;
  printWarnings(subtitles?.warnings ?? []);

  const { output = getDraftPath(video, subtitles?.extension ?? 'srt') } = options;
  const translator = await Translator.load(options);
  const result = await runWithProgressBar((control) =>
    translateFile({ ...options, video, subtitles, output, translator }, control),
  );
  const { cues, lowConfidenceCount, terms, warnings } = result;
  printWarnings(warnings);
  for (const modelTerms of terms) printLicenseTerms(modelTerms);
  if (!translator) await printTranslatorHelp();
  else if (translator.model.languages.length > 0)
    console.error(`The translator knows only ${translator.model.languages.join(', ')}.`);

  const blankCount = cues.filter(({ existing, resting }) => !existing && !resting).length;
  const summary = translator
    ? `Drafted ${cues.filter(({ text }) => text).length} of ${cues.length} cues. Doubtful, marked [?]: ${lowConfidenceCount}. ` +
      'Check every one: a draft can read well and be wrong.'
    : `Cues ready to type into: ${blankCount}.`;
  printResult(options, toTranslateJson(result, output, translator?.model.name), `${summary}\nWrote ${output}`);
}

export function addTranslateCommand(program: Command): void {
  const command = program
    .command('translate')
    .description('draft captions from the signing')
    .argument('<video>')
    .argument('[subtitles]', 'their spans are translated (default: the phrases that are found)')
    .option('-o, --output <file>', 'subtitles in any format, or a .signcue project (default: NAME.draft.EXT)')
    .option('--model <model>', 'a translator from `signcue models list`, or its file (default: the one in use)')
    .addOption(
      new Option('--method <method>', 'how phrases are found; motion uses no non-commercial model')
        .choices(['best', 'motion'])
        .default('best'),
    )
    .addOption(createSignLanguageOption())
    .addOption(createDeviceOption());
  addSubtitleReadOptions(command)
    .addOption(createOverwriteOption())
    .addOption(createJsonOption())
    .action(runTranslateCommand);
}
