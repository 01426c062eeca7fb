import type { WeightInitialiser, NetBuilder } from '../../nn/net-builder';
import type { GraphTensor } from '../../nn/ops';
import { countElements } from '../../nn/tensor';

const AMPLITUDE = 0.7;

/**
 * A learned position embedding [1, positions, width] for `grid`. It is initialised with sinusoids along each axis: from
 * small random values, a short training run ends before the network can distinguish positions.
 */
export function createPositionEmbedding(net: NetBuilder, name: string, grid: number[], width: number): GraphTensor {
  let elementIndex = 0;
  const sinusoidalInitialiser: WeightInitialiser = () => {
    const [position, channel] = [Math.floor(elementIndex / width), elementIndex++ % width];
    const axis = Math.floor(channel / 2) % grid.length;
    const coordinate = (Math.floor(position / countElements(grid.slice(axis + 1))) % grid[axis]) / grid[axis];
    const frequency = grid[axis] ** (channel / width);
    return AMPLITUDE * Math.sin(Math.PI * (frequency * (coordinate - 0.5) + channel / 2));
  };
  return net.getParameter(name, [1, countElements(grid), width], sinusoidalInitialiser);
}
