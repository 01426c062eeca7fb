import { DESCRIPTOR_ROW, FACE_ROW_LENGTH, type FaceTracks } from '../../../src-shared/faces';
import { sum } from '../../../src-shared/numbers';
import type { Span } from '../../../src-shared/span';

/** Part of the cache key. Increment it whenever the face tracker's output changes. */
export const FACE_TRACKER_VERSION = 3;

export const getFaceChunkKey = ({ start, end }: Span): string => `v${FACE_TRACKER_VERSION}-${start}-${end}`;

/** Track id of the row that starts each frame in a chunk's table. Times are relative to the chunk's start. */
export const FRAME_MARKER = -2;

/**
 * Concatenates the chunks' tables and assigns global track ids. Each table starts with the last frame of the previous
 * chunk, which links the tracks that continue.
 */
export function mergeFaceChunks(chunks: Span[], tables: Float32Array[], aspect: number): FaceTracks {
  const rows = new Float32Array(sum(tables.map(({ length }) => length)));
  const times: number[] = [];
  const starts: number[] = [];
  let [rowCount, trackCount] = [0, 0];
  let lastFaces: Float32Array[] = [];
  tables.forEach((table, index) => {
    const globalIds = new Map<number, number>();
    for (let offset = 0; offset < table.length; offset += FACE_ROW_LENGTH) {
      const [time, track, x, y, width] = table.subarray(offset, offset + FACE_ROW_LENGTH);
      if (time < 0) {
        const match = lastFaces.find((row) => Math.hypot(row[2] - x, row[3] - y, row[4] - width) < 0.3 * width);
        if (match && track >= 0) globalIds.set(track, match[1]);
      } else if (track === FRAME_MARKER) {
        times.push(chunks[index].start + time);
        starts.push(rowCount);
        lastFaces = [];
      } else {
        const row = rows.subarray(rowCount * FACE_ROW_LENGTH, ++rowCount * FACE_ROW_LENGTH);
        row.set(table.subarray(offset, offset + FACE_ROW_LENGTH));
        if (track === DESCRIPTOR_ROW) continue;
        row[1] = globalIds.get(track) ?? trackCount++;
        globalIds.set(track, row[1]);
        lastFaces.push(row);
      }
    }
  });
  return {
    aspect,
    times: Int32Array.from(times),
    starts: Int32Array.from([...starts, rowCount]),
    rows: rows.slice(0, rowCount * FACE_ROW_LENGTH),
    unblurredTrackIds: [],
  };
}
