import { rm } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import type { ProjectApi } from '../../src-shared/ipc-api';
import { UserError } from '../../src-shared/errors';
import { PROJECT_EXTENSION } from '../../src-shared/project';
import { TEXT_ENCODINGS } from '../../src-shared/subtitles';
import { applyDocumentPatch } from '../../src-shared/document-patch';
import { isUntitledPath } from '../store/untitled-projects';
import { getResourcePath } from '../store/paths';
import { readCaptions, readSubtitlesFromTimecode, readSubtitles, readEmbeddedTrack } from './choose-subtitles';
import {
  SUPPORTED_FILES_FILTER,
  showOpenDialog,
  showSaveDialog,
  showConfirmDialog,
  PROJECT_FILTER,
  CAPTION_FILTER,
  VIDEO_FILTER,
} from './dialogs';
import { exportProject, renderBurnInPreview } from './export-project';
import type { AppContext } from './app-context';
import type { ProjectOpener } from './project-opener';
import type { Workspace } from './workspace';

/** Decodes the stored subtitles again. Times and user-edited text are preserved. */
async function chooseEncoding(context: AppContext, workspace: Workspace): Promise<void> {
  const { file } = workspace.session;
  const { source } = file.project;
  const encoding = await context.promptChoice(
    'Text encoding',
    TEXT_ENCODINGS,
    TEXT_ENCODINGS.find(({ value }) => value === source?.encoding),
  );
  if (!source || !encoding) return;
  const [before, after] = await Promise.all(
    [source.encoding, encoding.value].map((value) =>
      readSubtitles(context, { source, tier: source.tier, encoding: value }),
    ),
  );
  if (!before || !after || !(await workspace.flushEdits())) return;
  if (after.cues.length !== before.cues.length)
    throw new UserError(`${source.name} cannot be read as ${encoding.label}.`);
  const cues = file.project.cues.map((cue) => {
    const index = cue.sourceIndex ?? -1;
    const matchesSourceCue = index >= 0 && before.cues[index]?.text === cue.text.prior;
    return matchesSourceCue ? { ...cue, text: { ...cue.text, prior: after.cues[index].text } } : cue;
  });
  file.update({ source: after.source, cues });
  await workspace.setProject(file, after.warnings);
}

async function relinkVideo({ window, sharedWorker }: AppContext, workspace: Workspace): Promise<void> {
  const { file, video: missingVideo } = workspace.session;
  const [path] = await showOpenDialog(
    window,
    `Find ${basename(missingVideo)}`,
    VIDEO_FILTER,
    workspace.session.suggestPath(''),
  );
  if (!path) return;
  const video = await sharedWorker.run('describeVideo', [path]);
  const isSame = video.fingerprint === file.project.video.fingerprint;
  const question = `${basename(path)} is not the video that this project was made with`;
  if (!isSame && !(await showConfirmDialog(window, question, 'The times of the cues may not fit it.', 'Use it anyway')))
    return;
  if (!(await workspace.flushEdits())) return;
  file.update({ video });
  await workspace.setProject(file);
}

async function saveProject({ window, recents }: AppContext, workspace: Workspace, saveAs: boolean): Promise<void> {
  const { session } = workspace;
  if (!saveAs && !isUntitledPath(session.file.path)) return void (await session.file.flush());
  const target = await showSaveDialog(window, 'Save project', PROJECT_FILTER, session.suggestPath(PROJECT_EXTENSION));
  if (!target) return;
  const cueId = recents.getCurrentCueId(session.file.path);
  await session.file.saveAs(target.path, target.overwrite);
  if (cueId !== undefined) recents.setCurrentCueId(target.path, cueId);
  await workspace.updateRecents();
}

export function createProjectHandlers(context: AppContext, workspace: Workspace, opener: ProjectOpener): ProjectApi {
  const findRecent = async (path: string) => {
    const found = (await context.recents.list()).find((entry) => entry.path === path);
    if (!found) throw new UserError(`${path} is no longer there.`);
    return found;
  };
  const openers = {
    async anything() {
      const directory = workspace.current && dirname(workspace.current.suggestPath(''));
      return opener.openFiles(await showOpenDialog(context.window, 'Open', SUPPORTED_FILES_FILTER, directory));
    },
    sample: () => opener.openFiles(['sample.mp4', 'sample.srt'].map((name) => getResourcePath('sample', name))),
    async subtitles() {
      const { video } = workspace.session;
      const [subtitles] = await showOpenDialog(
        context.window,
        'Open subtitles or a script',
        CAPTION_FILTER,
        dirname(video),
      );
      if (subtitles) await opener.openWithSubtitles(video, () => readCaptions(context, { video, subtitles }));
    },
    programmeStart() {
      const { video, file } = workspace.session;
      return opener.openWithSubtitles(video, () => readSubtitlesFromTimecode(context, video, file.project.source));
    },
    track() {
      const { video } = workspace.session;
      return opener.openWithSubtitles(video, () => readEmbeddedTrack(context, video, true));
    },
  };
  return {
    openProject: (sourceKind) => workspace.enqueue(openers[sourceKind]),
    openPastedScript: (text, split) =>
      workspace.enqueue(() => {
        const { video } = workspace.session;
        const request = { video, split, qualityRules: context.settings.values.quality };
        return opener.openWithSubtitles(video, () => context.sharedWorker.run('loadPastedText', [text, request]));
      }),
    openRecent: (path) => workspace.enqueue(async () => opener.openProject((await findRecent(path)).path)),
    async removeRecent(path) {
      const { isUntitled, name } = await findRecent(path);
      const detail = 'Its edits are not kept anywhere else. The video and the subtitle file stay.';
      if (!isUntitled) await context.recents.remove(path);
      else if (await showConfirmDialog(context.window, `Delete the project “${name}”?`, detail, 'Delete'))
        await rm(path);
      await workspace.showRecents();
    },
    chooseEncoding: () => workspace.enqueue(() => chooseEncoding(context, workspace)),
    relinkVideo: () => workspace.enqueue(() => relinkVideo(context, workspace)),
    closeProject: () =>
      workspace.enqueue(async () => ((await workspace.flushEdits()) ? workspace.setProject(undefined) : undefined)),
    saveProject: (saveAs) => workspace.enqueue(() => saveProject(context, workspace, saveAs)),
    async applyDocumentPatch(id, patch) {
      const file = workspace.sessions.get(id)?.file;
      if (!file) return;
      const { video, blurBoxes } = file.project;
      file.update(applyDocumentPatch(file.project, patch));
      await workspace.blurBoxSync.storeEdit(video.path, blurBoxes, file.project.blurBoxes);
    },
    async setCurrentCue(id, cueId) {
      const file = workspace.sessions.get(id)?.file;
      if (file) context.recents.setCurrentCueId(file.path, cueId);
    },
    renderBurnInPreview: async (...options) => renderBurnInPreview(context, workspace.session, ...options),
    exportProject: (...options) => exportProject(context, workspace, ...options),
  };
}
