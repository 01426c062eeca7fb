// 200 short videos, ten of them invalid: an uninterrupted batch, a batch that is killed twice, and tracking alone.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { analyseVideo } from '../../src-main/vision/analyse';
import { median } from '../../src-shared/numbers';
import { encodeToBuffer, writeFiles, readOutputs, encodeSampleClip, createSrt, startBatch } from '../support/batch';
import { runTimed } from './measure';

const VIDEO_COUNT = 200;
const CLIP_SECONDS = 3;
const ROOT = resolve(import.meta.dirname, '../../.bench/batch');
const inputDirectory = join(ROOT, 'videos');

/** Appends a numbered MP4 `free` box, so that each copy has a distinct fingerprint. */
const makeUniqueCopy = (clip, number) => Buffer.concat([clip, Buffer.from(`\0\0\0\x0cfree${`${number}`.padStart(4)}`)]);

function createInputDirectory() {
  const clips = [1.5, 5, 9, 16, 25, 29, 33, 37].map((from) => encodeSampleClip(from, CLIP_SECONDS));
  const noSignerClip = encodeToBuffer('mp4', '-f', 'lavfi', '-i', `color=s=480x270:d=${CLIP_SECONDS}`);
  const invalidInputs = [
    { mp4: '' },
    { mp4: 'not a video' },
    { mp4: clips[0].subarray(0, 9000) },
    { mp4: noSignerClip },
    { mp4: encodeToBuffer('mp4', '-f', 'lavfi', '-i', 'sine=d=1') },
    { srt: '' },
    { srt: 'not subtitles' },
    { srt: clips[0] },
    { srt: undefined },
    { vtt: 'WEBVTT\n' },
  ];
  const validVideos = [];
  for (let number = 0; number < VIDEO_COUNT; number++) {
    const name = `series ${Math.floor(number / 50)}/episode ${number}`;
    const invalidInput = number % 20 === 7 && invalidInputs.pop();
    const files = {
      mp4: makeUniqueCopy(clips[number % clips.length], number),
      srt: createSrt(`Episode ${number}.`),
      ...invalidInput,
    };
    const present = Object.entries(files).filter(([, content]) => content !== undefined);
    writeFiles(
      Object.fromEntries(present.map(([extension, content]) => [`${name}.${extension}`, content])),
      inputDirectory,
    );
    if (!invalidInput) validVideos.push(join(inputDirectory, `${name}.mp4`));
  }
  return validVideos;
}

const countAligned = ({ log }) => log.match(/: aligned/g)?.length ?? 0;
const startNamedBatch = (name) => startBatch([inputDirectory, '-o', join(ROOT, name)], join(ROOT, `${name}-home`));

async function runUninterrupted() {
  const batch = startNamedBatch('clean');
  const quarters = [[], [], [], []];
  const timer = setInterval(() => {
    const kilobytes = Number(execFileSync('ps', ['-o', 'rss=', '-p', `${batch.child.pid}`]));
    quarters[Math.floor((4 * countAligned(batch)) / VIDEO_COUNT)].push(kilobytes / 1024);
  }, 1000);
  batch.child.on('exit', () => clearInterval(timer));
  return { ...(await batch.exited), megabytes: quarters.map(median) };
}

async function runWithKills() {
  for (const killAfterCount of [50, 70]) {
    const batch = startNamedBatch('killed');
    while (countAligned(batch) < killAfterCount && batch.child.exitCode === null) await setTimeout(130);
    assert(batch.child.kill('SIGKILL'));
    await batch.exited;
  }
  return startNamedBatch('killed').exited;
}

rmSync(ROOT, { recursive: true, force: true });
mkdirSync(ROOT, { recursive: true });
process.env.SIGNCUE_HOME = ROOT;
const validVideos = createInputDirectory();

const clean = await runTimed(runUninterrupted);
const trackingOnly = await runTimed(async () => {
  for (const video of validVideos) await analyseVideo(video);
});
const formatTimes = ({ seconds, cpu }) => `${seconds.toFixed(0)} s, ${cpu.toFixed(0)} s of CPU`;
console.log(`The batch: ${formatTimes(clean)}`);
console.log(
  `Its ${validVideos.length} good videos only tracked, one by one, with models loaded once: ${formatTimes(trackingOnly)}`,
);
console.log(
  `Ratio: ${(clean.seconds / trackingOnly.seconds).toFixed(2)}, and in CPU time ${(clean.cpu / trackingOnly.cpu).toFixed(2)}`,
);
console.log(`Median memory in each quarter of the batch: ${clean.megabytes.map(Math.round).join(', ')} MB`);

const killed = await runWithKills();
const getFailures = ({ rows }) => rows.filter(({ status }) => status === 'failed');
const listVisibleFiles = (name) =>
  readdirSync(join(ROOT, name), { recursive: true })
    .filter((path) => !path.includes('.signcue-batch'))
    .sort();
assert.deepEqual([clean.status, killed.status, getFailures(clean).length], [1, 1, VIDEO_COUNT - validVideos.length]);
assert.deepEqual(getFailures(killed), getFailures(clean));
assert.equal(Object.keys(readOutputs(join(ROOT, 'clean'))).length, validVideos.length);
assert.deepEqual(listVisibleFiles('killed'), listVisibleFiles('clean'));
assert.deepEqual(readOutputs(join(ROOT, 'killed')), readOutputs(join(ROOT, 'clean')));
console.log(`Killed twice: the same ${validVideos.length} outputs and ${getFailures(killed).length} failures`);
for (const { name, reason } of getFailures(clean)) console.log(`  ${name}: ${reason}`);
rmSync(ROOT, { recursive: true });
