import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { getFixturePath } from '../../subtitles/support';
import { hasSharedData, getSharedPath } from '../../support/files';
import { createSilentMp4 } from '../../support/videos';
import { blurred, MAX_BLURRED_DETAIL_RATIO, getRange, MIN_UNBLURRED_DETAIL_RATIO } from './support';

const [WIDTH, HEIGHT] = [640, 360];
const LSN = getSharedPath('data/episodes/lsn-01.mp4');
/** The face's position in the first frame of that episode. */
const FACE = { x: 239, y: 146, size: 40 };

/**
 * Copies a 90-degree display matrix into the track header, because the ffmpeg option for it differs between versions.
 */
function addRotationMatrix(video) {
  const [rotated, bytes] = [getFixturePath('video/rotated.mp4'), video].map((path) => readFileSync(path));
  const getMatrixOffset = (file) => file.indexOf('tkhd') + 44;
  rotated.copy(bytes, getMatrixOffset(bytes), getMatrixOffset(rotated), getMatrixOffset(rotated) + 36);
  writeFileSync(video, bytes);
}

describe.skipIf(!hasSharedData)('real faces', () => {
  it('blurs each face in every frame in which it is visible', async () => {
    const overlays = {
      'in the first frame alone': { frames: [0, 0], scale: 0.6, x: 90, y: 80 },
      'small, for one frame': { frames: [9, 9], scale: 0.33, x: 400, y: 250 },
      'filling the picture': { frames: [14, 15], scale: 5, x: 320, y: 180 },
      'in the dark': { frames: [20, 26], scale: 0.8, x: 520, y: 90, filter: 'lutyuv=y=16+(val-16)/6,hue=s=0.2' },
      'cut by the edge': { frames: [20, 26], scale: 1.5, x: 4, y: 200 },
      'fading in': { frames: [30, 60], scale: 1, x: 320, y: 110, filter: 'fade=in:28:30' },
      'rushing through': { frames: [30, 44], scale: 0.7, x: -20, y: 300, speed: 24 },
      'behind a bar': {
        frames: [46, 72],
        scale: 1,
        x: 100,
        y: 120,
        filter: `drawbox=0:ih/2:iw:ih:red:fill:enable='between(n,52,66)'`,
      },
      'near the camera': { frames: [74, 78], scale: 2, x: 480, y: 150 },
      'small, close beside that one': { frames: [76, 78], scale: 0.5, x: 570, y: 140 },
      'upside down': { frames: [62, 72], scale: 1, x: 520, y: 230, filter: 'vflip' },
      'in the last frame alone': { frames: [79, 79], scale: 0.6, x: 320, y: 200 },
    };
    const graph = Object.values(overlays).flatMap(({ frames, scale, x, y, speed = 0, filter = 'null' }, i) => [
      `[1]crop=160:160:${FACE.x - 80}:${FACE.y - 80},scale=iw*${scale}:-1,${filter}[guest${i}]`,
      `[${i ? `with${i}` : 0}][guest${i}]overlay='${x}+${speed}*(t*25-${frames[0]})-w/2':${y}-h/2:` +
        `enable='between(n,${frames})'[with${i + 1}]`,
    ]);
    const inputs = ['-f', 'lavfi', '-i', `testsrc2=${WIDTH}x${HEIGHT}`, '-i', LSN];
    const last = `[with${Object.keys(overlays).length}]`;
    const { correlation: getRetainedDetail, reviewIntervals } = await blurred(
      createSilentMp4(...inputs, '-filter_complex', graph.join(';'), '-map', last, '-frames:v', '80'),
    );

    const leaks = Object.entries(overlays).flatMap(([name, { frames, scale, x, y, speed = 0 }]) =>
      getRange(...frames)
        .filter(
          (frame) =>
            getRetainedDetail(frame, { x: x + speed * (frame - frames[0]), y, size: FACE.size * scale }) >
            MAX_BLURRED_DETAIL_RATIO,
        )
        .map((frame) => `${name}: ${frame}`),
    );
    expect(leaks).toEqual([]);
    expect(reviewIntervals.some(({ start, end, reason }) => reason !== 'lost' && start <= 360 && end > 360)).toBe(true);
  });

  it('blurs a face in rotated, anamorphic, variable-rate video', async () => {
    const filters = `select='lt(n,6)+not(mod(n,3))',transpose=clock,scale=iw/2:ih,setsar=2`;
    const video = createSilentMp4('-t', '1', '-i', LSN, '-vf', filters, '-fps_mode', 'passthrough');
    addRotationMatrix(video);
    const { correlation: getRetainedDetail, frames } = await blurred(video, {}, [480, 368]);
    expect(Math.max(...getRange(0, frames - 1).map((frame) => getRetainedDetail(frame, FACE)))).toBeLessThan(
      MAX_BLURRED_DETAIL_RATIO,
    );
  });

  it('leaves a hand beside the face unchanged, and covers one in front of it', async () => {
    const { correlation: getRetainedDetail } = await blurred(
      createSilentMp4('-ss', '8.4', '-t', '2', '-i', LSN),
      {},
      [480, 368],
    );
    expect(getRetainedDetail(0, { x: 146, y: 178, size: 50 })).toBeGreaterThan(MIN_UNBLURRED_DETAIL_RATIO);
    const mouth = { x: 232, y: 158, size: 16 };
    expect(getRange(0, 49).filter((frame) => getRetainedDetail(frame, mouth) > MAX_BLURRED_DETAIL_RATIO)).toEqual([]);
  });

  it('leaves the signer unblurred, but blurs a bystander and the person who replaces her', async () => {
    const graph = [
      '[0]trim=end_frame=100,setpts=N/25/TB[signer]',
      '[1]trim=end_frame=25,scale=-2:368,crop=480:368:114:0,setsar=1[next]',
      '[signer][next]concat,pad=640:368[main]',
      `[2]trim=end_frame=1,crop=160:160:${FACE.x - 80}:${FACE.y - 80}[bystander]`,
      '[main][bystander]overlay=480:100',
    ];
    const inputs = ['-ss', '55.5', '-i', LSN, '-i', getSharedPath('data/episodes/asl-01.mp4'), '-i', LSN];
    const { correlation: getRetainedDetail, unblurredIntervals: unblurredTrackCount } = await blurred(
      createSilentMp4(...inputs, '-filter_complex', graph.join(';')),
      { keepSigner: true },
      [640, 368],
    );
    const [signer, next, bystander] = [FACE, { x: 240, y: 131, size: 36 }, { ...FACE, x: 560, y: 180 }];
    expect(unblurredTrackCount).toHaveLength(1);
    expect(getRange(0, 49).filter((frame) => getRetainedDetail(frame, signer) < MIN_UNBLURRED_DETAIL_RATIO)).toEqual(
      [],
    );
    expect(getRange(100, 124).filter((frame) => getRetainedDetail(frame, next) > MAX_BLURRED_DETAIL_RATIO)).toEqual([]);
    expect(getRange(0, 124).filter((frame) => getRetainedDetail(frame, bystander) > MAX_BLURRED_DETAIL_RATIO)).toEqual(
      [],
    );
  });
});
