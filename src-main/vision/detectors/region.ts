export interface Point2D {
  x: number;
  y: number;
}

/** A rotated square: center and side length in pixels, and clockwise angle in radians. */
export interface RotatedRegion extends Point2D {
  sideLength: number;
  angle: number;
}

export const getDistance = (a: Point2D, b: Point2D): number => Math.hypot(a.x - b.x, a.y - b.y);

export const addPoints = (a: Point2D, b: Point2D): Point2D => ({ x: a.x + b.x, y: a.y + b.y });

export const subtractPoints = (a: Point2D, b: Point2D): Point2D => ({ x: a.x - b.x, y: a.y - b.y });

export const interpolatePoints = (a: Point2D, b: Point2D, t = 0.5): Point2D => ({
  x: a.x + (b.x - a.x) * t,
  y: a.y + (b.y - a.y) * t,
});

/** The rotation that makes the vector from `base` to `tip` point up. */
export const getUprightAngle = (base: Point2D, tip: Point2D): number => Math.atan2(tip.x - base.x, base.y - tip.y);

/** Maps region coordinates `u` and `v`, each in [-0.5, 0.5], to image pixels. */
export function toImagePoint({ x, y, sideLength, angle }: RotatedRegion, u: number, v: number): Point2D {
  const cos = sideLength * Math.cos(angle);
  const sin = sideLength * Math.sin(angle);
  return { x: x + u * cos - v * sin, y: y + u * sin + v * cos };
}

/** Maps `count` output rows, each starting with x and y in input pixels, to image pixels. */
export function toImagePoints(region: RotatedRegion, inputSize: number, rows: Float32Array, count: number): Point2D[] {
  const stride = rows.length / count;
  return Array.from({ length: count }, (_, i) =>
    toImagePoint(region, rows[i * stride] / inputSize - 0.5, rows[i * stride + 1] / inputSize - 0.5),
  );
}
