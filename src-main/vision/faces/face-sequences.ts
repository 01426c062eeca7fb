// Joins face tracks that follow each other at one position. A sequence says nothing of who the face belongs to.
import { readFaceFrame, type FaceTracks, type FrameFace } from '../../../src-shared/faces';
import type { Span } from '../../../src-shared/span';
import { getDistance } from '../detectors/region';
import { decodeDescriptor, type Descriptor } from './descriptor';

/** The consecutive frames of one track that share a stored descriptor. */
export interface FaceSample extends Span {
  /** In the first of those frames. */
  face: FrameFace;
  descriptor: Descriptor;
  rowIndices: number[];
}

/** In face widths: how far from the end of a track the track that continues its sequence can start. */
const MAX_JUMP = 0.6;

/** Each sequence holds its samples in time order, with no frame missing between them. */
export function buildFaceSequences(tracks: FaceTracks, durationMs: number): FaceSample[][] {
  const sequences: FaceSample[][] = [];
  let previousFaces: { face: FrameFace; sequence: FaceSample[] }[] = [];
  tracks.times.forEach((start, frame) => {
    const end = tracks.times[frame + 1] ?? durationMs;
    const { faces } = readFaceFrame(tracks, frame);
    const ended = new Set(previousFaces.filter(({ face }) => !faces.some(({ track }) => track === face.track)));
    previousFaces = faces.flatMap((face) => {
      const previous =
        previousFaces.find((other) => other.face.track === face.track) ??
        [...ended].find((other) => getDistance(other.face, face) < MAX_JUMP * face.width);
      if (previous) ended.delete(previous);
      const sequence = previous?.sequence ?? [];
      const descriptor = decodeDescriptor(tracks, face.rowIndex);
      if (descriptor) sequence.push({ start, end, face, descriptor, rowIndices: [] });
      const sample = sequence.at(-1);
      if (sample?.face.track !== face.track) return [];
      if (!previous) sequences.push(sequence);
      sample.end = end;
      sample.rowIndices.push(face.rowIndex);
      return [{ face, sequence }];
    });
  });
  return sequences;
}
