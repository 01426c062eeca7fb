import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { appendFile, mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { explainFileError, UserError } from '../../src-shared/errors';
import type { JobControl } from '../../src-shared/progress';
import { fetchWithRetries, HUGGING_FACE } from './http';
import { getCachePath } from './paths';

/** URL prefixes, and those under which the publisher offers the same files. */
const PUBLISHER_MIRRORS = {
  'https://download.openmmlab.com/mmpose/v1/projects/': `${HUGGING_FACE}/Tau-J/RTMPose/resolve/main/`,
};
const PARTIAL_CONTENT = 206;
const RANGE_NOT_SATISFIABLE = 416;

export interface RemoteFile {
  url: string;
  bytes: number;
  sha256: string;
}

const getDownloadPath = ({ sha256 }: RemoteFile): string => getCachePath('downloads', sha256);

export const getDownloadedBytes = (file: RemoteFile): number =>
  statSync(getDownloadPath(file), { throwIfNoEntry: false })?.size ?? 0;

export const discardDownload = (file: RemoteFile): Promise<void> => rm(getDownloadPath(file), { force: true });

export async function computeSha256(path: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path, { highWaterMark: 2 ** 20 }), hash, { signal });
  return hash.digest('hex');
}

function applyMirror(url: string): string {
  const { SIGNCUE_MIRROR: mirror, HF_ENDPOINT: hub } = process.env;
  if (mirror) return url.replace('https:/', mirror.replace(/\/$/, ''));
  return hub ? url.replace(HUGGING_FACE, hub.replace(/\/$/, '')) : url;
}

/**
 * Downloads `file` into the cache, resuming a partial download, and returns its path after verifying the checksum. If
 * that fails, tries the publisher's mirror. If both fail, throws the first error.
 */
export async function downloadFile(file: RemoteFile, control: JobControl = {}): Promise<string> {
  try {
    return await downloadFromUrl(file, applyMirror(file.url), control);
  } catch (error) {
    const prefixes = Object.entries(PUBLISHER_MIRRORS).find(([prefix]) => file.url.startsWith(prefix));
    if (!prefixes || control.signal?.aborted) throw error;
    return downloadFromUrl(file, applyMirror(file.url.replace(...prefixes)), control).catch(() => {
      control.signal?.throwIfAborted();
      throw error;
    });
  }
}

async function downloadFromUrl(file: RemoteFile, url: string, control: JobControl): Promise<string> {
  const path = getDownloadPath(file);
  try {
    await mkdir(dirname(path), { recursive: true });
    await appendFile(path, '');
    if (getDownloadedBytes(file) < file.bytes) await downloadRemainder(file, url, control);
  } catch (error) {
    control.signal?.throwIfAborted();
    const explained = explainFileError(error, 'write', path);
    if (explained instanceof UserError) throw explained;
    const message = `The download of ${url} stopped. Check the connection and try again: it will carry on.`;
    throw new UserError(message, { cause: error });
  }
  if ((await computeSha256(path, control.signal)) === file.sha256) return path;
  await discardDownload(file);
  throw createMismatchError(url, 'checksum');
}

const createMismatchError = (url: string, property: string) =>
  new UserError(`${url} is not the expected file: its ${property} differs. Nothing was added.`);

async function requestRemainder(file: RemoteFile, url: string, signal?: AbortSignal): Promise<Response> {
  const offset = getDownloadedBytes(file);
  const range = offset > 0 && { range: `bytes=${offset}-` };
  return fetchWithRetries(url, { 'accept-encoding': 'identity', ...range }, signal).catch((cause) => {
    throw new UserError(`Cannot reach ${url}. Check the connection, or add the model from files.`, { cause });
  });
}

async function downloadRemainder(file: RemoteFile, url: string, { signal, onProgress }: JobControl) {
  const { ok, status, headers, body } = await requestRemainder(file, url, signal);
  if (status === RANGE_NOT_SATISFIABLE) return;
  if (!ok || !body) throw new UserError(`Cannot download ${url}: the server answered ${status}.`);
  // A server may ignore the range and send the whole file.
  const resumed = status === PARTIAL_CONTENT;
  let done = resumed ? getDownloadedBytes(file) : 0;
  const length = headers.has('content-encoding') ? null : headers.get('content-length');
  const total = length ? done + Number(length) : file.bytes;
  // Check before writing, so that a captive portal's login page cannot replace a partial download.
  if (total !== file.bytes) {
    await body.cancel();
    throw createMismatchError(url, 'size');
  }
  const path = getDownloadPath(file);
  if (!resumed) await writeFile(path, '');
  async function* countBytes(chunks: AsyncIterable<Uint8Array>) {
    for await (const chunk of chunks) {
      if ((done += chunk.length) > total) throw createMismatchError(url, 'size');
      onProgress?.({ stage: 'Downloading', done, total });
      yield chunk;
    }
  }
  await pipeline(countBytes(body), createWriteStream(path, { flags: 'a' }));
}
