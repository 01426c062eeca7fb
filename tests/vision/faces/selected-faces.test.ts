import { describe, expect, it } from 'vitest';
import { trackFaces } from '../../../src-main/vision/track-faces';
import { readFaceFrame } from '../../../src-shared/faces';
import { getSharedPath, hasSharedData } from '../../support/files';
import { createSilentMp4 } from '../../support/videos';
import { blurred, getRange, MAX_BLURRED_DETAIL_RATIO, MIN_UNBLURRED_DETAIL_RATIO } from './support';

describe.skipIf(!hasSharedData)('a selected face', () => {
  it('is kept until a cross-fade brings in another person at its position', async () => {
    const size = [480, 368];
    const [firstFace, nextFace] = [
      { x: 239, y: 146, size: 36 },
      { x: 252, y: 132, size: 36 },
    ];
    const faceSelections = [{ time: 2000, x: firstFace.x / size[1], y: firstFace.y / size[1], isKept: true }];
    const video = getSharedPath('cases/reports/43-cross-fade.mp4');
    const { correlation, frames } = await blurred(video, { faceSelections }, size);
    expect(getRange(0, 100).filter((frame) => correlation(frame, firstFace) < MIN_UNBLURRED_DETAIL_RATIO)).toEqual([]);
    expect(
      getRange(175, frames - 1).filter((frame) => correlation(frame, nextFace) > MAX_BLURRED_DETAIL_RATIO),
    ).toEqual([]);
  });

  it('is kept alone or with another, and hidden again by a later selection', async () => {
    const video = createSilentMp4('-ss', '34', '-t', '2', '-i', getSharedPath('data/broadcast/lsp-01.mp4'));
    const frameIndex = 30;
    const readFaces = async (faceSelections) => {
      const tracks = await trackFaces(video, { device: 'cpu', faceSelections });
      const { faces } = readFaceFrame(tracks, frameIndex);
      return faces.map((face) => ({ ...face, time: tracks.times[frameIndex] }));
    };
    const [first, second] = await readFaces([]);
    const getKeptTracks = async (...selections) =>
      (await readFaces(selections.map(([face, isKept]) => ({ ...face, isKept }))))
        .filter(({ isUnblurredTrack }) => isUnblurredTrack)
        .map(({ track }) => track);
    expect(await getKeptTracks([first, true])).toEqual([first.track]);
    expect(await getKeptTracks([first, true], [second, true])).toEqual([first.track, second.track]);
    expect(await getKeptTracks([first, true], [second, true], [first, false])).toEqual([second.track]);
  });
});
