import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'npyjs';
import { expect, test } from 'vitest';
import { buildI3dModel, createI3dFeeds, extractI3dWeights } from '../../src-main/encoders/i3d/network';
import { installModel } from '../../src-main/models/library';
import { loadPaperVideo, createPaperModel } from '../../src-main/align/paper-inputs';
import { OnnxSession } from '../../src-main/nn/session';
import { setConsent } from '../../src-main/store/consent';
import { getCachePath } from '../../src-main/store/paths';
import { getFfmpegPath } from '../../src-main/video/ffmpeg-path';
import { BODY_LANDMARKS, VALUES_PER_FRAME } from '../../src-shared/track';
import { hasSharedData, createTempDirectory } from '../support/files';
import { expectWithin, createGoldenWeights } from '../support/golden';

/** A motionless signer in the right half of the frame, with a shoulder width of a tenth of the frame height. */
function createTrack(durationMs) {
  const times = Int32Array.from({ length: durationMs / 80 }, (_, step) => 80 * step);
  const frame = new Float32Array(VALUES_PER_FRAME).fill(NaN);
  frame.set([1.5, 0.4], 2 * BODY_LANDMARKS.nose);
  frame.set([1.55, 0.5, 1.45, 0.5], 2 * BODY_LANDMARKS.leftShoulder);
  const points = new Float32Array(times.length * VALUES_PER_FRAME).map((_, index) => frame[index % VALUES_PER_FRAME]);
  return { durationMs, aspect: 2, times, points };
}

test.each([
  ['motion', 16],
  ['landmarks', 16 + VALUES_PER_FRAME],
])('%s features are finite when no hand is detected', async (features, featureDim) => {
  const video = await loadPaperVideo(await createPaperModel({ features }), { path: '', track: createTrack(1600) });
  expect(video.features.shape).toEqual([10, featureDim]);
  expect(video.features.data.every(Number.isFinite)).toBe(true);
});

test('.npy features are read from a sidecar file, and must match the duration', async () => {
  const directory = createTempDirectory();
  writeFileSync(join(directory, 'news.npy'), Buffer.from(dump(new Float32Array(300), [100, 3])));
  const model = await createPaperModel({ features: 'npy' });
  const loadVideo = (durationMs) =>
    loadPaperVideo(model, { path: join(directory, 'news.mp4'), track: createTrack(durationMs) });
  expect((await loadVideo(16_400)).features.shape).toEqual([100, 3]);
  await expect(loadVideo(32_000)).rejects.toThrow('news.npy has 100 rows, but its video needs about 200');
});

test('says how to get the encoders that are missing', async () => {
  await expect(createPaperModel({ size: 'paper' })).rejects.toMatchObject({
    hint: expect.stringContaining('signcue models add google-bert/bert-base-uncased'),
  });
  await expect(createPaperModel({ features: 'i3d' })).rejects.toThrow('--video-model');
});

test.skipIf(!hasSharedData)(
  'I3D gets only the signer crop, at 25 fps, and its rows are cached until consent is withdrawn',
  async () => {
    const weights = extractI3dWeights(createGoldenWeights('i3d'), 'golden');
    await installModel({
      name: 'mine',
      terms: '',
      languages: [],
      sources: [],
      parts: { i3d: { config: {}, weights } },
    });
    const model = await createPaperModel({ features: 'i3d', videoModel: 'mine' });
    const path = join(createTempDirectory(), 'inset.mkv');
    // The signer's half is red for four frames at 10 fps, and then black.
    const sourceFilter =
      'color=white:400x200:r=10:d=0.8,format=rgb24,geq=r=255*(lt(X\\,200)+lt(N\\,4)*gte(X\\,200)):g=255*lt(X\\,200):b=255*lt(X\\,200)';
    execFileSync(getFfmpegPath(), ['-v', 'error', '-f', 'lavfi', '-i', sourceFilter, '-c:v', 'ffv1', path]);
    await setConsent(path, true);
    const video = { path, track: createTrack(800) };
    const { features } = await loadPaperVideo(model, video, { device: 'cpu' });
    expect(features.shape).toEqual([2, 1024]);

    const frames = Array.from({ length: 16 }, (_, frame) =>
      new Uint8Array(3 * 224 ** 2).map((_, index) => (frame < 6 && index % 3 === 0 ? 255 : 0)),
    );
    const { embedding } = await (await OnnxSession.open(buildI3dModel(weights))).run(createI3dFeeds(frames, [0]));
    expectWithin(features.data.subarray(1024), [...embedding.data], 1e-3);

    const progress = [];
    expect(await loadPaperVideo(model, video, {}, { onProgress: (update) => progress.push(update) })).toMatchObject({
      features,
    });
    expect(progress).toEqual([]);

    expect(readdirSync(getCachePath('i3d'))).toEqual([expect.stringMatching(/-face$/)]);
    await setConsent(path, false);
    expect(readdirSync(getCachePath('i3d'))).toEqual([]);
  },
);
