// Blurs every shared video. Each shows one signer, so a frame without a blur is blank or a leak, and a second blur is a
// false positive. MTCNN checks one frame per second.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { blurVideo } from '../../src-main/jobs/blur';
import { trackFaces } from '../../src-main/vision/track-faces';
import { readFaceFrame } from '../../src-shared/faces';
import { sum } from '../../src-shared/numbers';
import { getSharedPath } from '../support/files';
import { evaluateBlur } from './blur-judge';
import { runTimed } from './measure';

const EVERY_NTH_FRAME = 25;
const videos = ['episodes', 'unlabelled'].flatMap((directory) =>
  readdirSync(getSharedPath('data', directory))
    .filter((name) => name.endsWith('.mp4'))
    .map((name) => [name, getSharedPath('data', directory, name)]),
);
const areApart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) > 0.7 * Math.max(a.width, b.width);

const directory = mkdtempSync(join(tmpdir(), 'signcue-blur-'));
process.env.SIGNCUE_HOME = directory;
const table = {};
for (const [name, video] of videos) {
  const { output, reviewIntervals, seconds, cpu } = await runTimed(() =>
    blurVideo({ video, output: join(directory, name) }),
  );
  const tracks = await trackFaces(video);
  const frames = [...tracks.times.keys()].map((frame) => readFaceFrame(tracks, frame).faces);
  const { withFace, verdicts } = evaluateBlur(video, EVERY_NTH_FRAME, output);
  const [{ showing, foundAgain }] = verdicts;
  table[name] = {
    frames: frames.length,
    'no blur': frames.filter((faces) => faces.length === 0).length,
    'a second blur': frames.filter((faces) => faces.some((face) => areApart(face, faces[0]))).length,
    judged: withFace,
    'face showing': showing.length,
    'still detected': foundAgain.length,
    'to check': reviewIntervals.length,
    'clock, s': Math.round(seconds),
    'CPU, s': Math.round(cpu),
  };
  const flagged = [...new Set([...showing, ...foundAgain])];
  console.log(
    `${name}: ${Object.values(table[name]).join(' ')}${flagged.length > 0 ? `; look at frames ${flagged}` : ''}`,
  );
  rmSync(output);
}
const rows = Object.values(table);
table.all = Object.fromEntries(Object.keys(rows[0]).map((key) => [key, sum(rows.map((row) => row[key]))]));
console.table(table);
rmSync(directory, { recursive: true });
