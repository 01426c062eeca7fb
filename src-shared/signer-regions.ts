import { clamp, lowerBound, median } from './numbers';
import type { Span } from './span';
import { BODY_LANDMARKS, VALUES_PER_FRAME, type NormalizedBox, type SignerBox, type LandmarkTrack } from './track';

const SAMPLE_MS = 1000;
/** The signing space around the shoulder midpoint, in shoulder widths. */
const SIGNING_SPACE = { side: 1.6, above: 1.3, below: 1.5 };
/** A displacement below this, in shoulder widths, does not start a new region. */
const MOVE_THRESHOLD = 0.45;

interface ShoulderPose {
  x: number;
  y: number;
  size: number;
}

const getMedianPose = (poses: ShoulderPose[]): ShoulderPose => ({
  x: median(poses.map(({ x }) => x)),
  y: median(poses.map(({ y }) => y)),
  size: median(poses.map(({ size }) => size)),
});

export function sliceTrack(track: LandmarkTrack, { start, end }: Span): LandmarkTrack {
  const [from, to] = [lowerBound(track.times, start), lowerBound(track.times, end)];
  return {
    ...track,
    times: track.times.slice(from, to),
    points: track.points.slice(from * VALUES_PER_FRAME, to * VALUES_PER_FRAME),
  };
}

function getShoulderPoses({ times, points }: LandmarkTrack): ShoulderPose[] {
  return Array.from(times, (_, frame) => {
    const [left, right] = [BODY_LANDMARKS.leftShoulder, BODY_LANDMARKS.rightShoulder].map(
      (point) => frame * VALUES_PER_FRAME + 2 * point,
    );
    return {
      x: (points[left] + points[right]) / 2,
      y: (points[left + 1] + points[right + 1]) / 2,
      size: Math.hypot(points[left] - points[right], points[left + 1] - points[right + 1]),
    };
  }).filter(({ size }) => size > 0);
}

/** Median shoulder midpoint and shoulder width during `span`, in frame heights. Undefined without detections. */
export function getMedianShoulderPose(track: LandmarkTrack, span: Span): ShoulderPose | undefined {
  const detectedPoses = getShoulderPoses(sliceTrack(track, span));
  return detectedPoses.length > 0 ? getMedianPose(detectedPoses) : undefined;
}

function getSigningSpaceBox({ x, y, size }: ShoulderPose, aspect: number): NormalizedBox {
  const [left, right] = [-1, 1].map((side) => clamp((x + side * SIGNING_SPACE.side * size) / aspect, 0, 1));
  const [top, bottom] = [y - SIGNING_SPACE.above * size, y + SIGNING_SPACE.below * size].map((edge) =>
    clamp(edge, 0, 1),
  );
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/**
 * Returns piecewise-constant boxes around the signer, for zooming and thumbnails. Intervals without a signer have none.
 */
export function computeSignerRegions(track: LandmarkTrack): SignerBox[] {
  const runs: (Span & { poses: ShoulderPose[] })[] = [];
  for (let start = 0; start < track.durationMs; start += SAMPLE_MS) {
    const end = start + SAMPLE_MS;
    const pose = getMedianShoulderPose(track, { start, end });
    if (!pose) continue;
    const run = runs.at(-1);
    const getDisplacement = (from: ShoulderPose) =>
      Math.hypot(pose.x - from.x, pose.y - from.y, pose.size - from.size) / from.size;
    if (run?.end === start && getDisplacement(run.poses[0]) < MOVE_THRESHOLD) {
      run.poses.push(pose);
      run.end = end;
    } else runs.push({ start, end, poses: [pose] });
  }
  return runs.map(({ start, end, poses }) => ({
    start,
    end,
    box: getSigningSpaceBox(getMedianPose(poses), track.aspect),
  }));
}

export const findSignerBox = (regions: readonly SignerBox[], time: number): NormalizedBox | undefined =>
  regions.find(({ start, end }) => time >= start && time < end)?.box;
