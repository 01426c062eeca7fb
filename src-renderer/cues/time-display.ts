import type { Settings } from '../../src-shared/settings';
import {
  formatTimecode,
  getExactFps,
  msToTimecode,
  parseTimecode,
  timecodeToMs,
  type FrameRate,
} from '../../src-shared/timecode';
import type { Player } from '../player/player.svelte';
import { formatTime, parseTime } from '../ui/format';

/** Formats and parses times in the format of the user's settings. It is reactive if its arguments are. */
export class TimeDisplay {
  constructor(
    private readonly player: Pick<Player, 'frames' | 'frameMs' | 'videoInfo'>,
    private readonly getFormat: () => Settings['timeFormat'],
  ) {}

  /** 29.97 and 59.94 fps count with drop frames, unless the video's own timecode does not. */
  private get frameRate(): FrameRate {
    const actual = getExactFps(1000 / this.player.frameMs);
    const nominal = Math.max(1, Math.round(actual));
    const isDropFrame =
      nominal % 30 === 0 &&
      actual === (nominal * 1000) / 1001 &&
      (this.player.videoInfo?.timecode?.includes(';') ?? true);
    return { nominal, actual, dropped: isDropFrame ? nominal / 15 : 0 };
  }

  private get startTimecodeMs(): number {
    const timecode = parseTimecode(this.player.videoInfo?.timecode ?? '');
    return timecode ? timecodeToMs(timecode, this.frameRate) : 0;
  }

  /** `digits` is the number of decimals of a time in seconds. */
  formatTime(ms: number, digits?: number): string {
    const { frames } = this.player;
    if (this.getFormat() === 'seconds') return formatTime(ms, digits);
    if (this.getFormat() === 'frames') return String(frames.findFrame(frames.snapToFrame(ms)));
    const timecode = formatTimecode(msToTimecode(ms + this.startTimecodeMs, this.frameRate));
    return this.frameRate.dropped ? timecode.replace(/:(?=\d+$)/, ';') : timecode;
  }

  /** A timecode and a time with a colon are understood in every format. Returns undefined for anything invalid. */
  parseTime(text: string): number | undefined {
    const timecode = parseTimecode(text.trim());
    if (timecode) {
      const ms = timecodeToMs(timecode, this.frameRate) - this.startTimecodeMs;
      return ms >= 0 && timecode[3] < this.frameRate.nominal ? ms : undefined;
    }
    const isFrameNumber = this.getFormat() === 'frames' && /^\s*\d+\s*$/.test(text);
    return isFrameNumber ? this.player.frames.getFrameStart(Number(text)) : parseTime(text);
  }
}
