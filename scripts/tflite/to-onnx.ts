import type { OnnxGraph } from '../../src-main/nn/onnx-graph';
import { YUV_TO_RGB } from '../../src-main/vision/detectors/yuv-crop';
import { sum } from '../../src-shared/numbers';
import type { TfliteOperatorName, TfliteModel, TfliteOperator, TfliteTensor } from './read';

const RELU = 1;
const RELU6 = 3;

const toChannelsFirst = <T>([batch, height, width, channels]: T[]): T[] => [batch, channels, height, width];

/** [out, h, w, in] becomes [out, in, h, w]. */
function toChannelsFirstKernel({ shape, values }: TfliteTensor): Float32Array {
  const [, height, width, channels] = shape;
  const cells = height * width;
  return values.map((_, i) => {
    const within = i % (cells * channels);
    return values[i - within + (within % cells) * channels + Math.floor(within / cells)];
  });
}

function computeSamePadding({ inputs: [input], output, options }: TfliteOperator, kernel: number[]) {
  const strides = [options.readInt(2), options.readInt(1)];
  const total = kernel.map((size, axis) =>
    Math.max(0, (output.shape[axis + 1] - 1) * strides[axis] + size - input.shape[axis + 1]),
  );
  const pads = [...total.map((size) => size >> 1), ...total.map((size) => size - (size >> 1))];
  return { kernel_shape: kernel, strides, pads };
}

/**
 * Changes the first convolution of `model`, which takes RGB in [`minValue`, 1], to take YUV, and returns the YUV levels
 * to subtract from its input. Those levels are RGB 0, so the convolution's zero padding keeps its meaning.
 */
function foldColorConversion(model: TfliteModel, minValue: number): number[] {
  const { black, matrix } = YUV_TO_RGB;
  const range = 1 - minValue;
  const [, kernel] = model.operators.filter(({ name }) => name === 'conv')[0].inputs;
  kernel.values = kernel.values.map((_, i, values) =>
    sum(matrix.map((weights, channel) => range * weights[i % 3] * values[i - (i % 3) + channel])),
  );
  return black.with(0, black[0] - minValue / (range * matrix[0][0]));
}

export interface ConversionOptions {
  /** The model takes RGB values from this to 1. */
  minValue: number;
  /** A fully convolutional model then accepts any height and width divisible by its strides. */
  anySize?: boolean;
}

/**
 * Adds `model` to `graph`, channels first, and returns its outputs. The input is `image`: bytes of shape [batch, (y, u,
 * v), rows, columns].
 */
export function convertTflite(
  graph: OnnxGraph,
  model: TfliteModel,
  { minValue, anySize }: ConversionOptions,
): string[] {
  for (const { name, inputs, output } of model.operators) if (name === 'dequantize') output.values = inputs[0].values;
  const imageSize = anySize ? ['rows', 'columns'] : model.input.shape.slice(1, 3);
  const bytes = graph.addInput('image', ['batch', 3, ...imageSize], 'uint8');
  const levels = graph.addConstant({ data: Float32Array.from(foldColorConversion(model, minValue)), shape: [3, 1, 1] });
  const image = graph.addNode('Sub', [graph.addNode('DequantizeLinear', [bytes, graph.addScalar(1)]), levels]);
  const names = new Map([[model.input, image]]);
  const getValueName = (tensor: TfliteTensor) =>
    names.get(tensor) ?? graph.addConstant({ data: tensor.values, shape: tensor.shape });
  const toIntegers = (tensor: TfliteTensor) => [...tensor.values];

  const activate = (kind: number, x: string) => {
    if (kind === RELU6) return graph.addNode('Clip', [x, graph.addScalar(0), graph.addScalar(6)]);
    return kind === RELU ? graph.addNode('Relu', [x]) : x;
  };
  const convolve = (operator: TfliteOperator, shape: number[], group: number) => {
    const [input, kernel, bias] = operator.inputs;
    const weights = graph.addConstant({ data: toChannelsFirstKernel(kernel), shape });
    return graph.addNode('Conv', [getValueName(input), weights, getValueName(bias)], {
      group,
      ...computeSamePadding(operator, shape.slice(2)),
    });
  };
  const scaleChannels = (x: string, data: Float32Array) =>
    graph.addNode('Conv', [x, graph.addConstant({ data, shape: [data.length, 1, 1, 1] })], { group: data.length });
  const getScales = (input: TfliteTensor, output: TfliteTensor) => {
    const scales = toChannelsFirst(output.shape.map((size, axis) => size / input.shape[axis]));
    return graph.addConstant({ data: Float32Array.from(scales), shape: [4] });
  };
  // In a shape, 0 copies the input's dimension.
  const reshapeBatch = (x: string, shape: number[]) =>
    graph.addNode('Reshape', [x, graph.addIntegers(shape.with(0, 0))]);

  const convert: Record<Exclude<TfliteOperatorName, 'dequantize'>, (operator: TfliteOperator) => string> = {
    add: ({ inputs, options }) => activate(options.readByte(0), graph.addNode('Add', inputs.map(getValueName))),
    concatenation: ({ inputs, options, output }) =>
      graph.addNode('Concat', inputs.map(getValueName), { axis: output.shape.length === 4 ? 1 : options.readInt(0) }),
    conv: (operator) =>
      activate(operator.options.readByte(3), convolve(operator, toChannelsFirst(operator.inputs[1].shape), 1)),
    depthwise: (operator) => {
      const [, height, width, channels] = operator.inputs[1].shape;
      return activate(operator.options.readByte(4), convolve(operator, [channels, 1, height, width], channels));
    },
    fullyConnected: ({ inputs, options }) =>
      activate(options.readByte(0), graph.addNode('Gemm', inputs.map(getValueName), { transB: 1 })),
    logistic: ({ inputs }) => graph.addNode('Sigmoid', inputs.map(getValueName)),
    maxPool: (operator) => {
      const window = computeSamePadding(operator, [operator.options.readInt(4), operator.options.readInt(3)]);
      return activate(
        operator.options.readByte(5),
        graph.addNode('MaxPool', operator.inputs.map(getValueName), window),
      );
    },
    mean: ({ inputs: [input], output }) =>
      reshapeBatch(graph.addNode('GlobalAveragePool', [getValueName(input)]), output.shape),
    pad: ({ inputs: [input, padding] }) => {
      const side = (parity: number) => toChannelsFirst(toIntegers(padding).filter((_, i) => i % 2 === parity));
      return graph.addNode('Pad', [getValueName(input), graph.addIntegers([...side(0), ...side(1)])]);
    },
    // As two convolutions, it stays in the runtime's blocked layout and runs about twice as fast as PRelu.
    prelu: ({ inputs: [input, slope] }) =>
      graph.addNode('Add', [
        scaleChannels(getValueName(input), slope.values),
        scaleChannels(
          graph.addNode('Relu', [getValueName(input)]),
          slope.values.map((a) => 1 - a),
        ),
      ]),
    relu: ({ inputs }) => graph.addNode('Relu', inputs.map(getValueName)),
    reshape: ({ inputs: [input], output }) => {
      const x =
        input.shape.length === 4
          ? graph.addNode('Transpose', [getValueName(input)], { perm: [0, 2, 3, 1] })
          : getValueName(input);
      return reshapeBatch(x, anySize ? output.shape.with(1, -1) : output.shape);
    },
    resizeBilinear: ({ inputs: [input], output, options }) =>
      graph.addNode('Resize', [getValueName(input), '', getScales(input, output)], {
        mode: 'linear',
        coordinate_transformation_mode: options.readByte(3)
          ? 'half_pixel'
          : options.readByte(2)
            ? 'align_corners'
            : 'asymmetric',
      }),
    stridedSlice: ({ inputs: [input, begin], output }) => {
      const first = toIntegers(begin)[3];
      return graph.addNode('Slice', [
        getValueName(input),
        ...[first, first + output.shape[3], 1].map((n) => graph.addIntegers([n])),
      ]);
    },
  };

  for (const operator of model.operators) {
    if (operator.name !== 'dequantize') names.set(operator.output, convert[operator.name](operator));
  }
  return model.outputs.map(getValueName);
}
