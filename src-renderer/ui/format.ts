export { pluralize } from '../../src-shared/numbers';

/** Capped at 99%, so that a prediction is never displayed as certain. */
export const formatPercent = (probability: number): string => `${Math.min(99, Math.round(100 * probability))}%`;

export const formatSeconds = (ms: number, digits = 1): string => `${(ms / 1000).toFixed(digits)} s`.replace('-', '−');

export const getFileName = (path: string): string => path.replace(/^.*[\\/]/, '');

/** As 1:02.500, or from an hour on as 1:01:02.500. */
export function formatTime(ms: number, digits = 3): string {
  const totalMs = Math.round(Math.abs(ms));
  const [hours, minutes, secs] = [totalMs / 3_600_000, (totalMs / 60_000) % 60, (totalMs / 1000) % 60].map(Math.floor);
  const pad = (value: number, width = 2) => String(value).padStart(width, '0');
  const fraction = digits > 0 ? `.${pad(totalMs % 1000, 3).slice(0, digits)}` : '';
  return `${ms < 0 ? '−' : ''}${hours > 0 ? `${hours}:${pad(minutes)}` : minutes}:${pad(secs)}${fraction}`;
}

/** Reads what `formatTime` writes, and plain seconds. A comma may stand for the point. */
export function parseTime(text: string): number | undefined {
  const trimmed = text.trim().replace(',', '.');
  if (!/^(\d+:){0,2}\d+(\.\d*)?$/.test(trimmed)) return undefined;
  return Math.round(1000 * trimmed.split(':').reduce((total, part) => 60 * total + Number(part), 0));
}
