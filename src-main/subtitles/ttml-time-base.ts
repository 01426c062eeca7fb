import { formatTimestamp, parseTimestamp } from './timestamps';
import { formatTimecode, msToTimecode, parseTimecode, timecodeToMs, type FrameRate } from '../../src-shared/timecode';
import type { XmlElement } from './xml';

const OFFSET_TIME_PATTERN = /^(\d{1,18}(?:\.\d+)?)(h|ms|m|s|f|t|)$/;
const CLOCK_TIME_PATTERN = /^(?:\d{1,4}:)?\d\d?:\d\d?(?:[.,]\d{1,12})?$/;
const MAX_TIME_MS = 10_000 * 3_600_000;

export interface TtmlTimeBase {
  frameRate: FrameRate;
  /** Whether an element's times count from its parent's start. */
  isRelative: boolean;
  /** Returns milliseconds, or NaN for an invalid time expression. */
  parseTime(time: string): number;
  /** Formats `ms` in the notation of `sample`: clock time, frames, ticks or seconds. */
  formatTime(ms: number, sample?: string): string;
}

const parsePositiveNumber = (value: string | undefined): number | undefined =>
  Number(value) >= 1 && Number(value) < 1e12 ? Number(value) : undefined;

export function createTtmlTimeBase({ attributes }: XmlElement): TtmlTimeBase {
  const nominal = Math.round(parsePositiveNumber(attributes.frameRate) ?? 30);
  const [numerator, denominator] = (attributes.frameRateMultiplier ?? '')
    .trim()
    .split(/[\s:]+/)
    .map(parsePositiveNumber);
  const actual =
    (parsePositiveNumber(attributes.frameRate) ?? 30) * (numerator && denominator ? numerator / denominator : 1);
  const subFrames = parsePositiveNumber(attributes.subFrameRate) ?? 1;
  const isSmpte = attributes.timeBase === 'smpte';
  const frameRate = { nominal, actual, dropped: attributes.dropMode === 'dropNTSC' ? 2 * Math.round(nominal / 30) : 0 };
  const tickRate = parsePositiveNumber(attributes.tickRate) ?? (attributes.frameRate ? actual * subFrames : 1);
  const unitMs: Record<string, number> = {
    h: 3.6e6,
    m: 6e4,
    s: 1000,
    '': 1000,
    ms: 1,
    f: 1000 / actual,
    t: 1000 / tickRate,
  };

  function parseUnchecked(time: string): number {
    if (CLOCK_TIME_PATTERN.test(time)) return parseTimestamp(time);
    const offset = OFFSET_TIME_PATTERN.exec(time);
    if (offset) return Math.round(Number(offset[1]) * unitMs[offset[2]]);
    const [timecodeText, subFrame = '0'] = time.split('.');
    const timecode = parseTimecode(timecodeText);
    if (!timecode) return NaN;
    timecode[3] += Number(subFrame) / subFrames;
    if (isSmpte) return timecodeToMs(timecode, frameRate);
    // In the media time base the seconds are real seconds, and only the frames field uses the frame rate.
    return parseTimestamp(timecodeText.replace(/[:;]\d+$/, '')) + Math.round(timecode[3] * unitMs.f);
  }

  function formatInNotation(ms: number, sample: string): string {
    const unit = OFFSET_TIME_PATTERN.exec(sample)?.[2];
    if (unit === 'f' || (unit === 't' && tickRate > 1)) return `${Math.round(ms / unitMs[unit])}${unit}`;
    if (unit !== undefined) return unit === 'ms' ? `${ms}ms` : `${ms / 1000}s`;
    if (!parseTimecode(sample)) return formatTimestamp(ms);
    const frames = Math.round((ms % 1000) / unitMs.f);
    const evenMs = ms - (ms % 1000) + (1000 * frames) / nominal;
    const evenRate = { nominal, actual: nominal, dropped: 0 };
    return formatTimecode(isSmpte ? msToTimecode(ms, frameRate) : msToTimecode(evenMs, evenRate));
  }

  function parseTime(time: string): number {
    const ms = parseUnchecked(time.trim());
    return ms < MAX_TIME_MS ? ms : NaN;
  }

  function formatTime(ms: number, sample = ''): string {
    const time = formatInNotation(ms, sample);
    // Only a timecode has to fall on a frame.
    return isSmpte || Math.abs(parseTime(time) - ms) <= 1 ? time : formatTimestamp(ms);
  }
  return { frameRate, isRelative: !(isSmpte && attributes.markerMode === 'discontinuous'), parseTime, formatTime };
}
