import { crc32, inflateRawSync } from 'node:zlib';
import { openPromise } from 'yauzl';
import { readByteChunks, type ByteSource } from './byte-source';

const MAGIC = Buffer.from('PK\x03\x04', 'latin1');

export interface ZipEntry {
  name: string;
  /** Byte range of the entry's data in the zip file. */
  start: number;
  end: number;
  /** Uncompressed size in bytes. */
  length: number;
  isCompressed: boolean;
  crc: number;
}

export const isZip = (bytes: ByteSource): boolean => bytes.read(0, MAGIC.length).equals(MAGIC);

/** Reads the directory only, so the file may be of any size. */
export async function listZipEntries(path: string): Promise<ZipEntry[]> {
  const zip = await openPromise(path);
  const entries: ZipEntry[] = [];
  for await (const entry of zip.eachEntry()) {
    const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
    const { fileName: name, compressedSize, uncompressedSize: length, crc32: crc } = entry;
    entries.push({
      name,
      start,
      end: start + compressedSize,
      length,
      crc,
      isCompressed: entry.compressionMethod !== 0,
    });
  }
  return entries;
}

/** For uncompressed entries only. A CRC of 0 is accepted: PyTorch writes it when checksums are disabled. */
export function hasValidCrc(bytes: ByteSource, { start, end, crc }: ZipEntry): boolean {
  let actualCrc = 0;
  if (crc !== 0) for (const chunk of readByteChunks(bytes, start, end)) actualCrc = crc32(chunk, actualCrc);
  return actualCrc === crc;
}

export function extractZipEntry(bytes: ByteSource, { name, start, end, length, isCompressed, crc }: ZipEntry): Buffer {
  const stored = bytes.read(start, end);
  const contents = isCompressed ? inflateRawSync(stored, { maxOutputLength: length }) : stored;
  if (crc32(contents) !== crc) throw new RangeError(`${name} does not match its checksum.`);
  return contents;
}
