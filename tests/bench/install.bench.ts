// Installs the last commit outside the checkout: as the Linux package, as a tarball and from a git URL, with npm 11 and
// npm 12. With no network, each installation aligns a part of a broadcast and times its script. The options --package,
// --tarball and --git select installations.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, globSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { version } from '../../package.json';
import { getXvfbCommand } from '../../scripts/setup/xvfb';
import { getFfmpegPath } from '../../src-main/video/ffmpeg-path';
import { probeVideo } from '../../src-main/video/probe';
import { readCues } from '../support/cues';
import { OFFLINE_COMMAND } from '../support/isolation';
import { getF1, writeBroadcastClip } from './install-inputs';

const CHECKOUT = resolve(import.meta.dirname, '../..');
const GIT_URL = `git+file://${CHECKOUT}`;
const tempDirectory = mkdtempSync(join(tmpdir(), 'signcue-install-'));
const isSelected = (option) => process.argv.length === 2 || process.argv.includes(option);

// Remove what `npm run` adds to the environment, so that an installation cannot depend on the checkout.
const baseEnv = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|ONNXRUNTIME_|SIGNCUE_)/.test(name))),
  PATH: process.env.PATH.split(':')
    .filter((directory) => !directory.includes('node_modules'))
    .join(':'),
  npm_config_loglevel: 'error',
};

async function runProgram(cwd, [program, ...args], env = {}) {
  const child = spawn(program, args, { cwd, env: { ...baseEnv, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  assert.equal(status, 0, `${[program, ...args].join(' ')} failed:\n${stdout}${stderr}`);
  return stdout.trim();
}

const createDirectory = () => mkdtempSync(join(tempDirectory, 'directory-'));

/** Returns a function that runs that major version of npm, also for the commands that npm starts itself. */
async function installNpm(major) {
  const prefix = createDirectory();
  await runProgram(prefix, ['npm', 'install', '--prefix', prefix, `npm@${major}`]);
  const PATH = `${prefix}/node_modules/.bin:${baseEnv.PATH}`;
  return (cwd, args, env) => runProgram(cwd, ['npm', ...args], { PATH, ...env });
}

/** `produceOutputs` reads the inputs in a new directory, and writes its outputs there. */
async function verifyOffline(title, produceOutputs) {
  const directory = createDirectory();
  const getPath = (name) => join(directory, name);
  mkdirSync(getPath('home'));
  for (const name of inputs.names) copyFileSync(join(inputs.directory, name), getPath(name));
  const runOffline = (command, cwd = directory) =>
    runProgram(cwd, [...OFFLINE_COMMAND, ...command], { SIGNCUE_HOME: getPath('home') });
  await produceOutputs(runOffline, directory);

  const [before, aligned, timed] = await Promise.all(
    ['broadcast.srt', 'aligned.srt', 'timed.srt'].map((name) => getF1(inputs.truth, getPath(name))),
  );
  console.log(
    `${title}: F1@.50 from ${before.toFixed(1)} to ${aligned.toFixed(1)}, and ${timed.toFixed(1)} from the script`,
  );
  assert(aligned > before && timed > 0);
  assert.equal((await probeVideo(getPath('out.mp4'))).durationMs, (await probeVideo(getPath('clip.mp4'))).durationMs);
}

async function verifyCli(title, directory, cli) {
  assert.deepEqual(globSync('**/*cuda*.so', { cwd: directory }), []);
  await verifyOffline(title, async (runOffline, workDirectory) => {
    await runOffline([cli, 'align', 'broadcast.mp4', 'broadcast.srt', '-o', 'aligned.srt']);
    await runOffline([cli, 'align', 'broadcast.mp4', 'script.docx', '-o', 'timed.srt']);
    await runOffline([cli, 'translate', 'clip.mp4']);
    assert((await readCues(join(workDirectory, 'clip.draft.srt'))).length > 0);
    assert(JSON.parse(await runOffline([cli, 'blur', 'clip.mp4', '-o', 'out.mp4', '--json'])).faces > 0);
  });
}

async function verifyGlobalInstall(title, runNpm, args) {
  const prefix = createDirectory();
  await runNpm(prefix, ['install', '--global', '--prefix', prefix, ...args]);
  await verifyCli(title, prefix, join(prefix, 'bin/signcue'));
}

async function verifyPackage() {
  const [clone, app] = [createDirectory(), createDirectory()];
  await runProgram(clone, ['git', 'clone', '--quiet', CHECKOUT, '.']);
  await runProgram(clone, ['npm', 'run', 'package']);
  const [archive] = globSync(join(clone, 'dist/*.tar.gz'));
  await runProgram(app, ['tar', '-xzf', archive, '--strip-components=1']);
  const title = `The Linux package (${Math.round(statSync(archive).size / 2 ** 20)} MB)`;
  rmSync(clone, { recursive: true });

  await verifyOffline(title, async (runOffline, directory) => {
    for (const driver of ['drive-package.ts', 'check-package.ts']) {
      const command = [process.execPath, '--import', 'tsx', join(import.meta.dirname, driver)];
      await runOffline([...getXvfbCommand(), ...command, join(app, 'signcue'), directory], CHECKOUT);
    }
  });
}

/** Stands in for the release page from which ffmpeg-static's install script downloads. */
async function serveFfmpeg() {
  const body = gzipSync(`#!/bin/sh\nexec '${getFfmpegPath()}' "$@"\n`);
  const server = createServer((_request, response) => response.end(body));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

async function verifyTarball(npms) {
  const directory = createDirectory();
  await npms[12](directory, ['pack', '--allow-git=all', GIT_URL]);
  const tarball = join(directory, `signcue-${version}.tgz`);
  console.log(`The tarball has ${Math.round(statSync(tarball).size / 2 ** 20)} MB.`);
  const env = { FFMPEG_BINARIES_URL: await serveFfmpeg() };
  for (const [major, runNpm] of Object.entries(npms)) {
    await verifyGlobalInstall(`The tarball, npm ${major}`, runNpm, [tarball]);

    const prefix = createDirectory();
    await runNpm(prefix, ['install', '--global', '--prefix', prefix, '--allow-scripts=ffmpeg-static', tarball], env);
    const doctor = [join(prefix, 'bin/signcue'), 'doctor', '--device', 'cpu', '--json'];
    assert.match(JSON.parse(await runProgram(prefix, doctor, { SIGNCUE_HOME: prefix })).ffmpeg.path, /ffmpeg-static/);
    console.log(`With --allow-scripts=ffmpeg-static, npm ${major} downloads ffmpeg.`);
  }
}

async function verifyGitUrl(npms) {
  const project = createDirectory();
  writeFileSync(join(project, 'package.json'), '{}');
  await npms[11](project, ['install', GIT_URL]);
  await verifyCli('A git URL, npm 11', project, join(project, 'node_modules/.bin/signcue'));
  await verifyGlobalInstall('A git URL, npm 12', npms[12], [
    '--allow-git=all',
    '--allow-scripts=ffmpeg-static',
    GIT_URL,
  ]);
}

const inputs = await writeBroadcastClip(createDirectory());
try {
  if (isSelected('--package')) await verifyPackage();
  const npms = { 11: await installNpm(11), 12: await installNpm(12) };
  if (isSelected('--tarball')) await verifyTarball(npms);
  if (isSelected('--git')) await verifyGitUrl(npms);
  console.log(`All of it took ${(performance.now() / 60_000).toFixed(1)} minutes.`);
} finally {
  rmSync(tempDirectory, { recursive: true });
}
