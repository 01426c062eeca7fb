import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { UserError } from '../../src-shared/errors';
import { createProject, toProjectContents, type Project } from '../../src-shared/project';
import { isScriptName } from '../../src-shared/script';
import { getExtension, SUBTITLE_EXTENSIONS } from '../../src-shared/subtitles';
import { VIDEO_EXTENSIONS } from '../../src-shared/video-info';
import type { LoadedCaptions } from '../jobs/script';
import { getProjectName, getUntitledPath } from '../store/untitled-projects';
import { ProjectFile } from '../store/project-file';
import { isProjectPath, readProject } from '../store/projects';
import { findSubtitles, readCaptions } from './choose-subtitles';
import { showOpenDialog, VIDEO_FILTER } from './dialogs';
import type { AppContext } from './app-context';
import type { Workspace } from './workspace';

const UNALIGNED_SCRIPT_NOTICE = 'The times of this script are only rough. Choose Align to find them.';

/** A file with an unknown extension is the video, unless another one is. */
function classifyFiles(paths: string[]): { video?: string; subtitles?: string } {
  const isText = (path: string) => SUBTITLE_EXTENSIONS.includes(getExtension(path)) || isScriptName(path);
  const videos = paths.filter((path) => VIDEO_EXTENSIONS.includes(getExtension(path)));
  const video = videos[0] ?? paths.find((path) => !isText(path));
  const others = paths.filter((path) => path !== video);
  if (videos.length > 1 || others.length > 1) throw new UserError('Open one video and one subtitle file at a time.');
  return { video, subtitles: others[0] };
}

/** False for a script, and for subtitles whose name says that they are timed to the signing already. */
const isTimedToSpeech = ({ source, method }: Project): boolean =>
  source !== undefined && method === undefined && !/\.(signed|truth|draft)\./i.test(source.name);

/** Tells the user that `next`, which has other subtitles for the same video, is a separate project from `previous`. */
function describeProjectSwitch(previous: ProjectFile, next: Project): string[] {
  if (previous.project.cues.length === 0) return [];
  return [
    `${(next.source ?? next.script)?.name ?? basename(next.video.path)} opened as a separate project. Your work on the other subtitles is kept ` +
      `as “${getProjectName(previous.path)}”. Close this project to find it under Recent.`,
  ];
}

/** Opens files as the current project. On failure, the previous project stays open. */
export class ProjectOpener {
  constructor(
    private readonly context: AppContext,
    private readonly workspace: Workspace,
  ) {}

  async openFiles(paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    const project = paths.find(isProjectPath);
    if (project) return this.openProject(project);
    const { video, subtitles } = classifyFiles(paths);
    if (!subtitles) return this.openVideo(video as string);
    const videoPath = video ?? (await this.resolveVideo(subtitles));
    if (videoPath)
      await this.openWithSubtitles(videoPath, () => readCaptions(this.context, { video: videoPath, subtitles }));
  }

  /** `video` replaces the project's own if that has been moved or renamed. */
  async openProject(path: string, notices: string[] = [], video?: Project['video']): Promise<void> {
    if (!(await this.workspace.flushEdits())) return;
    const previousFile = this.workspace.current?.file;
    const isOpen = path === previousFile?.path && !(await previousFile.hasExternalChanges());
    const file = isOpen ? previousFile : await ProjectFile.open(path);
    const isRelinked = video !== undefined && !existsSync(file.project.video.path);
    if (isRelinked) file.update({ video });
    else if (isOpen) return;
    const recoveryNotice = `Edits that could not be saved in ${basename(path)} last time are back.`;
    await this.workspace.setProject(file, file.hasRecoveryCopy ? [recoveryNotice, ...notices] : notices);
  }

  /** Opens nothing if `load` resolves to undefined. Without `canAlign`, a new project is not aligned unasked. */
  async openWithSubtitles(
    videoPath: string,
    load: () => Promise<LoadedCaptions | undefined>,
    canAlign = true,
  ): Promise<void> {
    const video = await this.context.sharedWorker.run('describeVideo', [videoPath]);
    const subtitles = await load();
    if (subtitles)
      await this.openUntitled(createProject(video, toProjectContents(subtitles)), subtitles.warnings, canAlign);
  }

  /** Opens a video with the drafts that a batch stored, unless its project already has cues. */
  async openDrafts(videoPath: string, draftProjectPath: string): Promise<void> {
    const video = await this.context.sharedWorker.run('describeVideo', [videoPath]);
    await this.openUntitled({ ...(await readProject(draftProjectPath)), video }, []);
  }

  private async resolveVideo(subtitles: string): Promise<string | undefined> {
    const matchedVideo =
      (await this.context.sharedWorker.run('findVideoForSubtitles', [subtitles])) ?? this.workspace.current?.video;
    return (
      matchedVideo ??
      (
        await showOpenDialog(
          this.context.window,
          `Choose the video for ${basename(subtitles)}`,
          VIDEO_FILTER,
          dirname(subtitles),
        )
      )[0]
    );
  }

  private async openVideo(path: string): Promise<void> {
    const video = await this.context.sharedWorker.run('describeVideo', [path]);
    if (!(await this.workspace.flushEdits())) return;
    const recentPaths = (await this.context.recents.list()).map((recent) => recent.path);
    const saved = await this.context.sharedWorker.run('findProjectOfVideo', [path, recentPaths]);
    if (saved) {
      const notices = saved.isSidecar ? [] : [`Your recent project “${getProjectName(saved.path)}” is open again.`];
      return this.openProject(saved.path, notices, video);
    }
    // The video opens even if the subtitles that were found for it do not.
    const found = await findSubtitles(this.context, path).catch((error: Error) => error);
    if (found instanceof Error) await this.openUntitled(createProject(video, {}), [found.message]);
    else await this.openUntitled(createProject(video, toProjectContents(found)), found?.warnings ?? []);
  }

  private async openUntitled(project: Project, warnings: string[], canAlign = true) {
    const { video } = project;
    const path = getUntitledPath(project);
    const saved = existsSync(path)
      ? undefined
      : await this.context.sharedWorker.run('findProjectOfVideo', [video.path, []]);
    const previousFile = this.workspace.current?.file;
    if (saved && getUntitledPath({ ...saved.project, video }) === path) {
      const isSwitch = previousFile?.project.video.path === video.path && previousFile.path !== saved.path;
      return this.openProject(saved.path, isSwitch ? describeProjectSwitch(previousFile, project) : [], video);
    }
    const lacksCues = (projectFile: ProjectFile) =>
      !project.source && projectFile.project.cues.length === 0 && project.cues.length > 0;
    const isOpen =
      path === previousFile?.path && video.path === previousFile.project.video.path && !lacksCues(previousFile);
    if (isOpen || !(await this.workspace.flushEdits())) return;
    const isResumed = existsSync(path);
    const file =
      path === previousFile?.path
        ? previousFile
        : isResumed
          ? await ProjectFile.open(path)
          : new ProjectFile(path, project);
    const needsAlignment = canAlign && !isResumed && isTimedToSpeech(project);
    if (lacksCues(file)) file.update({ cues: project.cues });
    if (file.project.cues.length > 0 || isResumed) file.update({ video });
    const hasEdits = (projectFile?: ProjectFile) =>
      projectFile?.project.cues.some((cue) => cue.edited ?? cue.text.edited);
    const sameVideo = previousFile !== file && previousFile?.project.video.fingerprint === video.fingerprint;
    const notices = [
      ...(project.script && !file.project.method ? [UNALIGNED_SCRIPT_NOTICE] : []),
      ...(hasEdits(file) ? ['Your earlier edits of these subtitles are back.'] : []),
      ...(sameVideo ? describeProjectSwitch(previousFile, project) : []),
    ];
    await this.workspace.setProject(file, [...warnings, ...notices], needsAlignment);
  }
}
