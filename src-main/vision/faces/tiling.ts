import type { FrameDifferencer } from './frame-difference';
import type { DetectionTile } from '../detectors/face-detector';

/** In image pixels. */
interface PixelRect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** In input pixels. A tile larger than `max` no longer fits the CPU cache. */
const TILE_SIZE = { min: 64, max: 448, multiple: 32 };
/** Context that the network needs around a changed region, and around a face at a tile's edge. */
const MARGIN = 12;
const OVERLAP = 48;
/** Added where an area touches the top or a side of the frame, so that a view holds the mirror image of a cropped face. */
const EDGE_MARGIN = 12;

const roundTileSize = (pixels: number): number =>
  Math.max(TILE_SIZE.min, Math.ceil(pixels / TILE_SIZE.multiple) * TILE_SIZE.multiple);

const union = (a: PixelRect, b: PixelRect): PixelRect => ({
  left: Math.min(a.left, b.left),
  top: Math.min(a.top, b.top),
  right: Math.max(a.right, b.right),
  bottom: Math.max(a.bottom, b.bottom),
});

/** The centers and common size of the fewest tiles that cover [from, to]. */
function tileAxis(from: number, to: number, scale: number): { centers: number[]; size: number } {
  const length = (to - from) / scale + 2 * MARGIN;
  const count = Math.max(1, Math.ceil((length - OVERLAP) / (TILE_SIZE.max - OVERLAP)));
  const size = roundTileSize((length + (count - 1) * OVERLAP) / count);
  const stride = count > 1 ? ((length - size) / (count - 1)) * scale : 0;
  return { size, centers: Array.from({ length: count }, (_, i) => (from + to) / 2 + (i - (count - 1) / 2) * stride) };
}

/** Returns tiles that cover `cells`, which must be ascending. Areas are merged when one tile costs less than two. */
export function computeCoveringTiles(
  cells: number[],
  { columns, cellSize }: FrameDifferencer,
  scale: number,
): DetectionTile[] {
  const getCost = ({ left, top, right, bottom }: PixelRect) =>
    Math.max(TILE_SIZE.min, (right - left) / scale + 3 * MARGIN) *
    Math.max(TILE_SIZE.min, (bottom - top) / scale + 3 * MARGIN);
  const areas: PixelRect[] = [];
  for (let first = 0, last = 0; first < cells.length; first = ++last) {
    while (cells[last + 1] === cells[last] + 1 && cells[last + 1] % columns !== 0) last++;
    const [left, top] = [(cells[first] % columns) * cellSize, Math.floor(cells[first] / columns) * cellSize];
    let area = { left, top, right: left + (last - first + 1) * cellSize, bottom: top + cellSize };
    for (
      let index;
      (index = areas.findIndex((other) => getCost(union(area, other)) <= getCost(area) + getCost(other))) >= 0;
    ) {
      area = union(area, areas.splice(index, 1)[0]);
    }
    areas.push(area);
  }
  return areas.flatMap(({ left, top, right, bottom }) => {
    const getMargin = (touchesEdge: boolean) => (touchesEdge ? EDGE_MARGIN * scale : 0);
    const horizontal = tileAxis(
      left - getMargin(left === 0),
      right + getMargin(right > (columns - 0.5) * cellSize),
      scale,
    );
    const vertical = tileAxis(top - getMargin(top === 0), bottom, scale);
    return vertical.centers.flatMap((y) =>
      horizontal.centers.map((x) => ({ x, y, columns: horizontal.size, rows: vertical.size, scale, angle: 0 })),
    );
  });
}
