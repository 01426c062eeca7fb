// Compares Signcue with MediaPipe Holistic on episodes scaled to 720p. Only Signcue's time includes start-up.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { getPoseFrame } from '../../src-main/encoders/normalize-poses';
import { analyseVideo } from '../../src-main/vision/analyse';
import { getFfmpegPath } from '../../src-main/video/ffmpeg-path';
import { mean, median } from '../../src-shared/numbers';
import { BODY_LANDMARKS, LEFT_HAND_OFFSET, RIGHT_HAND_OFFSET } from '../../src-shared/track';
import { CLI_PATH } from '../support/cli';
import { getSharedPath } from '../support/files';
import { runTimed } from './measure';
import { getPeerPython } from './python';

/** The tracker's settings were chosen on other episodes. */
const EPISODES = ['asl-09', 'lsn-07'].slice(0, process.env.BENCH_HEADLINE ? 1 : 2);
const FRAME_MS = 40;
/** The mean landmark distance below which two hands match, in shoulder widths: about half a hand's length. */
const MAX_HAND_ERROR = 0.25;

/**
 * For each hand that Holistic detected in a tracked frame, the mean distance to Signcue's. Infinity if Signcue has
 * none.
 */
function computeHandErrors({ times, points }, frames) {
  return [...times].flatMap((time, i) => {
    const getPoint = (index) => getPoseFrame(points, i).subarray(2 * index, 2 * index + 2);
    const getDistance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);
    const shoulderWidth = getDistance(getPoint(BODY_LANDMARKS.leftShoulder), getPoint(BODY_LANDMARKS.rightShoulder));
    return [LEFT_HAND_OFFSET, RIGHT_HAND_OFFSET].flatMap((first, side) => {
      const referenceHand = frames[Math.round(time / FRAME_MS)][side];
      return referenceHand
        ? mean(referenceHand.map((referencePoint, j) => getDistance(referencePoint, getPoint(first + j)))) /
            shoulderWidth || Infinity
        : [];
    });
  });
}

const python = getPeerPython('mediapipe');
const directory = mkdtempSync(join(tmpdir(), 'signcue-speed-'));
const table = {};
for (const name of EPISODES) {
  const [video, report] = [join(directory, `${name}.mp4`), join(directory, 'holistic.json')];
  const source = getSharedPath('data/episodes', name);
  execFileSync(getFfmpegPath(), [
    '-v',
    'error',
    '-i',
    `${source}.mp4`,
    '-vf',
    'scale=-2:720',
    '-preset',
    'veryfast',
    video,
  ]);

  execFileSync(python, [join(import.meta.dirname, 'holistic.py'), video, report], { stdio: 'ignore' });
  const holistic = JSON.parse(readFileSync(report, 'utf8'));

  process.env.SIGNCUE_HOME = join(directory, 'for-align');
  const alignTiming = await runTimed(
    () => void execFileSync(process.execPath, [CLI_PATH, 'align', video, `${source}.live.srt`], { stdio: 'ignore' }),
  );
  process.env.SIGNCUE_HOME = join(directory, 'for-tracking');
  const tracking = await runTimed(() => analyseVideo(video));
  const { track } = await analyseVideo(video);

  const errors = computeHandErrors(track, holistic.frames);
  const [signcueFps, holisticFps] = [track.times.length / tracking.seconds, holistic.frames.length / holistic.seconds];
  table[name] = {
    'Holistic, s': holistic.seconds.toFixed(1),
    'align, s': alignTiming.seconds.toFixed(1),
    'CPU s': `${alignTiming.cpu.toFixed(1)} against ${holistic.cpu.toFixed(1)}`,
    'times faster': (holistic.seconds / alignTiming.seconds).toFixed(1),
    'frames a second': `${signcueFps.toFixed(0)} against ${holisticFps.toFixed(0)}`,
    'frame for frame': (signcueFps / holisticFps).toFixed(1),
    'hands found': `${(100 * mean(errors.map((error) => Number(error < MAX_HAND_ERROR)))).toFixed(1)}%`,
    'median error': `${(100 * median(errors)).toFixed(1)}%`,
  };
}
console.table(table);
rmSync(directory, { recursive: true });
