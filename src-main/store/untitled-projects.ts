import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join, parse } from 'node:path';
import { PROJECT_EXTENSION, type Project } from '../../src-shared/project';
import { getDataPath } from './paths';

const UNTITLED_DIRECTORY = 'drafts';
const MAX_NAME_LENGTH = 48;

function buildUntitledPath(name: string, identity: unknown[]): string {
  const key = createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 16);
  return getDataPath(UNTITLED_DIRECTORY, `${[...name].slice(0, MAX_NAME_LENGTH).join('')}.${key}${PROJECT_EXTENSION}`);
}

/** The path of a project until the user saves it under a name. The same video and subtitles give the same path. */
export function getUntitledPath({ video, source, script }: Project): string {
  const { name } = parse(video.path);
  const sourceName = (source ?? script)?.name;
  const label = sourceName?.startsWith(name) ? sourceName : [name, sourceName].filter(Boolean).join(' · ');
  return buildUntitledPath(label, [
    video.fingerprint,
    source?.content ?? script?.fingerprint,
    source?.tier,
    source?.track,
    source?.programmeStart,
  ]);
}

/**
 * Where edits are saved while `path` cannot be written. The copy applies only to the file version with `fingerprint`.
 */
export const getRecoveryPath = (path: string, fingerprint?: string): string =>
  buildUntitledPath(`${getProjectName(path)} (rescued)`, [path, fingerprint]);

/** An unused path for the user's version of a project that another program has changed. */
export function getConflictCopyPath(path: string, count = 1): string {
  const name = `${getProjectName(path)} (my edits${count > 1 ? ` ${count}` : ''})`;
  const copy = isUntitledPath(path)
    ? buildUntitledPath(name, [path, count])
    : join(dirname(path), name + PROJECT_EXTENSION);
  return existsSync(copy) ? getConflictCopyPath(path, count + 1) : copy;
}

export const isUntitledPath = (path: string): boolean => dirname(path) === getDataPath(UNTITLED_DIRECTORY);

export const getProjectName = (path: string): string =>
  (isUntitledPath(path) ? parse(parse(path).name) : parse(path)).name;

export async function listUntitledProjects(): Promise<string[]> {
  const names = await readdir(getDataPath(UNTITLED_DIRECTORY)).catch(() => []);
  const isTempFile = (name: string) => name.startsWith('.signcue-');
  return names
    .filter((name) => name.endsWith(PROJECT_EXTENSION) && !isTempFile(name))
    .map((name) => getDataPath(UNTITLED_DIRECTORY, name));
}
