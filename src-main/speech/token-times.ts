// Token times by dynamic time warping over the cross-attention, as in Whisper's reference implementation.
import { WINDOW_FRAME_COUNT } from '../encoders/whisper/audio-format';
import type { DecodedToken } from './whisper-decoder';

const SMOOTHING_RADIUS = 2;

/** [tokens, frameCount]: the attention, standardised over the tokens, summed over the heads and smoothed over time. */
function computeSimilarities(tokens: DecodedToken[], frameCount: number): Float32Array[] {
  const rows = tokens.map(() => new Float32Array(frameCount));
  for (let offset = 0; offset < tokens[0].attention.length; offset += WINDOW_FRAME_COUNT) {
    const [sums, squares] = [new Float64Array(frameCount), new Float64Array(frameCount)];
    for (const { attention } of tokens) {
      for (let frame = 0; frame < frameCount; frame++) {
        sums[frame] += attention[offset + frame];
        squares[frame] += attention[offset + frame] ** 2;
      }
    }
    const means = sums.map((total) => total / tokens.length);
    const scales = squares.map((total, frame) => Math.max(total / tokens.length - means[frame] ** 2, 1e-20) ** -0.5);
    tokens.forEach(({ attention }, token) => {
      for (let frame = 0; frame < frameCount; frame++) {
        rows[token][frame] += (attention[offset + frame] - means[frame]) * scales[frame];
      }
    });
  }
  return rows.map((row) => {
    const smoothed = new Float32Array(frameCount);
    for (let frame = 0; frame < frameCount; frame++) {
      const last = Math.min(frame + SMOOTHING_RADIUS, frameCount - 1);
      for (let other = Math.max(frame - SMOOTHING_RADIUS, 0); other <= last; other++) smoothed[frame] += row[other];
    }
    return smoothed;
  });
}

/** The frame at which each token starts, on the best monotonic path through the first `frameCount` frames. */
export function findTokenStartFrames(tokens: DecodedToken[], frameCount: number): number[] {
  const scores = computeSimilarities(tokens, frameCount);
  // Each cell becomes the score of the best path that ends in it.
  scores.forEach((row, token) => {
    const above = scores[token - 1];
    row[0] += above?.[0] ?? 0;
    for (let frame = 1; frame < frameCount; frame++) {
      row[frame] += above ? Math.max(row[frame - 1], above[frame - 1], above[frame]) : row[frame - 1];
    }
  });
  const starts = tokens.map(() => 0);
  for (let token = tokens.length - 1, frame = frameCount - 1; token > 0; token--) {
    const [row, above] = [scores[token], scores[token - 1]];
    while (frame > 0 && row[frame - 1] > Math.max(above[frame - 1], above[frame])) frame--;
    starts[token] = frame;
    if (frame > 0 && above[frame - 1] >= above[frame]) frame--;
  }
  return starts;
}

/** The frame that `token` attends to most, among the first `frameCount`. */
export function findAttentionPeak({ attention }: DecodedToken, frameCount: number): number {
  const totals = new Float32Array(WINDOW_FRAME_COUNT);
  attention.forEach((weight, index) => (totals[index % WINDOW_FRAME_COUNT] += weight));
  return totals.indexOf(Math.max(...totals.subarray(0, frameCount)));
}
