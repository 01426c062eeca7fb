// Blurs real interpreted television with and without --keep-signer. The interpreter is in a fixed inset, so any other face
// that shows is a leak. MTCNN judges one frame in 1.5 s. `--sheets=DIRECTORY` says where the contact sheets go.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { blurVideo } from '../../src-main/jobs/blur';
import { analyseVideo } from '../../src-main/vision/analyse';
import { trackFaces } from '../../src-main/vision/track-faces';
import { buildFaceSequences } from '../../src-main/vision/faces/face-sequences';
import { readFaceFrame } from '../../src-shared/faces';
import { lowerBound, countOccurrences } from '../../src-shared/numbers';
import { BODY_LANDMARKS, LEFT_HAND_OFFSET, RIGHT_HAND_OFFSET, VALUES_PER_FRAME } from '../../src-shared/track';
import { getSharedPath } from '../support/files';
import { runFfmpegSync } from '../video/support';
import { BLUR_BENCH_DIRECTORY, evaluateBlur } from './blur-judge';

const FRAME_HEIGHT = 720;
/** In pixels. */
const INSET = { x: 980, y: 370, width: 224, height: 240 };
const MAX_INTERPRETER_FACE_WIDTH = 90;
const MAX_HAND_DISTANCE = 25;
const JUDGED_FRAME_STRIDE = 45;
const SHEET_TILE_COUNT = 72;

const { values: options } = parseArgs({ options: { sheets: { type: 'string', default: BLUR_BENCH_DIRECTORY } } });

const isInterpreter = ({ x, y, width }) =>
  width < MAX_INTERPRETER_FACE_WIDTH &&
  x > INSET.x &&
  x < INSET.x + INSET.width &&
  y > INSET.y &&
  y < INSET.y + INSET.height;

const isInterpreterRow = ({ x, y, width }) =>
  isInterpreter({ x: x * FRAME_HEIGHT, y: y * FRAME_HEIGHT, width: width * FRAME_HEIGHT });

const selectEvenly = (items, count) => items.filter((_, index) => index % Math.ceil(items.length / count) === 0);

function writeContactSheet(video, frameIndices, filter, name) {
  const select = `select='${frameIndices.map((index) => `eq(n,${index})`).join('+')}'`;
  runFfmpegSync('-y', '-i', video, '-vf', `${select},${filter}`, '-frames:v', '1', join(options.sheets, `${name}.png`));
}

/** The frames before, at and after a cut or fade, taken as where a presenter's face appears or disappears. */
function findTransitionFrames(tracks, durationMs) {
  const times = buildFaceSequences(tracks, durationMs)
    .filter(([{ face }]) => face.width * FRAME_HEIGHT > MAX_INTERPRETER_FACE_WIDTH)
    .flatMap((samples) => [samples[0].start, samples.at(-1).end]);
  const frameIndices = [...new Set(times)].sort((a, b) => a - b).map((time) => lowerBound(tracks.times, time));
  return selectEvenly(frameIndices, SHEET_TILE_COUNT / 3).flatMap((index) => [index - 1, index, index + 1]);
}

/** The times at which the knuckle of a middle finger is near the signer's nose. */
function findHandAtFaceTimes({ times, points }) {
  const getPoint = (step, index) => points.subarray(step * VALUES_PER_FRAME + 2 * index);
  return [...times].filter((_, step) =>
    [LEFT_HAND_OFFSET, RIGHT_HAND_OFFSET].some((wrist) => {
      const [nose, knuckle] = [getPoint(step, BODY_LANDMARKS.nose), getPoint(step, wrist + 9)];
      return FRAME_HEIGHT * Math.hypot(nose[0] - knuckle[0], nose[1] - knuckle[1]) < MAX_HAND_DISTANCE;
    }),
  );
}

const table = {};
for (const name of ['lsp-01', 'lsp-02']) {
  const video = getSharedPath('data/broadcast', `${name}.mp4`);
  const tracks = await trackFaces(video, { keepSigner: true });
  const frames = [...tracks.times.keys()].map((index) => readFaceFrame(tracks, index).faces);
  const interpreterFrames = frames.map((faces) => faces.filter(isInterpreterRow));
  const row = (table[name] = {
    frames: frames.length,
    'with a face in the inset': interpreterFrames.filter((faces) => faces.length > 0).length,
    'inset unblurred': interpreterFrames.filter(
      (faces) => faces.length > 0 && faces.every((face) => face.isUnblurredTrack),
    ).length,
    'another face spared': frames.filter((faces) =>
      faces.some((face) => face.isUnblurredTrack && !isInterpreterRow(face)),
    ).length,
  });
  console.log(name, row);

  const outputs = ['all', 'keep-signer'].map((mode) => join(BLUR_BENCH_DIRECTORY, `${name}.${mode}.mp4`));
  await blurVideo({ video, output: outputs[0], overwrite: true });
  const { reviewIntervals } = await blurVideo({ video, output: outputs[1], overwrite: true, keepSigner: true });
  console.log(name, 'intervals to review', countOccurrences(reviewIntervals.map(({ reason }) => reason)));

  const transitionFrames = findTransitionFrames(tracks, tracks.times.at(-1));
  writeContactSheet(outputs[1], transitionFrames, 'scale=256:-2,tile=6x12', `${name}-transitions`);
  const occludedFrames = findHandAtFaceTimes((await analyseVideo(video)).track).map((time) =>
    lowerBound(tracks.times, time),
  );
  const insetFilter = `crop=${INSET.width}:${INSET.width * 0.75}:${INSET.x}:${INSET.y},tile=8x9`;
  writeContactSheet(outputs[0], selectEvenly(occludedFrames, SHEET_TILE_COUNT), insetFilter, `${name}-hands`);

  const { faces, verdicts } = evaluateBlur(video, JUDGED_FRAME_STRIDE, ...outputs);
  const [showingWithAll, showingWithSigner] = verdicts.map(({ showingFaces }) => showingFaces);
  const leaks = [showingWithAll, showingWithSigner.filter((face) => !isInterpreter(face))];
  Object.assign(row, {
    'faces judged': faces.length,
    'of the interpreter': faces.filter(isInterpreter).length,
    'interpreter showing': showingWithSigner.filter(isInterpreter).length,
    leaks: leaks[0].length,
    'leaks with --keep-signer': leaks[1].length,
  });
  console.log(name, row, JSON.stringify(leaks));
  if (leaks.flat().length > 0 || row['another face spared'] > 0) process.exitCode = 1;
}
console.table(table);
