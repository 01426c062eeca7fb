import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { UserError } from '../../src-shared/errors';
import { TEXT_ENCODINGS } from '../../src-shared/subtitles';

/** About fifteen hours of SRT. */
const MAX_DETECTION_BYTES = 2 ** 20;
const includeEncodings = ['ascii', ...TEXT_ENCODINGS.map(({ value }) => value)];

/** ASCII is reported as UTF-8, its superset, so that an edit may add any character. */
export const detectEncoding = (bytes: Uint8Array): string =>
  (chardet.detect(bytes, { includeEncodings, maxBytes: MAX_DETECTION_BYTES }).encoding ?? 'ascii')
    .toLowerCase()
    .replace('ascii', 'utf-8');

/** Only Unicode encodings can be detected reliably. */
export const getEncodingWarnings = (detected: string, name: string): string[] =>
  detected.startsWith('utf') ? [] : [`${name} is read as ${detected}. If letters look wrong, choose another encoding.`];

/** A byte order mark stays in the text, so that it is written back. */
export function decodeBytes(bytes: Uint8Array, encoding: string): string {
  if (!iconv.encodingExists(encoding)) throw new UserError(`"${encoding}" is not an encoding. Try utf-8 or cp1252.`);
  return iconv.decode(bytes, encoding, { stripBOM: false });
}

/** Returns undefined if `encoding` cannot represent one of the characters. */
export function encodeToBytes(text: string, encoding: string): Uint8Array | undefined {
  const bytes = iconv.encode(text, encoding, { addBOM: false });
  return encoding.startsWith('utf') || decodeBytes(bytes, encoding) === text ? bytes : undefined;
}
