import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { app, dialog, type BrowserWindow, type FileFilter } from 'electron';
import { z } from 'zod';
import { MODEL_EXTENSION } from '../../src-shared/models';
import { PROJECT_EXTENSION } from '../../src-shared/project';
import { SCRIPT_EXTENSIONS } from '../../src-shared/script';
import { getExtension, SUBTITLE_EXTENSIONS } from '../../src-shared/subtitles';
import { VIDEO_EXTENSIONS } from '../../src-shared/video-info';
import { JsonStore } from '../store/settings';

export const VIDEO_FILTER = { name: 'Videos', extensions: VIDEO_EXTENSIONS };
export const CAPTION_FILTER = {
  name: 'Subtitles and scripts',
  extensions: [...SUBTITLE_EXTENSIONS, ...SCRIPT_EXTENSIONS],
};
export const PROJECT_FILTER = { name: 'Signcue projects', extensions: [PROJECT_EXTENSION.slice(1)] };
export const MODEL_FILE_FILTER = {
  name: 'Models and their files',
  extensions: [
    MODEL_EXTENSION.slice(1),
    'pth',
    'pt',
    'tar',
    'bin',
    'safetensors',
    'model',
    'json',
    'txt',
    'onnx',
    'zip',
  ],
};
export const SUPPORTED_FILES_FILTER = {
  name: 'Videos, subtitles, scripts and projects',
  extensions: [VIDEO_FILTER, CAPTION_FILTER, PROJECT_FILTER].flatMap(({ extensions }) => extensions),
};

const dialogState = new JsonStore('dialogs.json', z.looseObject({ directory: z.string().optional().catch(undefined) }));

/** Without a `defaultPath`, Electron starts every dialog in Downloads. */
function getLastDirectory(): string {
  const { directory } = dialogState.values;
  return directory && existsSync(directory) ? directory : app.getPath('home');
}

/** A full disk must not prevent opening a file. */
async function setLastDirectory(directory: string | undefined): Promise<void> {
  if (directory) await dialogState.update({ directory }).catch(() => {});
}

export async function showOpenDialog(
  window: BrowserWindow,
  title: string,
  filter: FileFilter,
  defaultPath = getLastDirectory(),
): Promise<string[]> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    title,
    defaultPath,
    filters: [filter, { name: 'All files', extensions: ['*'] }],
    properties:
      filter === SUPPORTED_FILES_FILTER || filter === MODEL_FILE_FILTER
        ? ['openFile', 'multiSelections']
        : ['openFile'],
  });
  await setLastDirectory(filePaths.map(dirname).at(0));
  return filePaths;
}

export async function showDirectoryDialog(
  window: BrowserWindow,
  title: string,
  defaultPath = getLastDirectory(),
): Promise<string | undefined> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    title,
    defaultPath,
    properties: ['openDirectory', 'createDirectory'],
  });
  await setLastDirectory(filePaths.at(0));
  return filePaths[0];
}

export interface SaveTarget {
  path: string;
  /**
   * True only if `path` is exactly the path that the native dialog returned, since only that overwrite was confirmed.
   */
  overwrite: boolean;
}

/** `defaultPath` may be a bare file name. A name without one of the filter's extensions gets that of `defaultPath`. */
export async function showSaveDialog(
  window: BrowserWindow,
  title: string,
  filter: FileFilter,
  defaultPath: string,
): Promise<SaveTarget | undefined> {
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    title,
    defaultPath: isAbsolute(defaultPath) ? defaultPath : join(getLastDirectory(), defaultPath),
    filters: [filter],
    properties: ['showOverwriteConfirmation', 'createDirectory'],
  });
  if (canceled) return undefined;
  await setLastDirectory(dirname(filePath));
  const hasExtension = filter.extensions.includes(getExtension(filePath));
  return { path: hasExtension ? filePath : `${filePath}.${getExtension(defaultPath)}`, overwrite: hasExtension };
}

/** Cancel is the default. */
export async function showConfirmDialog(
  window: BrowserWindow,
  message: string,
  detail: string,
  action: string,
): Promise<boolean> {
  const buttons = ['Cancel', action];
  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    message,
    detail,
    buttons,
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}
