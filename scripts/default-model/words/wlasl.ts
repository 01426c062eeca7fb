import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { explainFileError } from '../../../src-shared/errors';
import { mean, median } from '../../../src-shared/numbers';
import { BODY_LANDMARKS, VALUES_PER_FRAME, LEFT_HAND_OFFSET, RIGHT_HAND_OFFSET } from '../../../src-shared/track';
import { readSafetensors } from '../../../src-main/nn/safetensors';
import {
  VALUES_PER_HAND,
  getLandmarkY,
  type HandLandmarks,
  type TwoHandPose,
} from '../../../src-main/encoders/words/hands';
import { mirrorPose } from './poses';
import { calibrateSignClips } from './calibrate';
import { createSignClip, type SignClip } from './clip';
import { getHandSideScore, assignHandSides } from './hand-order';

const FIXED_POINT_SCALE = 1024;
const MISSING = -32768;

/**
 * The resolutions of WLASL's videos. The table has only the signer's bounding box, which extends to the bottom of the
 * frame.
 */
const VIDEO_RESOLUTIONS = [
  [320, 180],
  [288, 192],
  [320, 240],
  [640, 360],
  [656, 370],
  [720, 400],
  [736, 414],
  [640, 480],
  [854, 480],
  [720, 540],
  [1280, 720],
  [1920, 1080],
];

// Body position relative to that box, measured on clips that are in both tables.
const SHOULDERS_PER_BOX_WIDTH = 0.49;
const NOSE_BELOW_TOP = 0.58;
const NOSE_RIGHT_OF_CENTRE = 0.07;

type TableRow = Record<string, string>;

/** In frame heights. */
interface BodyReference {
  noseX: number;
  noseY: number;
  shoulderWidth: number;
}

async function readTable(directory: string, name: string, tensor: string, frameValues: number) {
  const path = join(directory, `${name}.tsv`);
  const text = await readFile(path, 'utf8').catch((error) => Promise.reject(explainFileError(error, 'read', path)));
  const [columns, ...lines] = text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split('\t'));
  const { data } = (await readSafetensors(join(directory, `${name}.safetensors`))).tensors[tensor];
  return lines.map((cells) => {
    const row: TableRow = Object.fromEntries(columns.map((column, index) => [column, cells[index]]));
    const frames = Array.from({ length: +row.frames }, (_, index) => {
      const offset = (+row.first + index) * frameValues;
      return data.subarray(offset, offset + frameValues);
    });
    return { row, frames };
  });
}

function decodeHand(
  values: Float32Array,
  offset: number,
  { noseX, noseY, shoulderWidth }: BodyReference,
  aspect = 1,
): HandLandmarks | undefined {
  if (values[offset] === MISSING) return undefined;
  const hand: HandLandmarks = [];
  for (let i = offset; i < offset + VALUES_PER_HAND; i += 2) {
    hand.push(
      ((aspect * values[i]) / FIXED_POINT_SCALE - noseX) / shoulderWidth,
      (values[i + 1] / FIXED_POINT_SCALE - noseY) / shoulderWidth,
    );
  }
  return hand;
}

const inferResolution = (row: TableRow) =>
  VIDEO_RESOLUTIONS.find(([width, height]) => width >= +row.x1 && height >= +row.y1) ?? [+row.x0 + +row.x1, +row.y1];

/** The clips of `hands.tsv`, with WLASL's splits. */
export async function readHandClips(directory: string): Promise<SignClip[]> {
  const table = await readTable(directory, 'hands', 'hands', 2 * VALUES_PER_HAND);
  const recordings = Map.groupBy(table, ({ row }) => `${row.signer} ${inferResolution(row)}`);
  return [...recordings.values()].flatMap((recording) => {
    const [width, height] = inferResolution(recording[0].row);
    const shoulderWidth = (SHOULDERS_PER_BOX_WIDTH * median(recording.map(({ row }) => +row.x1 - +row.x0))) / height;
    const medianCentre = median(recording.map(({ row }) => (+row.x0 + +row.x1) / 2));
    const detections = recording.map(({ row, frames }) => {
      // A single clip's box is biased by the arms, so it is averaged with the median.
      const centre = (medianCentre + (+row.x0 + +row.x1) / 2) / 2;
      const noseX = centre / height + NOSE_RIGHT_OF_CENTRE * shoulderWidth;
      const reference = { noseX, noseY: +row.y0 / height + NOSE_BELOW_TOP * shoulderWidth, shoulderWidth };
      return frames.map(
        (values) =>
          [0, VALUES_PER_HAND].map((offset) => decodeHand(values, offset, reference, width / height)) as TwoHandPose,
      );
    });
    const leftHanded = isLeftHanded(detections.flat());
    const clips = recording.map(({ row }, index) =>
      createSignClip(row, assignHandSides(leftHanded ? detections[index].map(mirrorPose) : detections[index])),
    );
    calibrateSignClips(clips);
    return clips;
  });
}

/** Reads the clips of `body.tsv`. They may duplicate clips of any split of `hands.tsv`. */
export async function readBodyClips(directory: string): Promise<SignClip[]> {
  const table = await readTable(directory, 'body', 'points', VALUES_PER_FRAME);
  return table.flatMap(({ row, frames }) => {
    const getMedianCoordinate = (point: number, axis: number) =>
      median(frames.map((values) => values[2 * point + axis])) / FIXED_POINT_SCALE;
    const shoulderWidth =
      getMedianCoordinate(BODY_LANDMARKS.leftShoulder, 0) - getMedianCoordinate(BODY_LANDMARKS.rightShoulder, 0);
    const reference = {
      noseX: getMedianCoordinate(BODY_LANDMARKS.nose, 0),
      noseY: getMedianCoordinate(BODY_LANDMARKS.nose, 1),
      shoulderWidth,
    };
    const poses = frames.map(
      (values) =>
        [RIGHT_HAND_OFFSET, LEFT_HAND_OFFSET].map((offset) => decodeHand(values, 2 * offset, reference)) as TwoHandPose,
    );
    if (!poses.flat().some(Boolean)) return [];
    return createSignClip(row, isLeftHanded(poses) ? poses.map(mirrorPose) : poses);
  });
}

/** Classifies by the side of the hand that is raised while the other is lowered or out of frame. */
function isLeftHanded(poses: TwoHandPose[]): boolean {
  const sideScores = poses.map((pose) => {
    const [upper, lower] = pose.filter((hand) => hand !== undefined).sort((a, b) => getLandmarkY(a) - getLandmarkY(b));
    return upper && (!lower || getLandmarkY(lower) - getLandmarkY(upper) > 0.3) ? getHandSideScore(upper) : 0;
  });
  return mean(sideScores) > 0.03;
}
