import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Project } from '../../src-shared/project';
import { readProject } from '../store/projects';
import { isProjectOfVideo, pairVideo } from './pair-files';

export interface FoundProject {
  path: string;
  project: Project;
  isSidecar: boolean;
}

/** True if the project holds more than its subtitle file does. */
const hasProgress = ({ cues, signerBoxes, blurBoxes = [] }: Project): boolean =>
  signerBoxes.length + blurBoxes.length > 0 ||
  cues.some(
    ({ edited, predicted, signed, text }) => (edited ?? predicted ?? signed ?? text.edited ?? text.draft) !== undefined,
  );

/**
 * The project to resume for a video: `NAME.signcue`, or else the first match in `recentPaths`. A recent project is
 * skipped if it belongs to another existing copy of the video, or if it is unchanged and subtitles lie beside the video.
 */
export async function findProjectOfVideo(videoPath: string, recentPaths: string[]): Promise<FoundProject | undefined> {
  const { projectFile, candidates } = await pairVideo(videoPath);
  const isResumable = (project: Project): boolean =>
    (project.video.path === resolve(videoPath) || !existsSync(project.video.path)) &&
    (hasProgress(project) || (candidates.length === 0 && project.cues.length > 0));

  for (const path of projectFile ? [projectFile, ...recentPaths] : recentPaths) {
    const project = await readProject(path).catch(() => undefined);
    const isSidecar = path === projectFile;
    if (project && (isSidecar || isResumable(project)) && (await isProjectOfVideo(project, videoPath)))
      return { path, project, isSidecar };
  }
  return undefined;
}
