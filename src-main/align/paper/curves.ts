import type { DeviceOption } from '../../../src-shared/device';
import { UserError } from '../../../src-shared/errors';
import type { JobControl } from '../../../src-shared/progress';
import { shiftSpan, type Span } from '../../../src-shared/span';
import { createTokenFeeds, addTokenInputs } from '../../encoders/text/tokens';
import { openInferenceSession } from '../../nn/inference';
import type { NetBuilder } from '../../nn/net-builder';
import { DYNAMIC, sigmoid } from '../../nn/ops';
import type { OnnxSession } from '../../nn/session';
import type { CueCurve } from './dtw';
import { buildTextEncoder, buildVideoDecoder, type PaperConfig, type PaperModel, type PaperVideo } from './model';
import { createQueryTokeniser, type CueQuery } from './queries';
import { createWindowFeeds, createInputWindow } from './input-windows';
import { getSpanMidpoint, WINDOW_ROWS } from './window';

const BATCH_SIZE = 16;

export interface PaperRunOptions {
  device?: DeviceOption;
  threads?: number;
}

export interface CueQueryWithPrior extends CueQuery {
  prior: Span;
}

/** An inference session for a trained paper network. */
export class PaperNetwork {
  private constructor(
    readonly config: PaperConfig,
    private readonly session: OnnxSession,
    private readonly tokenise: (words: string[]) => number[],
  ) {}

  static async open({ config, weights }: PaperModel, { device = 'auto', threads }: PaperRunOptions = {}) {
    const buildOutputs = (net: NetBuilder) => ({
      probabilities: sigmoid(
        buildVideoDecoder(net, buildTextEncoder(net, addTokenInputs(net, DYNAMIC, DYNAMIC), config), config),
      ),
    });
    // The compact network finishes in less time than a GPU benchmark takes.
    const selection =
      config.size === 'paper' || device === 'gpu' ? { device, sample: createBenchmarkFeeds(config) } : {};
    return new PaperNetwork(
      config,
      await openInferenceSession(buildOutputs, weights, { ...selection, threads }),
      createQueryTokeniser(config),
    );
  }

  /**
   * Returns each cue's per-row signing probability in the 20 s window around its prior shifted by `shiftMs`. Each curve
   * stores the shifted prior.
   */
  async predictCurves(
    video: PaperVideo,
    cues: CueQueryWithPrior[],
    shiftMs: number,
    control: JobControl = {},
  ): Promise<CueCurve[]> {
    const [, featureDim] = video.features.shape;
    if (featureDim !== this.config.featureWidth) {
      throw new UserError(
        `The model takes ${this.config.featureWidth} features a row, and this video has ${featureDim}.`,
      );
    }
    const curves: CueCurve[] = [];
    for (let first = 0; first < cues.length; first += BATCH_SIZE) {
      control.signal?.throwIfAborted();
      const batch = cues.slice(first, first + BATCH_SIZE);
      const inputWindows = batch.map(({ prior }) =>
        createInputWindow(video, shiftSpan(prior, shiftMs), getSpanMidpoint(prior) + shiftMs),
      );
      const { probabilities } = await this.session.run({
        ...createTokenFeeds(batch.map(({ words }) => this.tokenise(words))),
        ...createWindowFeeds(
          inputWindows,
          batch.map(({ entries }) => entries),
          this.config,
        ),
      });
      inputWindows.forEach(({ prior, start, rows }, item) => {
        const inVideo = probabilities.data.slice(item * WINDOW_ROWS, item * WINDOW_ROWS + rows.length);
        curves.push({ prior, windowStart: start, probabilities: inVideo });
      });
      control.onProgress?.({ stage: 'Looking for the cues', done: curves.length, total: cues.length });
    }
    return curves;
  }

  release(): Promise<void> {
    return this.session.release();
  }
}

function createBenchmarkFeeds(config: PaperConfig) {
  const video = { durationMs: 0, features: { data: new Float32Array(), shape: [0, config.featureWidth] } };
  const repeated = <Item>(item: Item) => new Array<Item>(BATCH_SIZE).fill(item);
  return {
    ...createTokenFeeds(repeated(repeated(0))),
    ...createWindowFeeds(repeated(createInputWindow(video, { start: 0, end: 0 }, 0)), repeated([]), config),
  };
}
