export interface FrameRate {
  /** The frames that a timecode counts in each of its seconds, such as 30. */
  nominal: number;
  /** The frames in a real second, such as 29.97. */
  actual: number;
  /** The frame numbers that are skipped at each minute but the tenth: 2 for drop-frame at 30, else 0. */
  dropped: number;
}

export type Timecode = [hours: number, minutes: number, seconds: number, frames: number];

export const createIntegerFrameRate = (fps: number): FrameRate => ({ nominal: fps, actual: fps, dropped: 0 });

/** Replaces a rounded NTSC rate, such as 23.976 or 29.97, with its exact value. */
export function getExactFps(fps: number): number {
  const ntscFps = (Math.round(fps) * 1000) / 1001;
  return Math.abs(fps - ntscFps) < 0.005 ? ntscFps : fps;
}

export function timecodeToMs([hours, minutes, seconds, frames]: Timecode, rate: FrameRate): number {
  const totalMinutes = hours * 60 + minutes;
  const skipped = rate.dropped * (totalMinutes - Math.floor(totalMinutes / 10));
  return Math.round((1000 * ((totalMinutes * 60 + seconds) * rate.nominal + frames - skipped)) / rate.actual);
}

export function msToTimecode(ms: number, { nominal, actual, dropped }: FrameRate): Timecode {
  const frame = Math.round((ms * actual) / 1000);
  const perMinute = 60 * nominal - dropped;
  const perTenMinutes = 10 * perMinute + dropped;
  const laterMinutes = Math.max(0, Math.floor(((frame % perTenMinutes) - dropped) / perMinute));
  const frameNumber = frame + dropped * (9 * Math.floor(frame / perTenMinutes) + laterMinutes);
  const seconds = Math.floor(frameNumber / nominal);
  return [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60, frameNumber % nominal];
}

export const formatTimecode = (timecode: Timecode): string =>
  timecode.map((field) => String(field).padStart(2, '0')).join(':');

export function parseTimecode(text: string): Timecode | undefined {
  const fields = /^(\d{1,4}):(\d\d):(\d\d)[:;](\d{1,3}(?:\.\d+)?)$/.exec(text);
  return fields ? (fields.slice(1).map(Number) as Timecode) : undefined;
}
