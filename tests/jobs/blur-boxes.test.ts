import { copyFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { blurVideo } from '../../src-main/jobs/blur';
import { findVideos } from '../../src-main/jobs/batch/find';
import { openBatch } from '../../src-main/jobs/batch/options';
import { planBatch } from '../../src-main/jobs/batch/plan';
import { processRow } from '../../src-main/jobs/batch/process-row';
import { convertFile } from '../../src-main/jobs/convert';
import { createProjectForVideo } from '../../src-main/jobs/project';
import { createClipReader } from '../../src-main/features/signer-frames';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { readBlurPolicy } from '../../src-main/features/blurred-frames';
import { BlurStore } from '../../src-main/store/blur-store';
import { clearCache } from '../../src-main/store/cache-contents';
import { writeProject } from '../../src-main/store/projects';
import { RecentProjects } from '../../src-main/store/recent-projects';
import { probeVideo } from '../../src-main/video/probe';
import { analyseVideo } from '../../src-main/vision/analyse';
import {
  measureRetainedDetail,
  decodeGreyFrames,
  MAX_BLURRED_DETAIL_RATIO,
  MIN_UNBLURRED_DETAIL_RATIO,
} from '../vision/faces/support';
import { serializeCues, createTextCue, getFixturePath, writeFixture } from '../subtitles/support';
import { createTempDirectory } from '../support/files';
import { createVideo as made } from '../video/support';

const [WIDTH, HEIGHT] = [160, 90];
const BOX = { start: 0, end: 400, box: { x: 0, y: 0, width: 0.5, height: 0.6 } };
const INSIDE_BOX = { x: 40, y: 25, size: 30 };
const CUES = [createTextCue(120, 240, 'WWWWWW')];

let videoCount = 0;

/** Each has other content, and so boxes of its own. */
const createVideo = () =>
  made(
    'talk.mp4',
    `-vf noise=alls=60:all_seed=${++videoCount} -pix_fmt yuv420p -preset ultrafast`,
    ...['-f', 'lavfi', '-i', `testsrc2=${WIDTH}x${HEIGHT}:d=0.4`, '-f', 'lavfi', '-i', 'sine=d=0.4'],
  );

const getDetailInBox = (video, output) =>
  measureRetainedDetail(
    decodeGreyFrames(video, WIDTH, HEIGHT)[0],
    decodeGreyFrames(output, WIDTH, HEIGHT)[0],
    INSIDE_BOX,
  );

const readBoxes = async (video, projectBoxes?) => (await BlurStore.open(video)).readBoxes(projectBoxes);

async function writeProjectWithBox(path, video) {
  await writeProject(path, { ...(await createProjectForVideo(video)), blurBoxes: [BOX] });
  return path;
}

const exportCopy = (video, name, options = {}) =>
  convertFile({
    input: writeFixture('in.srt', serializeCues('srt', CUES)),
    video,
    output: join(createTempDirectory(), name),
    ...options,
  });

test('a box in a project beside the video applies, and outlives that project and the cache', async () => {
  const video = createVideo();
  const project = await writeProjectWithBox(join(dirname(video), 'any name.signcue'), video);
  const { output } = await blurVideo({ video, output: join(createTempDirectory(), 'copy.mp4'), audio: false });
  expect(getDetailInBox(video, output)).toBeLessThan(MAX_BLURRED_DETAIL_RATIO);
  expect((await probeVideo(output)).hasAudio).toBe(false);

  rmSync(project);
  await clearCache({});
  const renamed = join(createTempDirectory(), 'renamed.mp4');
  copyFileSync(video, renamed);
  expect(await readBoxes(renamed)).toEqual([BOX]);
});

test('a box in a recent project applies to its own video only', async () => {
  const video = createVideo();
  await new RecentProjects().setOpenProject(
    await writeProjectWithBox(join(createTempDirectory(), 'work.signcue'), video),
  );
  expect([await readBoxes(video), await readBoxes(createVideo())]).toEqual([[BOX], []]);
});

test("a project's stale copy does not restore a removed box, but undo does", async () => {
  const video = createVideo();
  await writeProjectWithBox(join(dirname(video), 'talk.signcue'), video);
  const store = await BlurStore.open(video);
  await store.updateBoxes(await store.readBoxes(), []);
  expect(await readBoxes(video, [BOX])).toEqual([]);
  await store.updateBoxes([], [BOX]);
  expect(await readBoxes(video)).toEqual([BOX]);
});

test("a batch's copy is made again after a box is drawn", async () => {
  const video = createVideo();
  const batch = await openBatch({ inputDirectory: dirname(video), align: false, blur: true, audio: false });
  const planRow = async () => (await planBatch(batch, await findVideos(batch.inputDirectory)))[0];
  await processRow(batch, await planRow(), {});
  expect((await planRow()).status).toBe('unchanged');

  await (await BlurStore.open(video)).updateBoxes([], [BOX]);
  const row = await processRow(batch, await planRow(), {});
  expect(row.status).toBe('blurred');
  const output = join(batch.output, row.output);
  expect(getDetailInBox(video, output)).toBeLessThan(MAX_BLURRED_DETAIL_RATIO);
  expect((await probeVideo(output)).hasAudio).toBe(false);
  expect(JSON.parse(batch.configKeys.get('blur'))).toHaveProperty('facesVersion');
});

test('a training clip has the box blurred, under another cache key', async () => {
  const path = createVideo();
  const video = { path, info: await probeVideo(path), track: (await analyseVideo(path)).track };
  const store = await BlurStore.open(path);
  const readClip = async () => {
    const policy = await readBlurPolicy(store, 'keep-if-consented');
    const clip = createClipReader(video, { side: WIDTH, frameMs: 80 }, { policy })({ start: 0, end: 80 });
    const [rgb] = await Array.fromAsync(clip.streamClipFrames());
    return { key: clip.key, width: WIDTH, height: WIDTH, data: rgb.filter((_, index) => index % 3 === 1) };
  };
  const before = await readClip();
  await store.updateBoxes([], [BOX]);
  const after = await readClip();
  expect(after.key).not.toBe(before.key);
  expect(measureRetainedDetail(before, after, { ...INSIDE_BOX, y: INSIDE_BOX.y + (WIDTH - HEIGHT) / 2 })).toBeLessThan(
    MAX_BLURRED_DETAIL_RATIO,
  );
});

test('an export blurs by default once the video has a box or has been blurred', async () => {
  const video = createVideo();
  const plain = await exportCopy(video, 'plain.mp4', { audio: false });
  expect([plain.isBlurred, (await probeVideo(plain.output)).hasAudio]).toEqual([false, false]);

  const store = await BlurStore.open(video);
  await store.updateBoxes([], [BOX]);
  const blurred = await exportCopy(video, 'blurred.mp4');
  expect(getDetailInBox(video, blurred.output)).toBeLessThan(MAX_BLURRED_DETAIL_RATIO);
  expect((await probeVideo(blurred.output)).hasAudio).toBe(true);
  expect(getDetailInBox(video, (await exportCopy(video, 'a.mp4', { blur: false })).output)).toBeGreaterThan(
    MIN_UNBLURRED_DETAIL_RATIO,
  );

  await store.updateBoxes([BOX], []);
  expect((await exportCopy(video, 'b.mp4')).isBlurred).toBe(true);
});

test.each([
  ['late-start.mp4', 'mp4'],
  ['mpeg2-interlaced-late-start.m2t', 'mov'],
  ['two-subtitle-tracks.mkv', 'mkv'],
  ['no-audio.mp4', 'webm'],
])('a blurred export of %s as %s has the new track as its default, at the same times', async (name, extension) => {
  const video = getFixturePath('video', name);
  const { output } = await exportCopy(video, `copy.${extension}`, { blur: true });
  expect((await loadSubtitles({ video: output })).cues).toEqual(CUES);
  const [before, after] = await Promise.all([video, output].map((path) => probeVideo(path)));
  expect(after.subtitleTracks).toHaveLength(before.subtitleTracks.length + 1);
});

test('subtitles are burned over the blur, on just their frames', async () => {
  const video = made('late.mkv', '-f lavfi -i color=s=320x180:d=0.4 -output_ts_offset 100');
  await (await BlurStore.open(video)).updateBoxes([], [{ ...BOX, box: { x: 0, y: 0, width: 1, height: 1 } }]);
  const { output, isBlurred } = await exportCopy(video, 'burned.mkv', { burn: true });
  const frames = decodeGreyFrames(output, 320, 180);
  expect(frames.flatMap(({ data }, index) => (data.some((value) => value > 128) ? [index] : []))).toEqual([3, 4, 5]);
  expect(isBlurred).toBe(true);
});
