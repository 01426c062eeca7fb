import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { getResourcePath } from '../../src-main/store/paths';
import { runFfmpegSync } from '../video/support';
import { CLI_PATH } from './cli';
import { createTempDirectory } from './files';

/** Runs ffmpeg with `args` and returns the content of an output file with `extension`. */
export function encodeToBuffer(extension, ...args) {
  const file = join(createTempDirectory(), `clip.${extension}`);
  runFfmpegSync(...args, '-preset', 'ultrafast', '-pix_fmt', 'yuv420p', file);
  return readFileSync(file);
}

/** A few seconds of the sample. Signing begins at 2 s. */
export const encodeSampleClip = (startSeconds = 1, seconds = 4) =>
  encodeToBuffer(
    'mp4',
    '-ss',
    `${startSeconds}`,
    '-t',
    `${seconds}`,
    '-i',
    getResourcePath('sample/sample.mp4'),
    '-vf',
    'scale=480:-2',
    '-an',
  );

export const createSrt = (...texts) =>
  texts.map((text, i) => `${i + 1}\n00:00:0${2 * i},200 --> 00:00:0${2 * i + 1},900\n${text}\n`).join('\n');

/** Writes `{ path: content }` into `directory`, by default a new one. */
export function writeFiles(files, directory = createTempDirectory()) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

export const toPosixPath = (path) => path.replaceAll(sep, '/');

/** The content of each output, by its path with forward slashes. */
export const readOutputs = (directory) =>
  Object.fromEntries(
    readdirSync(directory, { recursive: true })
      .filter((name) => /\.(signed|draft|blurred)\.\w+$/.test(name) && !name.includes('.signcue-batch'))
      .sort()
      .map((name) => [
        toPosixPath(name),
        readFileSync(join(directory, name), name.includes('.blurred.') ? 'base64' : 'utf8'),
      ]),
  );

/**
 * Starts `signcue batch --json`. `log` accumulates its standard error, and `exited` resolves with its `status` and
 * `rows`.
 */
export function startBatch(args, home = process.env.SIGNCUE_HOME) {
  const child = spawn(process.execPath, [CLI_PATH, 'batch', '--json', ...args], {
    env: { ...process.env, SIGNCUE_HOME: home },
  });
  let output = '';
  const exited = once(child, 'close').then(([status]) => ({ status, rows: output && JSON.parse(output) }));
  const batch = { child, exited, log: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (batch.log += text));
  return batch;
}
