// Uses only file metadata, because loading a driver takes a child process and up to a second.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { cpus, hostname, release } from 'node:os';
import { dirname, join } from 'node:path';
import { ignoreFileError } from '../store/optional-file';

const PCI_DIRECTORY = '/sys/bus/pci/devices';
const PCI_DISPLAY_CLASS = '0x03';
/** NVIDIA's driver, and the GPU of the Windows Subsystem for Linux. Other drivers create a node in /dev/dri. */
const LINUX_DEVICE_NODES = ['/dev/nvidiactl', '/dev/dxg'];
/** These select a driver or an adapter, which can be a software one. */
const DRIVER_VARIABLES = ['VK_ICD_FILENAMES', 'VK_DRIVER_FILES', 'CUDA_VISIBLE_DEVICES', 'LD_LIBRARY_PATH'];

const readText = (path: string): string | undefined => ignoreFileError(() => readFileSync(path, 'utf8'));

const listDirectory = (path: string): string[] => ignoreFileError(() => readdirSync(path)) ?? [];

/** False where only a software adapter can exist. Windows and macOS have no such cheap check. */
export const mayHaveGpu = (): boolean =>
  process.platform !== 'linux' ||
  LINUX_DEVICE_NODES.some(existsSync) ||
  listDirectory('/dev/dri').some((name) => name.startsWith('renderD'));

export const getRuntimeDirectory = (): string =>
  dirname(createRequire(import.meta.url).resolve('onnxruntime-node/package.json'));

/** Changes with the runtime's version and provider libraries, the hardware, and the installed drivers. */
export function computeDeviceFingerprint(): string {
  const runtimeDirectory = getRuntimeDirectory();
  const displayAdapters = listDirectory(PCI_DIRECTORY)
    .filter((address) => readText(join(PCI_DIRECTORY, address, 'class'))?.startsWith(PCI_DISPLAY_CLASS))
    .map((address) => ['vendor', 'device'].map((field) => readText(join(PCI_DIRECTORY, address, field))));
  // The installation of any driver or system library modifies one of these.
  const driverIndexes = [
    '/etc/ld.so.cache',
    join(process.env.SystemRoot ?? '', 'System32', 'DriverStore', 'FileRepository'),
  ];
  const properties = [
    JSON.parse(readText(join(runtimeDirectory, 'package.json')) ?? '{}').version,
    listDirectory(join(runtimeDirectory, 'bin', 'napi-v6', process.platform, process.arch)),
    [hostname(), release(), cpus()[0]?.model, mayHaveGpu(), displayAdapters],
    readText('/proc/driver/nvidia/version'),
    driverIndexes.map((path) => ignoreFileError(() => statSync(path).mtimeMs)),
    DRIVER_VARIABLES.map((name) => process.env[name]),
  ];
  return createHash('sha256').update(JSON.stringify(properties)).digest('hex').slice(0, 16);
}
