import { UserError } from '../../src-shared/errors';
import { SeededRandom } from '../../src-shared/random';
import { OnnxGraph } from './onnx-graph';
import { reshapeTensor } from './stored-tensor';
import { countElements, type TensorElementType, type Tensor, type Weights } from './tensor';
import { createLeaf, isSameShape, type TensorShape, type GraphTensor } from './graph-tensor';

/** Samples one initial value of a parameter. */
export type WeightInitialiser = (random: SeededRandom) => number;

export interface TrainingMode {
  seed: number;
  isFrozen: (name: string) => boolean;
}

/** State shared by all scopes of one network. */
interface BuilderState {
  graph: OnnxGraph;
  weights: Weights;
  training?: TrainingMode;
  /** A GPU's graph avoids the operators that only the CPU has, or that only the CPU computes correctly. */
  isForGpu: boolean;
  parameters: Map<string, GraphTensor>;
  randomInputs: Map<string, (random: SeededRandom) => Tensor>;
}

const squeezeShape = (shape: TensorShape) => shape.filter((size) => size !== 1);

/**
 * Builds a network's graph: its inputs, and its parameters under a dotted name prefix. For inference every parameter
 * must be in `weights`, and becomes a constant. For training, missing parameters are initialised.
 */
export class NetBuilder {
  private constructor(
    readonly state: BuilderState,
    private readonly prefix: string,
  ) {}

  static create(weights: Weights, training?: TrainingMode, { isForGpu = false } = {}): NetBuilder {
    const graph = new OnnxGraph();
    return new NetBuilder(
      { graph, weights: { ...weights }, training, isForGpu, parameters: new Map(), randomInputs: new Map() },
      '',
    );
  }

  get isTraining(): boolean {
    return this.state.training !== undefined;
  }

  /** Returns a builder for the same graph, with `names` appended to the parameter prefix. */
  getScope(...names: (string | number)[]): NetBuilder {
    return new NetBuilder(this.state, `${this.prefix}${names.join('.')}.`);
  }

  /** `name` is not prefixed with the scope. */
  addInput(name: string, shape: TensorShape, type: TensorElementType = 'float32'): GraphTensor {
    const { graph } = this.state;
    const sizes = shape.map((size, axis) => size || `${name}.${axis}`);
    return createLeaf(graph, graph.addInput(name, sizes, type), shape);
  }

  /** Adds an input that the training loop resamples at every step. */
  addRandomInput(shape: TensorShape, type: TensorElementType, sample: (random: SeededRandom) => Tensor): GraphTensor {
    const name = `random/${this.state.randomInputs.size}`;
    this.state.randomInputs.set(name, sample);
    return this.addInput(name, shape, type);
  }

  addConstant(tensor: Tensor): GraphTensor {
    return createLeaf(this.state.graph, this.state.graph.addConstant(tensor), tensor.shape);
  }

  /** Calls with the same name share one parameter. */
  getParameter(shortName: string, shape: TensorShape, initialise: WeightInitialiser): GraphTensor {
    const { graph, weights, training, parameters } = this.state;
    const name = this.prefix + shortName;
    if (!weights[name] && training) {
      const random = new SeededRandom(training.seed, name);
      weights[name] = { data: new Float32Array(countElements(shape)).map(() => initialise(random)), shape };
    }
    const stored = weights[name];
    if (!stored) throw new UserError(`The model has no weights named ${name}.`);
    if (!isSameShape(squeezeShape(stored.shape), squeezeShape(shape))) {
      throw new UserError(`The model's weights ${name} have the shape [${stored.shape}], not [${shape}].`);
    }
    weights[name] = reshapeTensor(stored, shape);
    const value =
      parameters.get(name) ??
      (training && !training.isFrozen(name)
        ? createLeaf(graph, graph.addInput(`weight/${name}`, [...shape]), shape, true)
        : this.addConstant(weights[name]));
    parameters.set(name, value);
    return value;
  }

  serialize(outputs: Record<string, GraphTensor>, weightsDirectory?: string): Uint8Array {
    return this.state.graph.serialize(
      Object.fromEntries(Object.entries(outputs).map(([key, { name }]) => [key, name])),
      weightsDirectory,
    );
  }
}
