import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCli } from '../../support/cli';
import { hasSharedData, createTempDirectory, getSharedPath } from '../../support/files';
import { createVideo } from '../../video/support';
import {
  blurred,
  measureRetainedDetail,
  decodeGreyFrames,
  MAX_BLURRED_DETAIL_RATIO,
  getRange,
  MIN_UNBLURRED_DETAIL_RATIO,
} from './support';

/** 50 frames of 640×360, then 50 of 270×480. */
const VIDEO = getSharedPath('cases/reports/33-size-change.mkv');
const PORTRAIT_FRAMES = getRange(50, 99);
/** In the portrait half, once that is fitted into 640×360. */
const FACE = { x: 304, y: 124, size: 36 };
const TORSO = { x: 320, y: 230, size: 100 };

/** The portrait half's frames at their own aspect ratio, centred on black. */
function readExpectedFrames() {
  const fitted = createVideo(
    'fitted.mkv',
    '-an -preset ultrafast -qp 0 -vf scale=-2:360,pad=640:360:-1:-1',
    '-i',
    VIDEO,
  );
  return decodeGreyFrames(fitted, 640, 360);
}

function expectPortraitShape(output) {
  const [expected, actual] = [readExpectedFrames(), decodeGreyFrames(output, 640, 360)];
  const getDetail = (square) =>
    PORTRAIT_FRAMES.map((frame) => measureRetainedDetail(expected[frame], actual[frame], square));
  expect(Math.min(...getDetail(TORSO))).toBeGreaterThan(MIN_UNBLURRED_DETAIL_RATIO);
  return getDetail(FACE);
}

describe.skipIf(!hasSharedData)('a video whose dimensions change', () => {
  it('keeps its aspect ratio and hides the face in a blurred copy', async () => {
    const { output } = await blurred(VIDEO);
    expect(Math.max(...expectPortraitShape(output))).toBeLessThan(MAX_BLURRED_DETAIL_RATIO);
  });

  it('keeps its aspect ratio under burned-in subtitles', () => {
    const output = join(createTempDirectory(), 'burned.mp4');
    expect(
      runCli([
        'convert',
        getSharedPath('cases/reports/one.srt'),
        '--video',
        VIDEO,
        '--burn-position',
        'bottom',
        '--no-blur',
        '-o',
        output,
      ]).status,
    ).toBe(0);
    expect(Math.min(...expectPortraitShape(output))).toBeGreaterThan(MIN_UNBLURRED_DETAIL_RATIO);
  });
});
