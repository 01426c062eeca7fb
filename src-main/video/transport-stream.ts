import { open } from 'node:fs/promises';

const SYNC_BYTE = 0x47;
/** Plain packets, M2TS packets with a leading timestamp, and DVB packets with trailing error correction. */
const PACKET_LAYOUTS = [
  { packetBytes: 188, syncOffset: 0 },
  { packetBytes: 192, syncOffset: 4 },
  { packetBytes: 204, syncOffset: 0 },
];
const CHECKED_PACKET_COUNT = 3;
const TAIL_BYTES = CHECKED_PACKET_COUNT * Math.max(...PACKET_LAYOUTS.map(({ packetBytes }) => packetBytes));

/**
 * Whether the transport stream at `path` ends with complete packets. A stopped recording does. An interrupted copy ends
 * inside a packet, or in preallocated zeros, unless it stopped on a packet boundary by chance.
 */
export async function endsOnPacketBoundary(path: string): Promise<boolean> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    await file.read(tail, 0, tail.length, size - tail.length);
    return PACKET_LAYOUTS.some(({ packetBytes, syncOffset }) =>
      Array.from({ length: CHECKED_PACKET_COUNT }, (_, index) => tail.at(syncOffset - (index + 1) * packetBytes)).every(
        (byte) => byte === SYNC_BYTE,
      ),
    );
  } finally {
    await file.close();
  }
}
