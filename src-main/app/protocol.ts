import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { Readable } from 'node:stream';
import { protocol } from 'electron';
import { getBuildPath } from '../store/paths';

const SCHEME = 'signcue';
export const PAGE_URL = `${SCHEME}://app/index.html`;

const CONTENT_SECURITY_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; media-src 'self'; " +
  "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const MIME_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
};

const mediaFiles = new Map<string, string>();

/** Serves `path` to the renderer at a random URL until `signal` aborts. */
export function registerMediaFile(path: string, signal: AbortSignal): string {
  const urlPath = `/media/${randomUUID()}`;
  mediaFiles.set(urlPath, path);
  signal.addEventListener('abort', () => mediaFiles.delete(urlPath));
  return urlPath;
}

/** Chromium can seek in a video only if ranges are answered with 206. */
async function sendFile(path: string, range: string | null): Promise<Response> {
  const { size } = await stat(path);
  const [, from, to] = /^bytes=(\d+)-(\d*)$/.exec(range ?? '') ?? [];
  const start = Number(from ?? 0);
  const end = Math.min(to ? Number(to) : Infinity, size - 1);
  if (start > end) return new Response(null, { status: 416, headers: { 'Content-Range': `bytes */${size}` } });
  return new Response(Readable.toWeb(createReadStream(path, { start, end })) as ReadableStream, {
    status: from ? 206 : 200,
    headers: {
      'Content-Type': MIME_TYPES[extname(path)] ?? 'application/octet-stream',
      'Content-Length': String(end - start + 1),
      'Content-Security-Policy': CONTENT_SECURITY_POLICY,
      'Accept-Ranges': 'bytes',
      ...(from && { 'Content-Range': `bytes ${start}-${end}/${size}` }),
    },
  });
}

function resolveFilePath(urlPath: string): string | undefined {
  const isRendererAsset = /^\/(index\.html|assets\/\w[\w.-]*)$/.test(urlPath);
  return isRendererAsset ? join(getBuildPath('renderer'), urlPath) : mediaFiles.get(urlPath);
}

export const isAppUrl = (url: string): boolean => url.startsWith(`${SCHEME}://app/`);

/** Must run before Electron is ready. */
export const registerAppScheme = (): void =>
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, stream: true, codeCache: true } },
  ]);

export function registerProtocolHandler(): void {
  const notFound = () => new Response(null, { status: 404 });
  protocol.handle(SCHEME, (request) => {
    const path = resolveFilePath(new URL(request.url).pathname);
    return path ? sendFile(path, request.headers.get('Range')).catch(notFound) : notFound();
  });
}
