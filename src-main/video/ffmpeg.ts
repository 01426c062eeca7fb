import { spawn } from 'node:child_process';
import { basename, resolve } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { onExit } from 'signal-exit';
import { UserError } from '../../src-shared/errors';
import { getFfmpegPath } from './ffmpeg-path';

// Self-contained video containers. The allowlist excludes playlists (hls, dash, concat, imf, sdp).
const ALLOWED_FORMATS =
  'mov,matroska,mpegts,mpeg,mxf,avi,asf,flv,live_flv,ogg,dv,gxf,lxf,nut,rm,wtv,ty,dhav,ivf,swf,nsv,nuv,r3d,cine,' +
  'bink,smk,gif,apng,yuv4mpegpipe,mpegvideo,m4v,h261,h263,h264,hevc,vvc,vc1,av1,obu,dirac,dnxhd,mjpeg';
const PROGRESS_LINE = /^\w+=/;
const LOG_LIMIT = 1 << 20;

/**
 * A statically linked ffmpeg crashes when glibc loads the system's iconv modules for the service names of an MPEG-TS
 * file. Setting GCONV_PATH makes glibc skip its module cache.
 */
export const FFMPEG_ENVIRONMENT = { AV_LOG_FORCE_NOCOLOR: '1', GCONV_PATH: '/nonexistent' };

export const TRUNCATED_FILE_MESSAGE = 'is cut short. Copy or download it again.';
export const TIMESTAMP_RESET_MESSAGE = 'is joined from parts whose times start again. Convert it to MP4 first.';

const KNOWN_ERRORS: [RegExp, string][] = [
  [/Format not on whitelist/, 'is not a video file. Playlists, pictures and sound files cannot be opened.'],
  [/moov atom not found/, 'is cut short or is not a video. Copy or download it again.'],
  [/partial file|File ended prematurely/, TRUNCATED_FILE_MESSAGE],
  [/matches no streams/, 'has no picture.'],
  [/Decoder .*not found|no decoder found/, 'uses a video format that ffmpeg cannot decode.'],
  [/Invalid data found|End of file/, 'is not a video, or is damaged.'],
];

/** Formats `path` so that ffmpeg cannot parse it as an option or a protocol. */
export const toFileArg = (path: string): string => `file:${resolve(path)}`;

/** Input arguments that allow access to `path` only. Input options such as `-ss` go before these. */
export const getInputArgs = (path: string): string[] => [
  ...['-protocol_whitelist', 'file', '-format_whitelist', ALLOWED_FORMATS],
  ...['-i', toFileArg(path)],
];

export interface FfmpegOptions {
  /** The video to name in error messages. */
  video: string;
  signal?: AbortSignal;
  /** The default is 'error'. */
  logLevel?: 'error' | 'warning' | 'info' | 'debug';
  /** Called with each log line, such as those of `showinfo`. */
  onLogLine?: (line: string) => void;
  cwd?: string;
}

export interface FfmpegProcess {
  stdin: Writable;
  stdout: Readable;
  /**
   * Resolves with the log once ffmpeg has exited and `stdout` is drained. Rejects with a UserError or the signal's
   * reason.
   */
  finished: Promise<string>;
  /** Kills ffmpeg without rejecting `finished`. */
  stop(): void;
}

function explainFailure(video: string, log: string): Error {
  // The caller knows the output's name, and builds the message for ENOSPC.
  if (/No space left on device|quota exceeded/.test(log)) return Object.assign(new Error(log), { code: 'ENOSPC' });
  const knownError = KNOWN_ERRORS.find(([pattern]) => pattern.test(log));
  const lastLines = log
    .split(/\r?\n/)
    .filter((line) => line && !PROGRESS_LINE.test(line))
    .slice(-3)
    .join(' ');
  return new UserError(`${basename(video)} ${knownError?.[1] ?? `made ffmpeg fail: ${lastLines}`}`);
}

export function startFfmpeg(args: string[], options: FfmpegOptions): FfmpegProcess {
  const { video, signal, logLevel = 'error', onLogLine, cwd } = options;
  signal?.throwIfAborted();
  const child = spawn(getFfmpegPath(), ['-hide_banner', '-nostdin', '-nostats', '-y', '-v', logLevel, ...args], {
    cwd,
    windowsHide: true,
    env: { ...process.env, ...FFMPEG_ENVIRONMENT },
  });
  let stopped = false;
  const stop = () => {
    stopped = true;
    child.kill('SIGKILL');
    child.stdout.destroy();
  };
  const removeExitHandler = onExit(stop);
  signal?.addEventListener('abort', stop);
  // A broken pipe means that ffmpeg has exited. `finished` reports the cause.
  child.stdin.on('error', () => {});

  let log = '';
  let unfinishedLine = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    log = log.length > 2 * LOG_LIMIT ? log.slice(-LOG_LIMIT) + text : log + text;
    if (!onLogLine) return;
    const lines = (unfinishedLine + text).split(/\r?\n/);
    unfinishedLine = lines.pop() ?? '';
    for (const line of lines) onLogLine(line);
  });

  const finished = new Promise<string>((resolvePromise, reject) => {
    child.on('error', ({ message }) =>
      reject(new UserError(`ffmpeg could not be started (${message}). Install it, or set SIGNCUE_FFMPEG to its path.`)),
    );
    child.on('close', (status, exitSignal) => {
      removeExitHandler();
      signal?.removeEventListener('abort', stop);
      if (signal?.aborted) reject(signal.reason);
      else if (stopped || (status === 0 && !log.includes('No space left on device'))) resolvePromise(log);
      else if (exitSignal)
        reject(new UserError(`ffmpeg was terminated by ${exitSignal} while it read ${basename(video)}.`));
      else reject(explainFailure(video, log));
    });
  });
  // Callers read `stdout` before awaiting `finished`, so prevent an unhandled rejection.
  finished.catch(() => {});
  return { stdin: child.stdin, stdout: child.stdout, finished, stop };
}

/** Runs ffmpeg to completion and returns its standard output and log. */
export async function runFfmpeg(args: string[], options: FfmpegOptions): Promise<{ output: Buffer; log: string }> {
  const { stdout, finished } = startFfmpeg(args, options);
  const output = await buffer(stdout).catch(() => Buffer.alloc(0));
  return { output, log: await finished };
}
