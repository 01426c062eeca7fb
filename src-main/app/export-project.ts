import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { BurnInPreview, BurnInStyle } from '../../src-shared/burn-in';
import type { ExportKind, VideoExportSettings } from '../../src-shared/ipc-api';
import type { DraftExportMode } from '../../src-shared/draft-markers';
import { selectExportTracks } from '../../src-shared/export-tracks';
import { getLanguagePath } from '../../src-shared/languages';
import { pluralize } from '../../src-shared/numbers';
import { findWaitingCues } from '../../src-shared/review';
import { getExtension, EXPORT_FORMATS, type ExportFormat } from '../../src-shared/subtitles';
import { VIDEO_EXPORT_EXTENSIONS } from '../../src-shared/video-info';
import { showConfirmDialog, showSaveDialog } from './dialogs';
import type { AppContext } from './app-context';
import { runInDedicatedProcess } from './job-process';
import type { ProjectSession, Workspace } from './workspace';

const SUBTITLE_EXPORT_EXTENSIONS = Object.values(EXPORT_FORMATS).flatMap(({ extensions }) => extensions);

/** Suggests the original's extension if the format allows it. The user may type any other writable extension. */
function chooseExportTarget(
  { window }: AppContext,
  session: ProjectSession,
  kind: ExportKind,
  format: ExportFormat,
  drafts?: DraftExportMode,
  extraLanguage?: string,
) {
  const { name, originalName, preferredExtensions, writableExtensions } =
    kind === 'subtitles'
      ? {
          name: EXPORT_FORMATS[format].name,
          originalName: session.file.project.source?.name ?? '',
          preferredExtensions: EXPORT_FORMATS[format].extensions,
          writableExtensions: SUBTITLE_EXPORT_EXTENSIONS,
        }
      : {
          name: 'Videos',
          originalName: session.video,
          preferredExtensions: VIDEO_EXPORT_EXTENSIONS,
          writableExtensions: VIDEO_EXPORT_EXTENSIONS,
        };
  const extension =
    preferredExtensions.find((candidate) => candidate === getExtension(originalName)) ?? preferredExtensions[0];
  const filter = { name, extensions: [...new Set([extension, ...writableExtensions])] };
  const path = session.suggestPath(`.${drafts === 'include' ? 'draft' : 'signed'}.${extension}`);
  return showSaveDialog(window, 'Export', filter, extraLanguage ? getLanguagePath(path, extraLanguage) : path);
}

/** The save dialog confirms only the file that it names. Returns the other languages' files that exist too. */
const findExistingExtras = (kind: ExportKind, path: string, languages: string[]): string[] =>
  kind === 'subtitles' && getExtension(path) !== 'eaf'
    ? languages
        .slice(1)
        .map((language) => getLanguagePath(path, language))
        .filter(existsSync)
    : [];

async function confirmWaitingCues({ window }: AppContext, { file }: ProjectSession): Promise<boolean> {
  const count = findWaitingCues(file.project).length;
  if (count === 0) return true;
  const question = `${pluralize(count, 'cue')} ${count === 1 ? 'is' : 'are'} not aligned yet`;
  return showConfirmDialog(window, question, 'The export would have the times of the speech there.', 'Export anyway');
}

export async function exportProject(
  context: AppContext,
  { session, blurBoxSync, outputSync }: Workspace,
  kind: ExportKind,
  format: ExportFormat,
  drafts?: DraftExportMode,
  { blur, keepSigner, faceSelections, audio, burnInStyle }: VideoExportSettings = {},
  languages: string[] = [],
) {
  const extraLanguage = languages[0] === session.file.project.language ? undefined : languages.at(0);
  if (!(await confirmWaitingCues(context, session))) return undefined;
  const target = await chooseExportTarget(context, session, kind, format, drafts, extraLanguage);
  if (!target) return undefined;
  const { path, overwrite } = target;
  const existingNames = findExistingExtras(kind, path, languages).map((extraPath) => basename(extraPath));
  const overwriteExtras = existingNames.length > 0;
  const question = `Replace ${existingNames.join(', ')}?`;
  if (
    overwriteExtras &&
    !(await showConfirmDialog(context.window, question, 'Each language is written to a file of its own.', 'Replace'))
  )
    return undefined;
  await Promise.all([blurBoxSync.waitForWrites(), outputSync.flushSync()]);
  const exportedProject = session.file.project;
  const { source, blurBoxes, signerBoxes } = exportedProject;
  const { warnings, ...tracks } = selectExportTracks(exportedProject, drafts ?? 'include', languages);
  const { device } = context.settings.values;
  const videoOptions = {
    burn: kind === 'burned',
    burnInStyle,
    blur,
    keepSigner,
    faceSelections,
    audio,
    device,
    blurBoxes,
    signerBoxes,
  };
  const request = {
    source,
    ...tracks,
    drafts,
    video: session.video,
    output: path,
    overwrite,
    overwriteExtras,
  };
  const result = await (kind === 'subtitles'
    ? context.sharedWorker.run('exportSubtitles', [request])
    : context.jobs.runJob('Exporting the video', (control) =>
        runInDedicatedProcess('exportVideo', [{ ...request, ...videoOptions }], control),
      ));
  // A draft is no delivery, and neither is an export that lacks the edits made while it ran.
  if (result && !extraLanguage && drafts !== 'include' && exportedProject.cues === session.file.project.cues)
    await outputSync.recordExport(session.file, path);
  return result && { paths: [path, ...(result.extraOutputs ?? [])], warnings: [...warnings, ...result.warnings] };
}

export function renderBurnInPreview(
  { sharedWorker }: AppContext,
  { file, video }: ProjectSession,
  timeMs: number,
  drafts?: DraftExportMode,
  burnInStyle?: BurnInStyle,
  languages: string[] = [],
): Promise<BurnInPreview> {
  const { source, signerBoxes } = file.project;
  const { cues } = selectExportTracks(file.project, drafts ?? 'include', languages);
  const request = { source, cues, drafts, video, signerBoxes, burnInStyle };
  return sharedWorker.run('renderBurnInPreview', [request, timeMs]);
}
