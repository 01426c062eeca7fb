import { clamp } from '../../../src-shared/numbers';
import type { FaceDetection } from '../detectors/face-anchors';
import type { YuvImage } from '../detectors/yuv-crop';
import { getDistance } from '../detectors/region';
import type { FrameSize } from '../../video/filters';
import { LUMA_CHANGE_THRESHOLDS, FrameDifferencer, type LumaSamples } from './frame-difference';
import type { DetectionTile } from '../detectors/face-detector';
import { computeCoveringTiles } from './tiling';

/** Fires after `ms` milliseconds or `frames` frames, whichever comes first. */
class IntervalTimer {
  private last = { ms: -Infinity, frames: Infinity };

  constructor(
    private readonly ms: number,
    private readonly frames: number,
  ) {}

  /** Must be called once per frame. */
  isDue(time: number): boolean {
    if (time - this.last.ms < this.ms && ++this.last.frames < this.frames) return false;
    this.last = { ms: time, frames: 0 };
    return true;
  }
}

/** One scale of the image pyramid. */
interface PyramidLevel {
  scale: number;
  /** Timers for scanning all changed cells, and only strongly changed ones. */
  anyChangeTimer: IntervalTimer;
  strongChangeTimer?: IntervalTimer;
  /** A face at this scale covers at least this many cells. */
  minCellCount: number;
  reference: LumaSamples;
}

/** The finest level scales the frame by `fraction`, to at most `rows` rows. */
const FINEST_LEVEL = { fraction: 0.8, rows: 720 };
const CELL_PIXELS = 12;
/** This many sudden cells indicate a new object, which may extend into an area that was already moving. */
const BURST_CELLS = { upright: 6, sideways: 30 };
const SIDEWAYS_EVERY_MS = { withFace: 2000, without: 250 };
const ROTATIONS = [Math.PI / 2, -Math.PI / 2, Math.PI];

/**
 * Schedules face detection on the regions that changed since they were last scanned. A sudden change is scanned
 * immediately. Continuous motion is scanned every few frames, and new faces are then tracked backward.
 */
export class DetectionScheduler {
  readonly differencer: FrameDifferencer;
  private readonly levels: PyramidLevel[];
  private readonly mediumScale: number;
  private sideways = { ms: -Infinity, rotationIndex: 0, changed: false };

  constructor(size: FrameSize) {
    const shortSide = Math.min(size.width, size.height);
    const finestScale = Math.max(1 / FINEST_LEVEL.fraction, shortSide / FINEST_LEVEL.rows);
    this.mediumScale = Math.max(clamp(shortSide / 120, 2, 3), shortSide / 160);
    this.differencer = new FrameDifferencer(size, CELL_PIXELS * finestScale);
    const largestFaceCells = (0.3 * shortSide) / this.differencer.cellSize;
    this.levels = [
      { scale: shortSide / 64, anyChangeTimer: new IntervalTimer(640, 16), minCellCount: largestFaceCells ** 2 },
      {
        scale: this.mediumScale,
        anyChangeTimer: new IntervalTimer(320, 8),
        strongChangeTimer: new IntervalTimer(80, 4),
        minCellCount: 2,
      },
      { scale: finestScale, anyChangeTimer: new IntervalTimer(640, 16), minCellCount: 1 },
    ].map((level) => ({ ...level, reference: this.differencer.samples.slice() }));
  }

  /** Returns the tiles to scan in this frame, coarsest level first. Must be called once per frame. */
  scheduleTiles(image: YuvImage, time: number, trackedFaces: FaceDetection[]): DetectionTile[] {
    const { differencer } = this;
    differencer.update(image);
    const suddenCells = differencer.suddenCells.filter((cell) =>
      trackedFaces.every((face) => getDistance(differencer.getCellCenter(cell), face) > 0.6 * face.width),
    );
    const isBurst = suddenCells.length >= BURST_CELLS.upright;
    const tiles = this.levels.flatMap((level) => {
      const [isAnyDue, isStrongDue] = [level.anyChangeTimer.isDue(time), level.strongChangeTimer?.isDue(time)];
      if (differencer.isCut) return this.getChangedTiles(level, -1);
      if (isAnyDue) return this.getChangedTiles(level, LUMA_CHANGE_THRESHOLDS.any, suddenCells);
      if (isStrongDue || (isBurst && level.strongChangeTimer))
        return this.getChangedTiles(level, LUMA_CHANGE_THRESHOLDS.strong, suddenCells);
      return suddenCells.length >= level.minCellCount ? this.getChangedTiles(level, Infinity, suddenCells) : [];
    });
    this.sideways.changed ||= tiles.length > 0;
    return [...tiles, ...this.getRotatedTiles(time, suddenCells, trackedFaces.length > 0)];
  }

  /** Returns the tiles still pending after the last frame. */
  flush(): DetectionTile[] {
    return this.levels.flatMap((level) => this.getChangedTiles(level, LUMA_CHANGE_THRESHOLDS.any));
  }

  private getChangedTiles(
    { reference, scale }: PyramidLevel,
    minChange: number,
    suddenCells: number[] = [],
  ): DetectionTile[] {
    const { differencer } = this;
    const cells: number[] = [];
    for (let cell = 0, next = 0; cell < differencer.columns * differencer.rows; cell++) {
      if (cell === suddenCells[next]) next++;
      else if (minChange === Infinity || differencer.getDifference(reference, cell) <= minChange) continue;
      differencer.updateReference(reference, cell);
      cells.push(cell);
    }
    return computeCoveringTiles(cells, differencer, scale);
  }

  /** The detector finds only roughly upright faces, and phone video can have any orientation. */
  private getRotatedTiles(time: number, suddenCells: number[], hasFace: boolean): DetectionTile[] {
    const { differencer, sideways } = this;
    const isRotationDue = sideways.changed && time - sideways.ms >= SIDEWAYS_EVERY_MS[hasFace ? 'withFace' : 'without'];
    const coverCells = (cells: number[], angles: number[]) =>
      computeCoveringTiles(cells, differencer, this.mediumScale).flatMap((tile) =>
        angles.map((angle) => rotateTile(tile, angle)),
      );
    if (!isRotationDue && !differencer.isCut)
      return suddenCells.length >= BURST_CELLS.sideways ? coverCells(suddenCells, ROTATIONS) : [];
    this.sideways = { ms: time, rotationIndex: (sideways.rotationIndex + 1) % ROTATIONS.length, changed: false };
    return coverCells(
      [...Array(differencer.columns * differencer.rows).keys()],
      differencer.isCut ? ROTATIONS : [ROTATIONS[sideways.rotationIndex]],
    );
  }
}

/** The same image region, rotated by a quarter or half turn. */
const rotateTile = (tile: DetectionTile, angle: number): DetectionTile =>
  angle === Math.PI ? { ...tile, angle } : { ...tile, columns: tile.rows, rows: tile.columns, angle };
