import type { JobControl } from '../../src-shared/progress';
import type { Span } from '../../src-shared/span';
import { FRAMES_PER_STEP, getHieraFeatureDim } from '../encoders/signhiera/config';
import { computeFeatureStats, standardiseFeatures } from '../encoders/signhiera/feature-stats';
import { extractHieraFeatures, openSignHiera } from '../encoders/signhiera/features';
import { parseHieraEncoder, type HieraModel } from '../encoders/signhiera/model';
import type { BatchedSession } from '../nn/inference';
import type { ModelPart } from '../nn/model-file';
import type { FloatTensor } from '../nn/tensor';
import { probeVideo } from '../video/probe';
import { ClipFeatureCache } from './clip-features';
import type { ClipVideo, CroppedClip } from './signer-frames';
import type { SignerVideo, VisualEncoder, VisualEncoderFactory, VisualEncoderOptions } from './visual-encoder';

const STAGE = 'Reading the video with SignHiera';

/** SignHiera's features of the signer crop, before standardisation. */
class HieraFeatureExtractor {
  readonly featureDim: number;
  private readonly cache: ClipFeatureCache;
  private session?: Promise<BatchedSession>;
  /** The batch size of the session, or 1 until a span that is not cached has opened it. */
  private batchSize = 1;

  constructor(
    private readonly model: HieraModel,
    private readonly options: VisualEncoderOptions,
  ) {
    this.featureDim = getHieraFeatureDim(model.config);
    this.cache = new ClipFeatureCache('signhiera', model, model.config, options.device);
  }

  /** Yields each span's features in order. Each batch is cached as it ends, so an interrupted run resumes. */
  async *extractSpans(video: ClipVideo, spans: Span[], control: JobControl = {}): AsyncGenerator<FloatTensor> {
    const compute = async (clips: CroppedClip[]): Promise<Float32Array[]> => {
      const session = await (this.session ??= openSignHiera(this.model, this.options));
      this.batchSize = session.batchSize;
      const frames = clips.map((clip) => clip.streamClipFrames(control));
      return (await extractHieraFeatures(session, this.model.config, frames, control.signal)).map(({ data }) => data);
    };
    for (let first = 0; first < spans.length;) {
      const batch = spans.slice(first, first + this.batchSize);
      first += batch.length;
      for (const data of await this.cache.getOrCompute(video, batch, compute, control))
        yield { data, shape: [data.length / this.featureDim, this.featureDim] };
    }
  }

  /** Returns [rows, featureDim], from non-overlapping windows. */
  async extractRows({ path, track }: SignerVideo, rowMs: number, control: JobControl): Promise<FloatTensor> {
    const { featureDim, model } = this;
    const [windowMs, stepMs] = [model.config.frames, FRAMES_PER_STEP].map((frames) => frames * model.config.frameMs);
    const rowCount = Math.ceil(track.durationMs / rowMs);
    const data = new Float32Array(rowCount * featureDim);
    const video = { path, track, info: await probeVideo(path, control.signal) };
    const windows = Array.from({ length: Math.floor(((rowCount - 1) * rowMs) / windowMs) + 1 }, (_, index) => ({
      start: index * windowMs,
      end: Math.min((index + 1) * windowMs, track.durationMs),
    }));
    let [row, start] = [0, 0];
    for await (const features of this.extractSpans(video, windows, control)) {
      for (; row < rowCount && row * rowMs < start + windowMs; row++) {
        const step = Math.min(Math.floor((row * rowMs - start) / stepMs), features.shape[0] - 1);
        data.set(features.data.subarray(step * featureDim, (step + 1) * featureDim), row * featureDim);
      }
      control.onProgress?.({ stage: STAGE, done: row, total: rowCount });
      start += windowMs;
    }
    return { data, shape: [rowCount, featureDim] };
  }

  async release(): Promise<void> {
    const { session } = this;
    this.session = undefined;
    await (await session)?.session.release();
  }
}

/** A translator's features are standardised with its training statistics, and an aligner's with each video's own. */
export const createEncoder: VisualEncoderFactory = async ({ name, parts }, options) => {
  const extractor = new HieraFeatureExtractor(parseHieraEncoder(parts.signhiera, name), options);
  const encodeSpans: VisualEncoder['encodeSpans'] = (video, spans, control) =>
    Array.fromAsync(extractor.extractSpans(video, spans, control), (features) =>
      standardiseFeatures(features, parts.signhiera.weights),
    );
  return {
    encodeSpans,
    encode: async (video, span, control) => (await encodeSpans(video, [span], control))[0],
    async encodeVideo(video, rowMs, control) {
      const rows = await extractor.extractRows(video, rowMs, control).finally(() => extractor.release());
      return standardiseFeatures(rows, await computeFeatureStats([rows], extractor.featureDim));
    },
  };
};

/** Returns the encoder with the mean and standard deviation of its features over the training captions. */
export async function addFeatureStats(
  part: ModelPart,
  videos: { video: ClipVideo; captions: Span[] }[],
  options: VisualEncoderOptions,
  control: JobControl,
): Promise<HieraModel> {
  const encoder = parseHieraEncoder(part, 'to train on');
  const extractor = new HieraFeatureExtractor(encoder, options);
  const total = videos.flatMap(({ captions }) => captions).length;
  async function* encodeCaptions(): AsyncGenerator<FloatTensor> {
    let done = 0;
    control.onProgress?.({ stage: STAGE, done, total });
    for (const { video, captions } of videos) {
      for await (const features of extractor.extractSpans(video, captions, control)) {
        yield features;
        control.onProgress?.({ stage: STAGE, done: ++done, total });
      }
    }
  }
  const stats = await computeFeatureStats(encodeCaptions(), extractor.featureDim).finally(() => extractor.release());
  return { ...encoder, weights: { ...encoder.weights, ...stats } };
}
