import { ByteBuffer } from 'flatbuffers';

/** Reads a FlatBuffers table by field number, which avoids generating code for TFLite's schema. Absent fields are 0. */
export class FlatBufferTable {
  private constructor(
    private readonly buffer: ByteBuffer,
    private readonly position: number,
  ) {}

  static fromBytes(bytes: Uint8Array): FlatBufferTable {
    const buffer = new ByteBuffer(bytes);
    return new FlatBufferTable(buffer, buffer.__indirect(0));
  }

  readByte(field: number): number {
    const byteOffset = this.getFieldOffset(field);
    return byteOffset && this.buffer.readInt8(byteOffset);
  }

  readInt(field: number): number {
    const byteOffset = this.getFieldOffset(field);
    return byteOffset && this.buffer.readInt32(byteOffset);
  }

  readTable(field: number): FlatBufferTable {
    return new FlatBufferTable(this.buffer, this.buffer.__indirect(this.getFieldOffset(field)));
  }

  readInts(field: number): number[] {
    return this.getElementOffsets(field).map((byteOffset) => this.buffer.readInt32(byteOffset));
  }

  readTables(field: number): FlatBufferTable[] {
    return this.getElementOffsets(field).map(
      (byteOffset) => new FlatBufferTable(this.buffer, this.buffer.__indirect(byteOffset)),
    );
  }

  /** A copy, so that it is aligned for any typed array. */
  readBytes(field: number): ArrayBuffer {
    const { start, length } = this.getVectorRange(field);
    return new Uint8Array(this.buffer.bytes().subarray(start, start + length)).buffer;
  }

  private getElementOffsets(field: number): number[] {
    const { start, length } = this.getVectorRange(field);
    return Array.from({ length }, (_, i) => start + 4 * i);
  }

  private getVectorRange(field: number): { start: number; length: number } {
    const byteOffset = this.getFieldOffset(field);
    return byteOffset
      ? { start: this.buffer.__vector(byteOffset), length: this.buffer.__vector_len(byteOffset) }
      : { start: 0, length: 0 };
  }

  private getFieldOffset(field: number): number {
    const offset = this.buffer.__offset(this.position, 4 + 2 * field);
    return offset && this.position + offset;
  }
}
