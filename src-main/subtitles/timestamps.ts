import { clamp } from '../../src-shared/numbers';
import { getSpanDuration, type Span } from '../../src-shared/span';

const ZERO_CHAR_CODE = 48;

/**
 * Parses `[-][H:]M:S[.fraction]` to milliseconds. The caller validates the syntax. The fraction is decimal: `,5` is 500
 * ms.
 */
export function parseTimestamp(timestamp: string): number {
  let seconds = 0;
  let field = 0;
  let colons = 0;
  let digitMs = 0;
  let fractionMs = 0;
  for (let i = 0; i < timestamp.length; i++) {
    const digit = timestamp.charCodeAt(i) - ZERO_CHAR_CODE;
    if (digit >= 0 && digit <= 9) {
      if (digitMs) fractionMs += digit * digitMs;
      else field = field * 10 + digit;
      digitMs /= 10;
    } else if ((timestamp[i] === ':' || timestamp[i] === '：') && colons++ < 2) {
      seconds = (seconds + field) * 60;
      field = 0;
    } else if (i > 0 && timestamp[i] !== ' ') {
      digitMs = 100;
    }
  }
  const ms = (seconds + field) * 1000 + Math.round(fractionMs);
  return timestamp[0] === '-' ? 0 - ms : ms;
}

/**
 * Whether a file's `timestamps` are unpadded integers, as Microsoft Teams writes them, so that `0:0:3.90` is 3090 ms.
 * No field has a leading zero, a minute or second field has one digit, and some fraction is unlike a short decimal.
 */
export const hasUnpaddedMilliseconds = (timestamps: string[]): boolean =>
  timestamps.every((timestamp) => /^(?:(?:0|[1-9]\d*):){2}(?:0|[1-9]\d?)[.,](?:0|[1-9]\d{0,2})$/.test(timestamp)) &&
  timestamps.some((timestamp) => /:\d\D/.test(timestamp)) &&
  timestamps.some((timestamp) => /[.,](?:\d{3}|\d0)$/.test(timestamp));

/** Parses a timestamp of a file for which `hasUnpaddedMilliseconds` is true. */
export const parseUnpaddedTimestamp = (timestamp: string): number =>
  parseTimestamp(timestamp.replace(/\d+$/, (milliseconds) => milliseconds.padStart(3, '0')));

export const padTwoDigits = (value: number): string => (value < 10 ? `0${value}` : `${value}`);

/** `HH:MM:SS` */
export function formatHoursMinutesSeconds(seconds: number): string {
  const minutes = Math.floor(seconds / 60);
  return `${padTwoDigits(Math.floor(minutes / 60))}:${padTwoDigits(minutes % 60)}:${padTwoDigits(seconds % 60)}`;
}

/** `HH:MM:SS.mmm` */
export function formatTimestamp(ms: number, decimalSeparator = '.'): string {
  const fraction = ms % 1000;
  return `${formatHoursMinutesSeconds((ms - fraction) / 1000)}${decimalSeparator}${fraction < 100 ? '0' : ''}${padTwoDigits(fraction)}`;
}

export const isSameSpan = (a: Span, b: Span): boolean => a.start === b.start && a.end === b.end;

/** Linearly maps `time`, such as a word's start, from the span `source` to the span `target`. */
export function remapTime(time: number, source: Span, target: Span): number {
  const fraction = clamp((time - source.start) / (getSpanDuration(source) || 1), 0, 1);
  return Math.round(target.start + fraction * getSpanDuration(target));
}
