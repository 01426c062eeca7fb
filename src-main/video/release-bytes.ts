/**
 * Frees the memory of `bytes` at once, unless other views share it. Video passes gigabytes through short-lived buffers,
 * and leaving those to the garbage collector doubles the cost of handling them.
 */
export function releaseBytes(bytes: Uint8Array): void {
  if (bytes.length === bytes.buffer.byteLength) (bytes.buffer as ArrayBuffer).transfer(0);
}
