import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { analyseVideo } from '../../../src-main/vision/analyse';
import { trackFaces } from '../../../src-main/vision/track-faces';
import { getCachePath } from '../../../src-main/store/paths';
import { readFaceFrame } from '../../../src-shared/faces';
import { BODY_LANDMARKS, VALUES_PER_FRAME } from '../../../src-shared/track';
import { runCli } from '../../support/cli';
import { SAMPLE } from '../../support/videos';
import { createVideo } from '../../video/support';

/**
 * Returns a predicate that finds any of `positions` as x followed by y, in float32 or in text with four or more
 * decimals.
 */
function createPositionMatcher(positions) {
  const inBinary = new Set(
    positions.map((position) => Buffer.from(Float32Array.from(position).buffer).readBigInt64LE()),
  );
  const firstHalves = new Set([...inBinary].map((bits) => Number(BigInt.asIntN(32, bits))));
  return (bytes) => {
    for (let offset = 0; offset + 8 <= bytes.length; offset++) {
      if (firstHalves.has(bytes.readInt32LE(offset)) && inBinary.has(bytes.readBigInt64LE(offset))) return true;
    }
    const numbers = (bytes.toString('latin1').match(/\d\.\d{4,}/g) ?? []).map(Number);
    return numbers.some((x, i) => positions.some(([u, v]) => Math.hypot(x - u, numbers[i + 1] - v) < 1e-4));
  };
}

const listFiles = (directory) =>
  readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

it('keeps face landmarks out of projects, exports, models, reports and --json', async () => {
  const video = createVideo('talk.mp4', '-t 6 -vf scale=480:-2 -preset ultrafast', '-ss', '5', '-i', SAMPLE.video);
  const directory = dirname(video);
  const resolvePath = (name) => join(directory, name);
  const cues = ['One.', 'Two.', 'Three.', 'Four.', 'Five.', 'Six.'].map(
    (text, i) => `${i + 1}\n00:00:0${i},000 --> 00:00:0${i},900\n${text}\n\n`,
  );
  for (const name of ['talk.srt', 'talk.truth.srt']) writeFileSync(resolvePath(name), cues.join(''));
  const model = resolvePath('mine.signcue-model');
  for (const [index, args] of [
    ['train', 'translate', directory, '-o', model, '--effort', '0.02'],
    ['align', video, '-o', resolvePath('aligned.signcue')],
    ['translate', video, '--model', model, '-o', resolvePath('drafted.signcue')],
    ['blur', video, '--keep-signer'],
    ['batch', directory, '-o', resolvePath('batch')],
  ].entries()) {
    const { status, stdout, stderr } = runCli([...args, '--json', '--device', 'cpu']);
    expect(status, stderr).toBe(0);
    writeFileSync(resolvePath(`printed-${index}.json`), stdout);
  }

  const [{ track }, faces] = [await analyseVideo(video), await trackFaces(video)];
  const positions = [
    ...[...track.times.keys()].flatMap((step) =>
      Array.from({ length: BODY_LANDMARKS.leftShoulder }, (_, point) =>
        [0, 1].map((axis) => track.points[step * VALUES_PER_FRAME + 2 * point + axis]),
      ),
    ),
    ...[...faces.times.keys()].flatMap((frame) => readFaceFrame(faces, frame).faces.map(({ x, y }) => [x, y])),
  ].filter(([x]) => !Number.isNaN(x));
  const containsFacePosition = createPositionMatcher(positions);
  const findLeakingFiles = (paths) => paths.filter((path) => containsFacePosition(readFileSync(path)));

  expect(
    containsFacePosition(Buffer.from(JSON.stringify({ x: positions[5][0].toFixed(4), y: positions[5][1].toFixed(4) }))),
  ).toBe(true);
  for (const kind of ['landmarks', 'faces']) expect(findLeakingFiles(listFiles(getCachePath(kind)))).not.toEqual([]);
  expect(listFiles(directory).length).toBeGreaterThan(12);
  expect(findLeakingFiles(listFiles(directory))).toEqual([]);
});
