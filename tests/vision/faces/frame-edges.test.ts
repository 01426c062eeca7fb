import { describe, expect, it } from 'vitest';
import { hasSharedData, getSharedPath } from '../../support/files';
import { createSilentMp4 } from '../../support/videos';
import { blurred, MAX_BLURRED_DETAIL_RATIO, getRange } from './support';

const LSN = getSharedPath('data/episodes/lsn-01.mp4');
/** In the still frame with which that episode opens. */
const FACE = { x: 239, y: 146, size: 40 };

/** Overlays that still frame's head on a flat background, at a position that may depend on the frame index `n`. */
const createHeadVideo = (position, frameCount) =>
  createSilentMp4(
    ...['-f', 'lavfi', '-i', 'color=0x10b8e8:640x360', '-i', LSN, '-frames:v', `${frameCount}`],
    ...['-filter_complex', `[1]crop=160:160:${FACE.x - 80}:${FACE.y - 80}[head];[0][head]overlay=${position}`],
  );

describe.skipIf(!hasSharedData)('faces at the edges of the frame', () => {
  it('hides a moving face whose eyes are at the top edge', async () => {
    const { correlation, frames } = await blurred(getSharedPath('cases/reports/38-eyes-at-edge.mp4'), {}, [480, 226]);
    const noseAndMouth = { x: 245, y: 16, size: 30 };
    expect(frames).toBe(75);
    expect(getRange(0, 74).filter((frame) => correlation(frame, noseAndMouth) > MAX_BLURRED_DETAIL_RATIO)).toEqual([]);
  });

  it.for([
    ['top', 320, -4],
    ['bottom', 320, 364],
    ['left', -6, 180],
    ['right', 646, 180],
  ])('hides a face whose centre is beyond the %s edge', async ([, x, y]) => {
    const { correlation } = await blurred(createHeadVideo(`${x - 80}:${y - 80}`, 5));
    expect(
      getRange(0, 4).filter((frame) => !(correlation(frame, { ...FACE, x, y }) <= MAX_BLURRED_DETAIL_RATIO)),
    ).toEqual([]);
  });

  it('lists a face track that ends inside the frame', async () => {
    const { reviewIntervals } = await blurred(createHeadVideo(`240:100:enable='lt(n,20)'`, 40));
    expect(
      reviewIntervals.filter(({ reason, start, end }) => reason === 'ended' && start <= 840 && end > 840),
    ).toHaveLength(1);
  });

  it('does not list a face that leaves the frame', async () => {
    const { reviewIntervals, faces } = await blurred(createHeadVideo(`'400+8*n':100`, 60));
    expect(faces).toBeGreaterThan(0);
    expect(reviewIntervals.filter(({ reason }) => reason === 'ended')).toEqual([]);
  });
});
