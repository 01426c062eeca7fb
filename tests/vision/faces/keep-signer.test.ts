import { describe, expect, it } from 'vitest';
import { hasSharedData, getSharedPath } from '../../support/files';
import { createSilentMp4 } from '../../support/videos';
import { blurred, MAX_BLURRED_DETAIL_RATIO, getRange, MIN_UNBLURRED_DETAIL_RATIO } from './support';

const LSN = getSharedPath('data/episodes/lsn-01.mp4');
const LSN_SIZE = [480, 368];
const SIGNER_FACE = { x: 239, y: 146, size: 36 };

/** The signer signs from 0 s. From 4 s, `transition` brings in another woman's head on the same body and background. */
function createLookalikeVideo(transition, seconds) {
  const graph = [
    '[0]fps=25,setsar=1[signer]',
    '[2]trim=end_frame=1,setpts=0,scale=640:360,crop=130:130:243:50,scale=112:112,colorkey=0x10a89c:0.15[head]',
    `[1]trim=end_frame=1[body];[body][head]overlay=182:80,loop=-1:1,setpts=N/25/TB,fps=25,setsar=1[lookalike]`,
    `[signer][lookalike]xfade=${transition}:${seconds}:4`,
  ];
  return createSilentMp4(
    ...[
      '-ss',
      '55.5',
      '-t',
      '10',
      '-i',
      LSN,
      '-i',
      LSN,
      '-ss',
      '20',
      '-i',
      getSharedPath('data/unlabelled/lsu-01.mp4'),
    ],
    ...['-filter_complex', graph.join(';'), '-t', `${4 + seconds + 1.5}`],
  );
}

describe.skipIf(!hasSharedData)('--keep-signer', () => {
  it('hides the next person from the start of a cross-fade', async () => {
    const video = getSharedPath('cases/reports/43-cross-fade.mp4');
    const { correlation, frames } = await blurred(video, { keepSigner: true }, LSN_SIZE);
    expect(getRange(0, 150).filter((frame) => correlation(frame, SIGNER_FACE) < MIN_UNBLURRED_DETAIL_RATIO)).toEqual(
      [],
    );
    const nextFace = { x: 252, y: 132, size: 36 };
    expect(
      getRange(175, frames - 1).filter((frame) => correlation(frame, nextFace) > MAX_BLURRED_DETAIL_RATIO),
    ).toEqual([]);
  });

  it.for([
    ['fade', 4, 1],
    // The wipe reaches the lookalike's head after 0.78 s.
    ['wipeleft', 2, 0.7],
  ])('hides a lookalike who replaces the signer by a %s of %d s', async ([transition, seconds, hiddenAfterSeconds]) => {
    const video = createLookalikeVideo(transition, seconds);
    const { correlation, frames } = await blurred(video, { keepSigner: true }, LSN_SIZE);
    expect(getRange(0, 50).filter((frame) => correlation(frame, SIGNER_FACE) < MIN_UNBLURRED_DETAIL_RATIO)).toEqual([]);
    const firstMixedFrame = Math.round(25 * (4 + hiddenAfterSeconds));
    expect(
      getRange(firstMixedFrame, frames - 1).filter(
        (frame) => correlation(frame, SIGNER_FACE) > MAX_BLURRED_DETAIL_RATIO,
      ),
    ).toEqual([]);
  });

  it.for([
    ['lsp-01', 34, 5],
    ['lsp-02', 0, 7],
  ])('blurs the gesturing presenter of %s when there is no signer', async ([name, startSeconds, seconds]) => {
    const withoutInterpreter = 'drawbox=970:360:250:260:gray:fill,scale=640:360';
    const video = createSilentMp4(
      '-ss',
      `${startSeconds}`,
      '-t',
      `${seconds}`,
      '-i',
      getSharedPath(`data/broadcast/${name}.mp4`),
      '-vf',
      withoutInterpreter,
    );
    const { unblurredIntervals, faces } = await blurred(video, { keepSigner: true });
    expect(faces).toBeGreaterThan(0);
    expect(unblurredIntervals).toEqual([]);
  });
});
