// Bilinear resampling and normalisation as a graph, so that a GPU receives bytes. It gathers rows and then columns,
// because WebGPU has no GridSample for this opset.
import type { NetBuilder } from '../../nn/net-builder';
import { ONNX_DATA_TYPES } from '../../nn/onnx-graph';
import { add, addOnnxOp, div, DYNAMIC, gatherRows, mul, reshape, sub, transpose, type GraphTensor } from '../../nn/ops';
import type { InputFeeds } from '../../nn/session';
import type { FrameSize } from '../../video/filters';

/** Interleaved RGB bytes in row-major order. */
export interface RgbImage extends FrameSize {
  data: Uint8Array;
}

/** The source coordinate of each output row and column. The output beyond their ends is padding. */
export interface SamplingGrid {
  rows: number[];
  columns: number[];
}

/** A network's input: BGR planes of (value − mean) / stdDev. */
export interface ImageInputFormat extends FrameSize {
  /** The value of the padding, and of pixels outside the frame. */
  paddingValue: number;
  means: number[];
  stdDevs: number[];
}

const NEIGHBOURS = [0, 1];
/** The byte of an RGB pixel that each output plane takes. */
const BGR_OFFSETS = [2, 1, 0];

/** Interpolates between rows of `table` [rowCount, rowLength], which gives [batch, outputLength, rowLength]. */
function interpolateRows(net: NetBuilder, table: GraphTensor, name: string, outputLength: number): GraphTensor {
  const [first, second] = NEIGHBOURS.map((neighbour) =>
    mul(
      gatherRows(table, net.addInput(`${name}Indices${neighbour}`, [DYNAMIC, outputLength], 'int32')),
      net.addInput(`${name}Weights${neighbour}`, [DYNAMIC, outputLength, 1]),
    ),
  );
  return add(first, second);
}

/** From the inputs of `createResamplerFeeds` to [batch, 3, height, width]. */
export function buildResampler(net: NetBuilder, format: ImageInputFormat): GraphTensor {
  const { width, height, paddingValue } = format;
  const bytes = net.addInput('frames', [DYNAMIC, DYNAMIC], 'uint8'); // [batch × frameHeight, frameWidth × 3]
  // Taps outside the frame have weight 0, which gives `paddingValue` once it is added again.
  const frames = sub(addOnnxOp('Cast', [bytes], bytes.shape, { to: ONNX_DATA_TYPES.float32 }), paddingValue);
  const rows = interpolateRows(net, frames, 'row', height); // [batch, height, frameWidth × 3]
  const columns = interpolateRows(net, reshape(transpose(rows), [-1, height]), 'column', 3 * width);
  const bgr = transpose(reshape(columns, [DYNAMIC, 3, width, height]));
  const addPlaneConstant = (values: number[]) => net.addConstant({ data: Float32Array.from(values), shape: [3, 1, 1] });
  return div(
    add(bgr, addPlaneConstant(format.means.map((mean) => paddingValue - mean))),
    addPlaneConstant(format.stdDevs),
  );
}

/**
 * The table rows and weights of the two neighbours of each frame's `positions`, along an axis of `inputLength` pixels.
 * A pixel has one table row for each of `channelOffsets`, and the output has one block for each.
 */
function createTapFeeds(
  name: string,
  positions: number[][],
  [inputLength, outputLength]: number[],
  channelOffsets = [0],
): InputFeeds {
  const channelCount = channelOffsets.length;
  const shape = [positions.length, channelCount * outputLength];
  const feeds: InputFeeds = {};
  for (const neighbour of NEIGHBOURS) {
    const indices = new Int32Array(shape[0] * shape[1]);
    const weights = new Float32Array(indices.length);
    positions.forEach((framePositions, frame) =>
      framePositions.forEach((position, index) => {
        const pixel = Math.floor(position) + neighbour;
        if (pixel < 0 || pixel >= inputLength) return;
        channelOffsets.forEach((offset, channel) => {
          const outputIndex = (frame * channelCount + channel) * outputLength + index;
          indices[outputIndex] = (frame * inputLength + pixel) * channelCount + offset;
          weights[outputIndex] = 1 - Math.abs(position - pixel);
        });
      }),
    );
    feeds[`${name}Indices${neighbour}`] = { data: indices, shape };
    feeds[`${name}Weights${neighbour}`] = { data: weights, shape: [...shape, 1] };
  }
  return feeds;
}

/** `frames` have one size, and each has its own grid. */
export function createResamplerFeeds(frames: RgbImage[], grids: SamplingGrid[], output: FrameSize): InputFeeds {
  const [{ width, height }] = frames;
  return {
    frames: {
      data: frames.length === 1 ? frames[0].data : Buffer.concat(frames.map(({ data }) => data)),
      shape: [frames.length * height, 3 * width],
    },
    ...createTapFeeds(
      'row',
      grids.map(({ rows }) => rows),
      [height, output.height],
    ),
    ...createTapFeeds(
      'column',
      grids.map(({ columns }) => columns),
      [width, output.width],
      BGR_OFFSETS,
    ),
  };
}
