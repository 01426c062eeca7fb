import { BODY_LANDMARK_COUNT, VALUES_PER_FRAME } from '../../../src-shared/track';

/**
 * A chunk's detections are one float table with a row per person per frame, in time order. An empty frame has one row
 * whose person is NaN. Times are relative to the chunk's start.
 */
export const DETECTION_COLUMNS = { time: 0, person: 1, activity: 2, points: 3 };
export const DETECTION_ROW_LENGTH = DETECTION_COLUMNS.points + VALUES_PER_FRAME;

const splitRows = (table: Float32Array): Float32Array[] =>
  Array.from({ length: table.length / DETECTION_ROW_LENGTH }, (_, i) =>
    table.subarray(i * DETECTION_ROW_LENGTH, (i + 1) * DETECTION_ROW_LENGTH),
  );

export function groupRowsByPerson(table: Float32Array): Float32Array[][] {
  const people: Float32Array[][] = [];
  for (const row of splitRows(table)) {
    if (!Number.isNaN(row[DETECTION_COLUMNS.person])) (people[row[DETECTION_COLUMNS.person]] ??= []).push(row);
  }
  return people.filter(Boolean);
}

/** The body is estimated less often than the hands. Fills the frames in between by linear interpolation, in place. */
export function interpolateBodyGaps(table: Float32Array): void {
  const hasBody = (row: Float32Array) => !Number.isNaN(row[DETECTION_COLUMNS.points]);
  for (const rows of groupRowsByPerson(table)) {
    rows.forEach((row, i) => {
      if (hasBody(row)) return;
      const before = rows[i - 1];
      let next = i;
      while (next < rows.length && !hasBody(rows[next])) next++;
      const after = rows[next] ?? before;
      const t =
        after === before
          ? 0
          : (row[DETECTION_COLUMNS.time] - before[DETECTION_COLUMNS.time]) /
            (after[DETECTION_COLUMNS.time] - before[DETECTION_COLUMNS.time]);
      for (
        let column = DETECTION_COLUMNS.points;
        column < DETECTION_COLUMNS.points + 2 * BODY_LANDMARK_COUNT;
        column++
      ) {
        row[column] = before[column] + (after[column] - before[column]) * t;
      }
    });
  }
}
