import { getCueSpan, isChecked, type Cue } from '../../src-shared/cue';
import { median } from '../../src-shared/numbers';
import { getCueConfidence, isLowConfidenceCue } from '../../src-shared/review';
import type { DrawContext } from './draw-context';

/** The lag is median-filtered in bins of this many pixels. */
const LAG_PIXELS = 12;

export const computeLags = (cues: readonly Cue[]): { time: number; lag: number }[] =>
  cues.flatMap((cue) => {
    const span = getCueSpan(cue);
    return cue.prior && span !== cue.prior && cue.signed !== false
      ? { time: span.start, lag: span.start - cue.prior.start }
      : [];
  });

function drawUncertainty(
  { context, colors, width, height }: DrawContext,
  cues: readonly Cue[],
  durationMs: number,
): void {
  // Low-confidence cues are drawn last, so that none is hidden where cues share a pixel.
  for (const cue of [...cues.filter((cue) => !isLowConfidenceCue(cue)), ...cues.filter(isLowConfidenceCue)]) {
    const { start, end } = getCueSpan(cue);
    const uncertainty = isChecked(cue) ? 0 : 1 - (getCueConfidence(cue) ?? 1);
    const barHeight = Math.round(3 + Math.sqrt(uncertainty) * (height - 7));
    const left = Math.round((width * start) / durationMs);
    context.fillStyle = colors[isChecked(cue) ? 'accent' : isLowConfidenceCue(cue) ? 'doubt-mid' : 'trace'];
    context.fillRect(
      left,
      height - barHeight,
      Math.max(1, Math.round((width * end) / durationMs) - left - 1),
      barHeight,
    );
  }
}

function drawLag({ context, colors, width, height }: DrawContext, cues: readonly Cue[], durationMs: number): void {
  const bins: number[][] = [];
  for (const { time, lag } of computeLags(cues))
    (bins[Math.floor((width * time) / durationMs / LAG_PIXELS)] ??= []).push(lag);
  const points = bins.flatMap((lags, index) => ({ x: (index + 0.5) * LAG_PIXELS, lag: median(lags) }));
  const minLag = Math.min(0, ...points.map(({ lag }) => lag));
  const maxLag = Math.max(minLag + 4000, ...points.map(({ lag }) => lag));
  context.beginPath();
  for (const { x, lag } of points) context.lineTo(x, height - 6 - ((height - 11) * (lag - minLag)) / (maxLag - minLag));
  context.strokeStyle = colors['ink-soft'];
  context.lineJoin = 'round';
  context.stroke();
}

/** Draws bars for uncertainty and a line for lag, over the whole video. */
export function drawOverview(drawContext: DrawContext, cues: readonly Cue[], durationMs: number): void {
  drawUncertainty(drawContext, cues, durationMs);
  drawLag(drawContext, cues, durationMs);
}
