import { basename } from 'node:path';
import { UserError } from '../../src-shared/errors';
import { EXPORT_FORMATS, getFormatFromPath, type CueToExport, type ExportFormat } from '../../src-shared/subtitles';
import { writeAss } from './ass';
import { formatTimestamp } from './timestamps';
import { isContentUnchanged, styleEditedCue } from '../../src-shared/cue-styles';
import type { StyledCue, SubtitleWriteContext } from './document';
import { addLanguageTiers, writeEaf } from './eaf-write';
import { encodeToBytes } from './encoding';
import type { ProgrammeCues } from './programme';
import type { SubtitleFile } from './read';
import { writeSami } from './sami';
import { writeSbv } from './sbv';
import { writeScc } from './scc';
import { writeSrt } from './srt';
import { writeStl } from './stl';
import { normalizeCueText, type StyledText } from '../../src-shared/styled-text';
import { writeCsv, writeJson } from './tables';
import { writeTtml } from './ttml';
import { writeVtt } from './vtt';

type Content = string | Uint8Array;

const MAX_LISTED_CUES = 10;

const STYLED_WRITERS: Partial<
  Record<ExportFormat, (cues: Iterable<StyledCue>, context: SubtitleWriteContext) => Content>
> = {
  srt: writeSrt,
  vtt: writeVtt,
  ass: (cues) => writeAss(cues, 'ass'),
  ssa: (cues) => writeAss(cues, 'ssa'),
  ttml: writeTtml,
  stl: writeStl,
  sbv: writeSbv,
  scc: writeScc,
  sami: writeSami,
};

/** The file that the cues' `sourceIndex` refers to. */
export interface OriginalSubtitles {
  file: SubtitleFile;
  programme: ProgrammeCues;
}

export function getOutputFormat(output: string): ExportFormat {
  const format = getFormatFromPath(output);
  if (format) return format;
  const extensions = Object.values(EXPORT_FORMATS).map(({ extensions }) => `.${extensions[0]}`);
  throw new UserError(`Cannot tell the format of ${basename(output)}. End its name in one of ${extensions.join(' ')}.`);
}

function sanitizeCue(cue: CueToExport, originalText: string | undefined, output: string): CueToExport {
  const start = Math.max(0, Math.round(cue.start));
  const end = Math.max(0, Math.round(cue.end));
  if (!Number.isSafeInteger(start + end)) throw new UserError(`Cannot write ${output}: a cue has no valid time.`);
  const sourceIndex = originalText === undefined ? undefined : cue.sourceIndex;
  const text = cue.text === originalText ? cue.text : normalizeCueText(cue.text);
  const isClean = start === cue.start && end === cue.end && text === cue.text && sourceIndex === cue.sourceIndex;
  return isClean ? cue : { ...cue, start, end, text, sourceIndex };
}

function getStyledText(cue: CueToExport, original?: OriginalSubtitles): StyledText {
  const { sourceIndex } = cue;
  if (!original || sourceIndex === undefined) return styleEditedCue(cue);
  const styled = original.file.document.getStyledText(original.programme.fileIndexes[sourceIndex]);
  return isContentUnchanged(cue, original.programme.cues[sourceIndex].text) ? styled : styleEditedCue(cue, styled);
}

function* generateStyledCues(cues: CueToExport[], original?: OriginalSubtitles): Generator<StyledCue> {
  for (const cue of cues)
    yield { start: cue.start, end: cue.end, text: cue.text, styled: getStyledText(cue, original) };
}

function encodeOrFallBack(text: string, encoding: string, { warn }: SubtitleWriteContext): Content {
  const bytes = encodeToBytes(text, encoding);
  if (bytes) return bytes;
  warn(`the new text has characters that ${encoding} lacks, so the file is in UTF-8`);
  return `\ufeff${text.replace(/^(<\?xml[^>]*encoding=["'])[^"']*/, '$1UTF-8')}`;
}

// ASS and SSA files often have each other's extension, and converting between them would lose the styles.
const isSourceFormat = (format: ExportFormat, { format: sourceFormat, name }: SubtitleFile): boolean =>
  format === sourceFormat ||
  (format === getFormatFromPath(name) &&
    [format, sourceFormat].every((candidate) => candidate === 'ass' || candidate === 'ssa'));

/** Writes a new file in the video's time base, with as much of the original's markup as `format` supports. */
function composeSubtitles(
  format: ExportFormat,
  cues: CueToExport[],
  context: SubtitleWriteContext,
  original?: OriginalSubtitles,
): Content {
  const writeStyled = STYLED_WRITERS[format];
  if (writeStyled) return writeStyled(generateStyledCues(cues, original), context);
  return format === 'eaf'
    ? addLanguageTiers(writeEaf(cues, context), context)
    : format === 'csv'
      ? writeCsv(cues)
      : writeJson(cues);
}

/** Rewrites the original, with one warning for all the cues that lose their word times. */
function rewriteDocument({ document }: SubtitleFile, cues: CueToExport[], context: SubtitleWriteContext): Content {
  const starts: number[] = [];
  const content = document.rewrite(cues, { ...context, onWordTimesLost: ({ start }) => starts.push(start) });
  const listed = starts.slice(0, MAX_LISTED_CUES).map((start) => formatTimestamp(start));
  const more = starts.length > listed.length ? ` and ${starts.length - listed.length} more` : '';
  if (starts.length > 0)
    context.warn(
      `karaoke or word times no longer fit the edited text, and are left out at ${listed.join(', ')}${more}`,
    );
  return content;
}

/** If the output has the original's format, the result differs from the original only where the cues do. */
export function serializeSubtitles(
  inputCues: CueToExport[],
  context: SubtitleWriteContext,
  original?: OriginalSubtitles,
): Content {
  const format = getOutputFormat(context.output);
  const cues = inputCues.map((cue) =>
    sanitizeCue(cue, original?.programme.cues[cue.sourceIndex ?? -1]?.text, context.output),
  );
  // Text in another language must not replace the annotations of the source's tier.
  const replacesTier = format === 'eaf' && cues.some(({ styleMode }) => styleMode === 'base');
  const canSplice = original && !replacesTier && (original.file.document.cues.length > 0 || cues.length === 0);
  if (!canSplice || !isSourceFormat(format, original.file)) return composeSubtitles(format, cues, context, original);
  if (context.forPlayer) {
    // Only ASS has styles that a new file would lose and a player would show.
    if (format !== 'ass' && format !== 'ssa') return composeSubtitles(format, cues, context, original);
    const { fileIndexes } = original.programme;
    const fileCues = cues.map((cue) => ({ ...cue, sourceIndex: fileIndexes[cue.sourceIndex ?? -1] }));
    return rewriteDocument(original.file, fileCues, context);
  }
  const content = rewriteDocument(original.file, original.programme.toFileCues(cues), context);
  if (typeof content !== 'string') return content;
  const text = format === 'eaf' ? addLanguageTiers(content, context, original.programme.offsetMs) : content;
  return encodeOrFallBack(text, original.file.encoding ?? 'utf-8', context);
}
