import type { ChunkControl, ChunkTask } from '../chunks/chunks';
import { fitEvenSize } from '../../video/encode';
import { streamFrames } from '../../video/frames';
import { getScaleFilters } from '../../video/filters';
import { FaceDetector } from '../detectors/face-detector';
import { createLandmarkNetworks, type RunNetwork } from '../detectors/networks';
import { MultiFaceTracker } from './multi-face-tracker';
import { computeMeanDifference, encodeDescriptor } from './descriptor';
import type { FaceObservation } from './face-tracker';
import { smoothFaceTrack } from './smooth-tracks';
import { FRAME_MARKER } from './merge-chunks';

const MAX_HEIGHT = 1080;
/** Frames on both sides of the chunk are processed too, for faces that are first detected there. */
const OVERLAP_MS = 480;
/** A face's descriptor is stored at this interval, and sooner if it differs from the stored one by this many levels. */
const DESCRIPTOR_UPDATE = { intervalMs: 160, minDifference: 6 };

const isDescriptorStale = (stored: FaceObservation, current: FaceObservation): boolean =>
  current.time - stored.time >= DESCRIPTOR_UPDATE.intervalMs ||
  computeMeanDifference(stored.descriptor, current.descriptor) >= DESCRIPTOR_UPDATE.minDifference;

/**
 * Tracks the faces in every frame of `chunk`. Returns a table of FACE_ROW_LENGTH columns, with positions in frame
 * heights.
 */
export async function trackFacesInChunk(
  runNetwork: RunNetwork,
  { video, info, chunk, allowsHardwareDecoding }: ChunkTask,
  { signal, onFrame }: ChunkControl = {},
): Promise<Float32Array> {
  const size = fitEvenSize(info, MAX_HEIGHT);
  const span = { start: Math.max(0, chunk.start - OVERLAP_MS), end: chunk.end + OVERLAP_MS };
  const networks = { ...createLandmarkNetworks(runNetwork), detector: new FaceDetector(runNetwork) };
  const tracker = new MultiFaceTracker(networks, size);
  const times: number[] = [];
  const request = {
    span,
    stepMs: 1,
    filters: getScaleFilters(info, size),
    size,
    pixelFormat: 'yuv420p',
    allowsHardwareDecoding,
    signal,
  } as const;
  for await (const { time, data } of streamFrames(video, info, request)) {
    await tracker.update(data, time);
    times.push(time);
    onFrame?.(time);
  }

  const [scaleX, scaleY] = [info.width / info.height / size.width, 1 / size.height];
  const frames = times.map(() => [[FRAME_MARKER, 0, 0, 0, 0, 0]]);
  let track = -1;
  for (const observations of await tracker.finish()) {
    let stored = observations[0];
    smoothFaceTrack(observations).forEach((sighting, index) => {
      const { frameIndex, startsNewTrack, x, y, width, angle, score } = sighting;
      const isTrackStart = index === 0 || startsNewTrack;
      if (isTrackStart) track++;
      frames[frameIndex].push([track, x * scaleX, y * scaleY, width * scaleY, angle, score]);
      const isChunkStart = times[frameIndex - 1] < chunk.start && times[frameIndex] >= chunk.start;
      if (!isTrackStart && !isChunkStart && !isDescriptorStale(stored, sighting)) return;
      stored = sighting;
      frames[frameIndex].push(...encodeDescriptor(sighting.descriptor));
    });
  }
  const isInChunk = (frameIndex: number) =>
    times[frameIndex] < chunk.end && (times[frameIndex + 1] ?? times[frameIndex]) >= chunk.start;
  return Float32Array.from(
    frames.flatMap((rows, frameIndex) =>
      isInChunk(frameIndex) ? rows.flatMap((row) => [times[frameIndex] - chunk.start, ...row]) : [],
    ),
  );
}
