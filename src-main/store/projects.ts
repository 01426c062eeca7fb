import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, extname, relative, resolve, sep } from 'node:path';
import { explainFileError, UserError } from '../../src-shared/errors';
import {
  PROJECT_EXTENSION,
  PROJECT_VERSION,
  projectHeaderSchema,
  projectSchema,
  getMinProjectVersion,
  type Project,
} from '../../src-shared/project';
import { writeFileAtomic, type FileWriteOptions } from './atomic-write';

const MAX_PROJECT_MB = 256;

export const isProjectPath = (path: string): boolean => extname(path).toLowerCase() === PROJECT_EXTENSION;

async function readJson(path: string): Promise<unknown> {
  try {
    if ((await stat(path)).size > MAX_PROJECT_MB * 2 ** 20)
      throw new UserError(`${basename(path)} is too large for a project: the limit is ${MAX_PROJECT_MB} MB.`);
    return JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    if (error instanceof SyntaxError)
      throw new UserError(`${basename(path)} is damaged or is not a Signcue project: ${error.message}`);
    throw explainFileError(error, 'read', path);
  }
}

/** Prefers the relative path, so that a copied directory does not depend on the original. */
function locateVideo(video: Project['video'], projectPath: string): Project['video'] {
  const relativeMatch = video.relativePath && resolve(dirname(projectPath), video.relativePath);
  return {
    ...video,
    path: relativeMatch && existsSync(relativeMatch) ? relativeMatch : resolve(dirname(projectPath), video.path),
  };
}

/** The returned `video.path` is absolute, but may not exist. */
export async function readProject(path: string): Promise<Project> {
  const json = await readJson(path);
  const header = projectHeaderSchema.safeParse(json);
  if (!header.success) throw new UserError(`${basename(path)} is not a Signcue project.`);
  if (header.data.version > PROJECT_VERSION)
    throw new UserError(`${basename(path)} was saved by a newer Signcue. Update Signcue to open it.`);
  const { data, error } = projectSchema.safeParse(json);
  if (error) {
    const [issue] = error.issues;
    throw new UserError(`${basename(path)} is damaged at ${issue.path.join('.')}: ${issue.message}.`);
  }
  return { ...data, video: locateVideo(data.video, path) };
}

export function serializeProject(path: string, project: Project): string {
  const relativePath = relative(dirname(path), project.video.path).replaceAll(sep, '/');
  const stored = { ...project, version: getMinProjectVersion(project), video: { ...project.video, relativePath } };
  return `${JSON.stringify(stored, null, 1)}\n`;
}

/** Writes atomically. */
export const writeProject = (path: string, project: Project, options: FileWriteOptions = {}): Promise<void> =>
  writeFileAtomic(path, serializeProject(path, project), options);
