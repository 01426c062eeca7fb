// CEA-608 codes in the user data of a video stream (ATSC A/53), read without decoding any frame.
import type { VideoInfo } from '../../src-shared/video-info';
import { getInputArgs, runFfmpeg } from './ffmpeg';
import { parseAllPackets } from './packets';

/** The type of the bitstream units that hold user data, by codec. */
export const USER_DATA_UNIT_TYPES: Record<string, number | undefined> = { h264: 6, hevc: 39, mpeg2video: 0xb2 };

const CAPTION_DATA_SIGNATURE = Buffer.from('GA94\x03');
const TRIPLET_COUNT_MASK = 0x1f;
/** The low bits of a triplet's first byte: the valid flag, and a type that is 0 for field 1 and 1 for field 2. */
const VALID_FIELD = { mask: 0x06, value: 0x04 };

export interface CaptionCode {
  /** A container timestamp in milliseconds. */
  time: number;
  field: number;
  code: number;
}

function* findCodes(packet: Buffer): Generator<Omit<CaptionCode, 'time'>> {
  for (
    let index = packet.indexOf(CAPTION_DATA_SIGNATURE);
    index >= 0;
    index = packet.indexOf(CAPTION_DATA_SIGNATURE, index + 1)
  ) {
    const header = index + CAPTION_DATA_SIGNATURE.length;
    const end = Math.min(packet.length, header + 2 + 3 * (packet[header] & TRIPLET_COUNT_MASK));
    for (let offset = header + 2; offset + 3 <= end; offset += 3)
      if ((packet[offset] & VALID_FIELD.mask) === VALID_FIELD.value)
        yield { field: 1 + (packet[offset] & 1), code: packet.readUInt16BE(offset + 1) };
  }
}

/** Returns the codes of both fields in presentation order. */
export async function readCaptionCodes(video: string, info: VideoInfo, signal?: AbortSignal): Promise<CaptionCode[]> {
  const args = [
    ...['-copyts', ...getInputArgs(video), '-map', `0:${info.streamIndex}`, '-c', 'copy', '-copyinkf'],
    ...['-bsf:v', `filter_units=pass_types=${USER_DATA_UNIT_TYPES[info.codec]}`],
  ];
  const [listing, data] = await Promise.all(
    ['framecrc', 'data'].map(
      async (format) => (await runFfmpeg([...args, '-f', format, 'pipe:1'], { video, signal })).output,
    ),
  );
  let offset = 0;
  const codes = parseAllPackets(listing.toString()).flatMap(({ time, size, isTrimmed }) => {
    const packet = data.subarray(offset, (offset += size));
    // The codes before the first frame load the first caption.
    if (Number.isNaN(time) || (isTrimmed && time >= info.firstFrameMs)) return [];
    return Array.from(findCodes(packet), (found) => ({ time, ...found }));
  });
  return codes
    .sort((a, b) => a.time - b.time)
    .map(({ time, ...found }) => ({ time: Math.round(Math.max(time, info.firstFrameMs, 0)), ...found }));
}
