import type { VideoInfo } from '../../src-shared/video-info';
import { getInputArgs, runFfmpeg } from './ffmpeg';

/** An encoded frame. Times are container timestamps in milliseconds. */
export interface VideoPacket {
  time: number;
  duration: number;
}

export interface ListedPacket extends VideoPacket {
  /** The output stream's index in the listing. */
  streamIndex: number;
  size: number;
  /** An edit list hides this packet. */
  isTrimmed: boolean;
}

const NO_PTS = -(2 ** 63);
const DISCARD_FLAG = 4;

/** Output arguments that list the packets of the mapped streams without decoding them. By default each line is a write. */
export const PACKET_LIST_ARGS = ['-c', 'copy', '-copyinkf', '-flush_packets', '0', '-f', 'framecrc', 'pipe:1'];

export const getPacketListArgs = (stream: string): string[] => ['-map', stream, ...PACKET_LIST_ARGS];

/** Parses the packets of every stream in `listing`. `time` is NaN for a packet without a timestamp. */
export function parseAllPackets(listing: string): ListedPacket[] {
  const tickMsByStream = new Map(
    Array.from(listing.matchAll(/^#tb (\d+): (\d+)\/(\d+)/gm), ([, stream, numerator, denominator]) => [
      stream,
      (1000 * Number(numerator)) / Number(denominator),
    ]),
  );
  const matches = listing.matchAll(/^(\d+), *(-?\d+), *(-?\d+), *(-?\d+), *(\d+),[^F\n]*(?:F=(\w+))?/gm);
  return Array.from(matches, ([, stream, dts, pts, duration, size, flags]) => {
    const tickMs = tickMsByStream.get(stream) ?? NaN;
    // AVI has only decoding timestamps.
    const ticks = Number(Number(pts) === NO_PTS ? dts : pts);
    return {
      streamIndex: Number(stream),
      time: ticks === NO_PTS ? NaN : ticks * tickMs,
      duration: Number(duration) * tickMs,
      size: Number(size),
      isTrimmed: (Number(flags) & DISCARD_FLAG) !== 0,
    };
  });
}

/** Returns the packets that are presented, of a listing of one stream. */
export const parsePackets = (listing: string): VideoPacket[] =>
  parseAllPackets(listing).filter(({ time, isTrimmed }) => !isTrimmed && !Number.isNaN(time));

/**
 * Returns each frame's time in milliseconds from the first frame, in order. Reads packet timestamps without decoding.
 */
export async function listFrameTimes(path: string, info: VideoInfo, signal?: AbortSignal): Promise<Float64Array> {
  const args = ['-copyts', ...getInputArgs(path), ...getPacketListArgs(`0:${info.streamIndex}`)];
  const { output } = await runFfmpeg(args, { video: path, signal });
  const times = Float64Array.from(parsePackets(output.toString()), ({ time }) => time - info.firstFrameMs).sort();
  // Frames before the first key frame cannot be decoded.
  return times.filter((time) => time > -0.01).map((time) => Math.max(time, 0));
}
