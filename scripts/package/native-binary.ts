// Reads which shared libraries an executable or library imports, from its ELF, PE or Mach-O headers.
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';

export interface NativeBinary {
  format: 'elf' | 'pe' | 'mach-o';
  /** As the binary names them: a file name, or for Mach-O an install name such as `@rpath/libz.1.dylib`. */
  imports: string[];
  /** The run paths that are relative to the binary's directory. Absolute ones do not hold on a user's machine. */
  searchPaths: string[];
  /** Mach-O only, as in `14.0`. */
  minMacOsVersion?: string;
}

const ELF = { PT_LOAD: 1, PT_DYNAMIC: 2, DT_NEEDED: 1, DT_STRTAB: 5, DT_RPATH: 15, DT_RUNPATH: 29 };
const MACH_O = { LC_LOAD_DYLIB: 0xc, LC_REEXPORT_DYLIB: 0x8000001f, LC_RPATH: 0x8000001c, LC_BUILD_VERSION: 0x32 };
/** The import table and the delay-load import table. */
const PE_IMPORT_TABLES = [
  { directoryIndex: 1, entrySize: 20, nameOffset: 12 },
  { directoryIndex: 13, entrySize: 32, nameOffset: 4 },
];
const BINARY_DIRECTORY_PREFIX = /^(\$ORIGIN|\$\{ORIGIN\}|@loader_path|@executable_path)(?=\/|$)/;

interface Segment {
  address: number;
  size: number;
  fileOffset: number;
}

const readString = (bytes: Buffer, offset: number): string => bytes.toString('utf8', offset, bytes.indexOf(0, offset));

const listOffsets = (start: number, count: number, stride: number): number[] =>
  Array.from({ length: count }, (_, index) => start + index * stride);

const toSearchPaths = (runPaths: string[]): string[] =>
  runPaths
    .filter((path) => BINARY_DIRECTORY_PREFIX.test(path))
    .map((path) => path.replace(BINARY_DIRECTORY_PREFIX, '.'));

function getFileOffset(segments: Segment[], target: number): number {
  const segment = segments.find(({ address, size }) => target >= address && target < address + size);
  if (!segment) throw new RangeError(`Address ${target} is in no segment.`);
  return target - segment.address + segment.fileOffset;
}

function parseElf(bytes: Buffer): NativeBinary {
  if (bytes[4] !== 2) throw new RangeError('It is not a 64-bit ELF file.');
  const readUint64 = (offset: number): number => Number(bytes.readBigUInt64LE(offset));
  const headers = listOffsets(readUint64(32), bytes.readUInt16LE(56), bytes.readUInt16LE(54)).map((offset) => ({
    type: bytes.readUInt32LE(offset),
    fileOffset: readUint64(offset + 8),
    address: readUint64(offset + 16),
    size: readUint64(offset + 32),
  }));
  const segments = headers.filter(({ type }) => type === ELF.PT_LOAD);
  const entries = headers
    .filter(({ type }) => type === ELF.PT_DYNAMIC)
    .flatMap(({ fileOffset, size }) => listOffsets(fileOffset, size / 16, 16));
  const getValues = (...tags: number[]): number[] =>
    entries.filter((offset) => tags.includes(readUint64(offset))).map((offset) => readUint64(offset + 8));
  const getStrings = (...tags: number[]): string[] =>
    getValues(...tags).map((index) => readString(bytes, getFileOffset(segments, getValues(ELF.DT_STRTAB)[0]) + index));
  const runPaths = getStrings(ELF.DT_RPATH, ELF.DT_RUNPATH).flatMap((list) => list.split(':'));
  return { format: 'elf', imports: getStrings(ELF.DT_NEEDED), searchPaths: toSearchPaths(runPaths) };
}

function parsePe(bytes: Buffer): NativeBinary {
  const fileHeader = bytes.readUInt32LE(0x3c) + 4;
  const optionalHeader = fileHeader + 20;
  const dataDirectories = optionalHeader + (bytes.readUInt16LE(optionalHeader) === 0x20b ? 112 : 96);
  const sectionTable = optionalHeader + bytes.readUInt16LE(fileHeader + 16);
  const sections = listOffsets(sectionTable, bytes.readUInt16LE(fileHeader + 2), 40).map((offset) => ({
    address: bytes.readUInt32LE(offset + 12),
    size: bytes.readUInt32LE(offset + 16),
    fileOffset: bytes.readUInt32LE(offset + 20),
  }));
  const imports: string[] = [];
  for (const { directoryIndex, entrySize, nameOffset } of PE_IMPORT_TABLES) {
    const tableAddress = bytes.readUInt32LE(dataDirectories + 8 * directoryIndex);
    if (tableAddress === 0) continue;
    // An entry of zeros ends the table.
    for (
      let offset = getFileOffset(sections, tableAddress) + nameOffset;
      bytes.readUInt32LE(offset);
      offset += entrySize
    )
      imports.push(readString(bytes, getFileOffset(sections, bytes.readUInt32LE(offset))));
  }
  return { format: 'pe', imports, searchPaths: [] };
}

function parseMachO(bytes: Buffer): NativeBinary {
  const commands: number[] = [];
  for (let offset = 32; commands.length < bytes.readUInt32LE(16); offset += bytes.readUInt32LE(offset + 4))
    commands.push(offset);
  const findCommands = (...types: number[]): number[] =>
    commands.filter((offset) => types.includes(bytes.readUInt32LE(offset)));
  const getStrings = (...types: number[]): string[] =>
    findCommands(...types).map((offset) => readString(bytes, offset + bytes.readUInt32LE(offset + 8)));
  const [minMacOsVersion] = findCommands(MACH_O.LC_BUILD_VERSION).map(
    (offset) => `${bytes.readUInt16LE(offset + 14)}.${bytes[offset + 13]}`,
  );
  return {
    format: 'mach-o',
    imports: getStrings(MACH_O.LC_LOAD_DYLIB, MACH_O.LC_REEXPORT_DYLIB),
    searchPaths: toSearchPaths(getStrings(MACH_O.LC_RPATH)),
    minMacOsVersion,
  };
}

/** The architectures of a universal binary import the same libraries, so this reads the last one. */
function parseUniversalMachO(bytes: Buffer): NativeBinary {
  const lastEntry = 8 + 20 * (bytes.readUInt32BE(4) - 1);
  return parseMachO(bytes.subarray(bytes.readUInt32BE(lastEntry + 8)));
}

const PARSERS_BY_MAGIC = Object.entries({
  '7f454c46': parseElf,
  '4d5a': parsePe,
  cffaedfe: parseMachO,
  cafebabe: parseUniversalMachO,
});

function readMagic(path: string): string {
  const magic = Buffer.alloc(4);
  const descriptor = openSync(path, 'r');
  readSync(descriptor, magic);
  closeSync(descriptor);
  return magic.toString('hex');
}

/** Returns undefined if `path` is not an executable or a shared library. */
export function readNativeBinary(path: string): NativeBinary | undefined {
  const magic = readMagic(path);
  const [, parse] = PARSERS_BY_MAGIC.find(([prefix]) => magic.startsWith(prefix)) ?? [];
  try {
    return parse?.(readFileSync(path));
  } catch (cause) {
    throw new Error(`Cannot read the imports of ${path}.`, { cause });
  }
}
