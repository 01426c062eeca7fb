// Pre- and post-processing for YOLOX-tiny. OpenMMLab's export includes non-maximum suppression.
import { clamp } from '../../../src-shared/numbers';
import type { FloatTensor } from '../../nn/tensor';
import type { FrameSize } from '../../video/filters';
import type { PixelBounds } from '../detectors/crop-geometry';
import type { ImageInputFormat, SamplingGrid } from './resample';

const INPUT_SIZE = 416;
const MIN_SCORE = 0.3;
/** Left, top, right, bottom and score. */
const ROW_LENGTH = 5;

export const DETECTOR_INPUT_FORMAT: ImageInputFormat = {
  width: INPUT_SIZE,
  height: INPUT_SIZE,
  paddingValue: 114,
  means: [0, 0, 0],
  stdDevs: [1, 1, 1],
};

export const findDetectionsTensor = (outputs: FloatTensor[]): FloatTensor | undefined =>
  outputs.find(({ shape }) => shape.length === 3 && shape[2] === ROW_LENGTH);

const getLetterboxScale = ({ width, height }: FrameSize) => Math.min(INPUT_SIZE / width, INPUT_SIZE / height);

export function getDetectorGrid(frame: FrameSize): SamplingGrid {
  const getSamplePositions = (length: number) => {
    const scaled = Math.floor(length * getLetterboxScale(frame));
    return Array.from({ length: scaled }, (_, index) => clamp(((index + 0.5) * length) / scaled - 0.5, 0, length - 1));
  };
  return { rows: getSamplePositions(frame.height), columns: getSamplePositions(frame.width) };
}

const getArea = ({ left, top, right, bottom }: PixelBounds) => Math.max(0, right - left) * Math.max(0, bottom - top);

function computeIou(a: PixelBounds, b: PixelBounds): number {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const intersection = getArea({ left, top, right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) });
  return intersection / (getArea(a) + getArea(b) - intersection);
}

/**
 * Returns the largest person's box, or the full frame if there is none. Given `signer`, returns the box with the
 * highest IoU among those that span its center, since a neighbour can be larger.
 */
export function choosePerson({ data }: FloatTensor, frame: FrameSize, signer?: PixelBounds): PixelBounds {
  const people: PixelBounds[] = [];
  for (let index = 0; index < data.length; index += ROW_LENGTH) {
    const [left, top, right, bottom] = data
      .subarray(index, index + ROW_LENGTH)
      .map((value) => value / getLetterboxScale(frame));
    if (data[index + ROW_LENGTH - 1] > MIN_SCORE) people.push({ left, top, right, bottom });
  }
  const scorePerson = (person: PixelBounds) => {
    if (!signer) return getArea(person);
    const centerX = (signer.left + signer.right) / 2;
    return person.left < centerX && centerX < person.right ? computeIou(person, signer) : 0;
  };
  const [best] = people.filter((person) => scorePerson(person) > 0).sort((a, b) => scorePerson(b) - scorePerson(a));
  return best ?? { left: 0, top: 0, right: frame.width, bottom: frame.height };
}
