// A minimal Matroska muxer. Raw frames in a pipe have no timestamps, so this passes one to ffmpeg with each frame.
import type { FrameSize } from './filters';

const ELEMENT_IDS = {
  ebml: '1a45dfa3',
  docType: '4282',
  segment: '18538067',
  info: '1549a966',
  timestampScale: '2ad7b1',
  tracks: '1654ae6b',
  trackEntry: 'ae',
  trackNumber: 'd7',
  trackType: '83',
  codec: '86',
  defaultDuration: '23e383',
  video: 'e0',
  width: 'b0',
  height: 'ba',
  fourCc: '2eb524',
  cluster: '1f43b675',
  timestamp: 'e7',
  simpleBlock: 'a3',
};
const UNKNOWN_LENGTH = Buffer.from('01ffffffffffffff', 'hex');
/** Track 1, at the cluster's time, a key frame. */
const BLOCK_HEADER = Buffer.from('81000080', 'hex');
const FOUR_CC = { yuv420p: 'I420', yuv420p10le: 'Y3\x0b\x0a' };

export type RawPixelFormat = keyof typeof FOUR_CC;

function encodeUint64(value: number): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64BE(BigInt(Math.round(value)));
  return bytes;
}

const encodeElementHeader = (id: keyof typeof ELEMENT_IDS, length: number) =>
  Buffer.concat([Buffer.from(ELEMENT_IDS[id], 'hex'), encodeUint64(length).fill(1, 0, 1)]);

function encodeElement(id: keyof typeof ELEMENT_IDS, ...content: (Buffer | number | string)[]): Buffer {
  const body = Buffer.concat(
    content.map((part) => (typeof part === 'number' ? encodeUint64(part) : Buffer.from(part))),
  );
  return Buffer.concat([encodeElementHeader(id, body.length), body]);
}

export function encodeMatroskaHeader({ width, height }: FrameSize, format: RawPixelFormat, fps: number): Buffer {
  const track = [
    encodeElement('trackNumber', 1),
    encodeElement('trackType', 1),
    encodeElement('codec', 'V_UNCOMPRESSED'),
    encodeElement('defaultDuration', 1e9 / fps),
    encodeElement(
      'video',
      encodeElement('width', width),
      encodeElement('height', height),
      encodeElement('fourCc', FOUR_CC[format]),
    ),
  ];
  return Buffer.concat([
    encodeElement('ebml', encodeElement('docType', 'matroska')),
    Buffer.from(ELEMENT_IDS.segment, 'hex'),
    UNKNOWN_LENGTH,
    encodeElement('info', encodeElement('timestampScale', 1000)),
    encodeElement('tracks', encodeElement('trackEntry', ...track)),
  ]);
}

/** The cluster and block headers that precede a frame's bytes. */
export function encodeFrameHeader(microseconds: number, frameBytes: number): Buffer {
  const block = encodeElementHeader('simpleBlock', BLOCK_HEADER.length + frameBytes);
  const clusterContent = Buffer.concat([encodeElement('timestamp', microseconds), block, BLOCK_HEADER]);
  return Buffer.concat([encodeElementHeader('cluster', clusterContent.length + frameBytes), clusterContent]);
}
