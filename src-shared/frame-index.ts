import { clamp, lowerBound } from './numbers';

/**
 * Maps between timestamps and frame indices. Supports variable frame rates, and compares times in integer milliseconds.
 */
export class FrameIndex {
  private readonly starts: Int32Array;

  constructor(
    private readonly exactStarts: ArrayLike<number>,
    private readonly durationMs: number,
  ) {
    this.starts = Int32Array.from(exactStarts, Math.round);
  }

  static fromFrameRate(fps: number, durationMs: number): FrameIndex {
    const starts = new Float64Array(Math.max(1, Math.round((durationMs * fps) / 1000)));
    return new FrameIndex(
      starts.map((_, frame) => (frame * 1000) / fps),
      durationMs,
    );
  }

  /** Returns the index of the frame displayed at `time`. */
  findFrame(time: number): number {
    return Math.max(0, lowerBound(this.starts, Math.floor(time) + 1) - 1);
  }

  /** One past the last frame is the end of the video. */
  getFrameStart(frame: number): number {
    return frame >= this.starts.length ? this.durationMs : this.starts[Math.max(frame, 0)];
  }

  /** The seek target for `frame`: seeking to its exact start may round down to the previous frame. */
  getFrameMidpoint(frame: number): number {
    const clampedFrame = clamp(frame, 0, this.starts.length - 1);
    return (this.exactStarts[clampedFrame] + (this.exactStarts[clampedFrame + 1] ?? this.durationMs)) / 2;
  }

  snapToFrame(time: number): number {
    const frame = this.findFrame(time);
    const [before, after] = [this.getFrameStart(frame), this.getFrameStart(frame + 1)];
    return time - before <= after - time ? before : after;
  }

  /**
   * Returns the start time of the frame `frameCount` frames from `time`. From inside a frame, -1 gives that frame's
   * start.
   */
  stepFrames(time: number, frameCount: number): number {
    const frame = time >= this.durationMs ? this.starts.length : this.findFrame(time);
    return this.getFrameStart(frame + frameCount + (frameCount < 0 && time > this.getFrameStart(frame) ? 1 : 0));
  }
}
