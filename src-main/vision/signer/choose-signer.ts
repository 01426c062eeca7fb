import { median, sum } from '../../../src-shared/numbers';
import { BODY_LANDMARKS, VALUES_PER_FRAME, type LandmarkTrack } from '../../../src-shared/track';
import { getDistance, type Point2D } from '../detectors/region';
import { DETECTION_COLUMNS, DETECTION_ROW_LENGTH, groupRowsByPerson } from './detection-table';
import type { VideoChunk } from '../chunks/chunks';

/** A position where a person appears repeatedly. Interpreters stay in one position; people in a programme do not. */
interface PositionCluster {
  neck: Point2D;
  shoulderWidth: number;
  activity: number;
  frameCount: number;
}

interface ViterbiState {
  /** Undefined for the no-signer state. */
  cluster?: PositionCluster;
  /** Offset of the person's row in the chunk's table. */
  row: number;
  score: number;
  previous?: ViterbiState;
}

/** Weight of the current activity in a frame's reward. The remainder goes to the cluster's mean activity. */
const CURRENT_ACTIVITY_WEIGHT = 0.3;
/** The no-signer reward is `fraction` of the main cluster's mean activity, and at least `min`, just above fidgeting. */
const NO_SIGNER_REWARD = { fraction: 0.2, min: 0.03 };
const SWITCH_COST = 6;
/** Idle pseudo-count added to every cluster, so that a brief gesture does not get a high mean activity. */
const IDLE_PRIOR_FRAMES = 12;

function getMedianPosition(rows: Float32Array[]): Pick<PositionCluster, 'neck' | 'shoulderWidth'> {
  const [left, right] = [BODY_LANDMARKS.leftShoulder, BODY_LANDMARKS.rightShoulder].map((point) => {
    const [x, y] = [0, 1].map((axis) => median(rows.map((row) => row[DETECTION_COLUMNS.points + 2 * point + axis])));
    return { x, y };
  });
  return { neck: { x: (left.x + right.x) / 2, y: (left.y + right.y) / 2 }, shoulderWidth: getDistance(left, right) };
}

/** Returns a map from person id to cluster for each table. */
function clusterPositions(tables: Float32Array[]): Map<number, PositionCluster>[] {
  const clusters: PositionCluster[] = [];
  const assignCluster = (rows: Float32Array[]) => {
    const position = getMedianPosition(rows);
    const isMatch = ({ neck, shoulderWidth }: PositionCluster) =>
      getDistance(neck, position.neck) < 0.5 * shoulderWidth &&
      Math.abs(Math.log(position.shoulderWidth / shoulderWidth)) < 0.3;
    const cluster =
      clusters.find(isMatch) ??
      clusters[clusters.push({ ...position, activity: 0, frameCount: IDLE_PRIOR_FRAMES }) - 1];
    cluster.activity += sum(rows.map((row) => row[DETECTION_COLUMNS.activity]));
    cluster.frameCount += rows.length;
    return [rows[0][DETECTION_COLUMNS.person], cluster] as const;
  };
  return tables.map((table) => new Map(groupRowsByPerson(table).map(assignCluster)));
}

const createState = (score: number, cluster?: PositionCluster, row = 0): ViterbiState => ({
  cluster,
  row,
  score,
  previous: undefined,
});

const hasCluster = (cluster: PositionCluster | undefined, states: ViterbiState[]) =>
  states.some((state) => state.cluster === cluster);

/** A switch costs SWITCH_COST, except when a person has just entered or left the frame. */
function linkBestPredecessor(state: ViterbiState, currentStates: ViterbiState[], previousStates: ViterbiState[]): void {
  const { cluster } = state;
  const isNew = !hasCluster(cluster, previousStates);
  let best = -Infinity;
  for (const previous of previousStates) {
    const isFree =
      previous.cluster === cluster ||
      ((!cluster || isNew) && (!previous.cluster || !hasCluster(previous.cluster, currentStates)));
    const score = previous.score - (isFree ? 0 : SWITCH_COST);
    if (state.previous && score <= best) continue;
    best = score;
    state.previous = previous;
  }
  state.score += best;
}

/**
 * Selects the signer, or none, in each frame by Viterbi decoding over the whole video. `points` is [frames,
 * FRAME_VALUES], NaN without a signer.
 */
export function chooseSigner(chunks: VideoChunk[], tables: Float32Array[]): Pick<LandmarkTrack, 'times' | 'points'> {
  const clusters = clusterPositions(tables);
  const [main] = clusters.flatMap((byPerson) => [...byPerson.values()]).sort((a, b) => b.activity - a.activity);
  const noSignerReward = Math.max(
    NO_SIGNER_REWARD.min,
    main ? (NO_SIGNER_REWARD.fraction * main.activity) / main.frameCount : 0,
  );
  const times: number[] = [];
  const firstFrames: number[] = [];
  let states = [createState(0)];

  tables.forEach((table, index) => {
    const { start, box } = chunks[index];
    firstFrames.push(times.length);
    for (let row = 0; row < table.length;) {
      const time = table[row + DETECTION_COLUMNS.time];
      times.push(start + time);
      const currentStates = [createState(box ? -SWITCH_COST : noSignerReward)];
      do {
        const cluster = clusters[index].get(table[row + DETECTION_COLUMNS.person]);
        const activityReward = CURRENT_ACTIVITY_WEIGHT * table[row + DETECTION_COLUMNS.activity];
        if (cluster)
          currentStates.push(
            createState(
              activityReward + ((1 - CURRENT_ACTIVITY_WEIGHT) * cluster.activity) / cluster.frameCount,
              cluster,
              row,
            ),
          );
        row += DETECTION_ROW_LENGTH;
      } while (table[row + DETECTION_COLUMNS.time] === time);
      for (const state of currentStates) linkBestPredecessor(state, currentStates, states);
      states = currentStates;
    }
  });

  const points = new Float32Array(times.length * VALUES_PER_FRAME).fill(NaN);
  let chosen: ViterbiState | undefined = states.reduce((best, state) => (state.score > best.score ? state : best));
  for (let frame = times.length - 1, index = tables.length - 1; chosen && frame >= 0; frame--) {
    while (frame < firstFrames[index]) index--;
    const { cluster, row } = chosen;
    if (cluster)
      points.set(
        tables[index].subarray(row + DETECTION_COLUMNS.points, row + DETECTION_ROW_LENGTH),
        frame * VALUES_PER_FRAME,
      );
    chosen = chosen.previous;
  }
  return { times: Int32Array.from(times), points };
}
