import { BODY_LANDMARK_COUNT, LEFT_HAND_OFFSET, RIGHT_HAND_OFFSET } from '../../../src-shared/track';
import type { Point2D } from '../detectors/region';
import { DETECTION_COLUMNS, DETECTION_ROW_LENGTH, interpolateBodyGaps } from './detection-table';
import { correctPropagatedHands, type TrackedHand } from './hand-tracker';
import type { SignerCandidate } from './multi-person-tracker';

interface Detection {
  time: number;
  /** NaN for a frame without people. */
  person: number;
  activity: number;
  /** Undefined between the body's estimates. */
  body?: Point2D[];
  hands: (TrackedHand | undefined)[];
}

/** Collects a chunk's detections frame by frame, and fills in the landmarks between the networks' estimates. */
export class DetectionTableBuilder {
  private readonly detections: Detection[] = [];

  constructor(
    private readonly startTime: number,
    private readonly toFrameHeights: (point: Point2D) => number[],
  ) {}

  addFrame(time: number, candidates: SignerCandidate[]): void {
    if (candidates.length === 0) this.detections.push({ time, person: NaN, activity: NaN, hands: [] });
    for (const { id, person } of candidates) {
      const body = person.bodyTime === time ? person.body.points.slice(0, BODY_LANDMARK_COUNT) : undefined;
      this.detections.push({ time, person: id, activity: person.activity, body, hands: person.hands });
    }
  }

  build(): Float32Array {
    const { detections } = this;
    const table = new Float32Array(detections.length * DETECTION_ROW_LENGTH).fill(NaN);
    const setPoints = (row: number, firstPoint: number, points: Point2D[] = []): void => {
      const offset = row * DETECTION_ROW_LENGTH + DETECTION_COLUMNS.points + 2 * firstPoint;
      points.forEach((point, index) => table.set(this.toFrameHeights(point), offset + 2 * index));
    };
    detections.forEach(({ time, person, activity, body }, row) => {
      table.set([time - this.startTime, person, activity], row * DETECTION_ROW_LENGTH);
      setPoints(row, 0, body);
    });
    for (const rows of Map.groupBy(detections.keys(), (row) => detections[row].person).values()) {
      [LEFT_HAND_OFFSET, RIGHT_HAND_OFFSET].forEach((firstPoint, side) => {
        const hands = rows.map((row) => detections[row].hands[side]);
        correctPropagatedHands(hands).forEach((points, index) => setPoints(rows[index], firstPoint, points));
      });
    }
    interpolateBodyGaps(table);
    return table;
  }
}
