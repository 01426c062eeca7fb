import type { FaceDetection } from '../detectors/face-anchors';
import type { YuvImage } from '../detectors/yuv-crop';
import { getDistance, type Point2D } from '../detectors/region';
import type { FrameSize } from '../../video/filters';

const SAMPLES_PER_AXIS = 4;
const SAMPLES_PER_CELL = SAMPLES_PER_AXIS ** 2;
/** Thresholds on a cell's mean absolute luma difference. */
export const LUMA_CHANGE_THRESHOLDS = { any: 4, sudden: 7, strong: 12 };
/** Per-frame decay of the motion history. Without a history, motion after a duplicated frame would count as sudden. */
const MOTION_DECAY = 0.75;
const CUT_CELL_FRACTION = 0.5;

/** SAMPLES_PER_CELL luma samples for each grid cell, in cell order. */
export type LumaSamples = Uint8Array;

/** Computes per-cell luma differences from the previous frame or from reference samples, and detects shot cuts. */
export class FrameDifferencer {
  readonly columns: number;
  readonly rows: number;
  samples: LumaSamples;
  /** Cells whose change is not explained by nearby motion, as when an inset appears. */
  suddenCells: number[] = [];
  isCut = false;
  private readonly offsets: Int32Array;
  /** Each cell's difference from the previous frame. */
  private readonly differences: Float32Array;
  private readonly motionHistory: Float32Array;
  private isFirstFrame = true;

  constructor(
    { width, height }: FrameSize,
    readonly cellSize: number,
  ) {
    this.columns = Math.ceil(width / cellSize);
    this.rows = Math.ceil(height / cellSize);
    const count = this.columns * this.rows;
    this.offsets = new Int32Array(count * SAMPLES_PER_CELL).map((_, i) => {
      const [cell, sample] = [Math.floor(i / SAMPLES_PER_CELL), i % SAMPLES_PER_CELL];
      const toPixel = (cellIndex: number, sampleIndex: number, length: number) =>
        Math.min(Math.floor((cellIndex + (sampleIndex + 0.5) / SAMPLES_PER_AXIS) * cellSize), length - 1);
      const y = toPixel(Math.floor(cell / this.columns), Math.floor(sample / SAMPLES_PER_AXIS), height);
      return y * width + toPixel(cell % this.columns, sample % SAMPLES_PER_AXIS, width);
    });
    this.samples = new Uint8Array(count * SAMPLES_PER_CELL);
    this.differences = new Float32Array(count);
    this.motionHistory = new Float32Array(count);
  }

  update({ data }: YuvImage): void {
    const { offsets, differences, motionHistory, samples: previous } = this;
    const samples = (this.samples = new Uint8Array(offsets.length));
    for (let i = 0; i < offsets.length; i++) samples[i] = data[offsets[i]];
    let changedCellCount = 0;
    this.suddenCells = [];
    for (let cell = 0; cell < differences.length; cell++) {
      differences[cell] = this.isFirstFrame ? 0 : this.getDifference(previous, cell);
      if (differences[cell] > 2 * LUMA_CHANGE_THRESHOLDS.strong) changedCellCount++;
      if (
        differences[cell] > LUMA_CHANGE_THRESHOLDS.sudden &&
        differences[cell] > LUMA_CHANGE_THRESHOLDS.sudden + 2 * this.getNearbyMotion(cell)
      )
        this.suddenCells.push(cell);
    }
    for (let cell = 0; cell < differences.length; cell++)
      motionHistory[cell] = Math.max(differences[cell], MOTION_DECAY * motionHistory[cell]);
    this.isCut = this.isFirstFrame || changedCellCount > CUT_CELL_FRACTION * differences.length;
    this.isFirstFrame = false;
  }

  getDifference(reference: LumaSamples, cell: number): number {
    const { samples } = this;
    let total = 0;
    for (let i = cell * SAMPLES_PER_CELL, end = i + SAMPLES_PER_CELL; i < end; i++)
      total += Math.abs(samples[i] - reference[i]);
    return total / SAMPLES_PER_CELL;
  }

  getCellCenter(cell: number): Point2D {
    return {
      x: ((cell % this.columns) + 0.5) * this.cellSize,
      y: (Math.floor(cell / this.columns) + 0.5) * this.cellSize,
    };
  }

  /** Whether there is motion between `inner` and `outer` face widths from the center of `face`. */
  hasMotionInRing(face: FaceDetection, inner: number, outer: number): boolean {
    return this.motionHistory.some((change, cell) => {
      if (change < LUMA_CHANGE_THRESHOLDS.strong) return false;
      const radius = getDistance(this.getCellCenter(cell), face) / face.width;
      return radius > inner && radius < outer;
    });
  }

  /** Copies the current samples of `cell` into `reference`. */
  updateReference(reference: LumaSamples, cell: number): void {
    for (let i = cell * SAMPLES_PER_CELL, end = i + SAMPLES_PER_CELL; i < end; i++) reference[i] = this.samples[i];
  }

  private getNearbyMotion(cell: number): number {
    const [column, row] = [cell % this.columns, Math.floor(cell / this.columns)];
    let max = 0;
    for (let y = Math.max(row - 2, 0); y <= Math.min(row + 2, this.rows - 1); y++) {
      for (let x = Math.max(column - 2, 0); x <= Math.min(column + 2, this.columns - 1); x++) {
        max = Math.max(max, this.motionHistory[y * this.columns + x]);
      }
    }
    return max;
  }
}
