import type { CueEvidence } from '../../src-shared/alignment';
import type { Waveform } from '../../src-shared/ipc-api';
import { STEP_MS } from '../../src-shared/track';
import { formatTime } from '../ui/format';
import { timeToX, type DrawContext, type TimeScale } from './draw-context';
import type { TimelineRow } from './rows';

const TICKS_MS = [100, 200, 500, ...[1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600].map((s) => 1000 * s)];
const COLUMN_WIDTH = 2;

export function drawRuler({ context, colors, height }: DrawContext, scale: TimeScale, row: TimelineRow): void {
  const step = TICKS_MS.find((ms) => ms / scale.msPerPixel >= 72) ?? 7_200_000;
  context.font = `11px ${colors.font}`;
  for (let time = Math.floor(scale.start / step) * step; time <= scale.end; time += step) {
    const x = Math.round(timeToX(scale, time));
    context.fillStyle = colors.ground;
    context.fillRect(x, row.height, 1, height);
    context.fillStyle = colors['line-strong'];
    context.fillRect(x, row.height - 7, 1, 7);
    context.fillStyle = colors['ink-soft'];
    context.fillText(formatTime(time, step < 1000 ? 1 : 0), x + 5, row.height / 2 + 1);
  }
}

/**
 * Returns the mean of `values` over the column at `x`, or interpolates linearly if a column is shorter than `stepMs`.
 */
function sampleColumn(values: Float32Array, stepMs: number, scale: TimeScale, x: number): number {
  const from = (scale.start + x * scale.msPerPixel) / stepMs;
  const steps = (COLUMN_WIDTH * scale.msPerPixel) / stepMs;
  const first = Math.floor(from);
  if (steps <= 1) return values[first] + ((values[first + 1] ?? values[first]) - values[first]) * (from - first);
  const stride = Math.ceil(steps / 24);
  let [total, count] = [0, 0];
  for (let step = first; step < from + steps; step += stride) {
    if (!(values[step] >= 0)) continue;
    total += values[step];
    count++;
  }
  return total / count;
}

export function drawMotion(
  { context, colors, width }: DrawContext,
  scale: TimeScale,
  row: TimelineRow,
  motion: Float32Array,
): void {
  const bottom = row.top + row.height;
  let absentFrom: number | undefined;
  context.font = `11px ${colors.font}`;
  context.fillStyle = colors['ink-soft'];
  context.beginPath();
  context.moveTo(0, bottom);
  for (let x = 0; x < width + COLUMN_WIDTH; x += COLUMN_WIDTH) {
    // The motion ends where tracking has got to, and that is no absence of the signer.
    if (scale.start + (x + COLUMN_WIDTH) * scale.msPerPixel > motion.length * STEP_MS) absentFrom = undefined;
    const level = x < width ? sampleColumn(motion, STEP_MS, scale, x) : 0;
    context.lineTo(x, Number.isNaN(level) ? bottom : bottom - 1 - level * (row.height - 16));
    if (Number.isNaN(level)) {
      absentFrom ??= x;
      continue;
    }
    if (absentFrom !== undefined && x - absentFrom > 70) context.fillText('No signer', absentFrom + 8, bottom - 16);
    absentFrom = undefined;
  }
  context.lineTo(width + COLUMN_WIDTH, bottom);
  context.fillStyle = colors.trace;
  context.fill();
}

export function drawWaveform(
  { context, colors, width }: DrawContext,
  scale: TimeScale,
  row: TimelineRow,
  { peaks, stepMs }: Waveform,
): void {
  context.fillStyle = colors['line-strong'];
  for (let x = 0; x < width; x += COLUMN_WIDTH) {
    const height = Math.max(1, Math.sqrt(sampleColumn(peaks, stepMs, scale, x) || 0) * row.height);
    context.fillRect(x, row.top + (row.height - height) / 2, 1, height);
  }
}

/** Draws the probability that the selected cue is being signed, and its spotted words. */
export function drawEvidence(
  { context, colors }: DrawContext,
  scale: TimeScale,
  row: TimelineRow,
  { curve, curveStart, words }: CueEvidence,
): void {
  const bottom = row.top + row.height;
  const stepToX = (step: number) => timeToX(scale, curveStart + step * STEP_MS);
  context.beginPath();
  context.moveTo(stepToX(0), bottom);
  curve.forEach((probability, step) => context.lineTo(stepToX(step), bottom - probability * (row.height - 15)));
  context.lineTo(stepToX(curve.length - 1), bottom);
  context.fillStyle = context.strokeStyle = colors.accent;
  context.globalAlpha = 0.16;
  context.fill();
  context.globalAlpha = 1;
  context.lineWidth = 1.5;
  context.stroke();

  context.font = `600 11px ${colors.font}`;
  const labelRanges: [number, number][] = [];
  for (const { word, start, end } of words.toSorted((a, b) => b.score - a.score)) {
    const halfWidth = context.measureText(word).width / 2;
    const centerX = timeToX(scale, (start + end) / 2);
    if (labelRanges.some(([left, right]) => centerX + halfWidth + 5 > left && centerX - halfWidth - 5 < right))
      continue;
    labelRanges.push([centerX - halfWidth, centerX + halfWidth]);
    context.fillText(word, centerX - halfWidth, row.top + 7);
  }
}
