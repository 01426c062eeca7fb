// Runs programs as a user would, inside a network namespace with no route out, and reports what they tried to reach
// and which files they left. Linux only: it needs unshare, ip and strace.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createTempDirectory } from './files';

const TRACED_CALLS = 'connect,sendto,sendmsg,sendmmsg,openat,?open,?creat';
/** Any IP address, loopback included, or the socket of a local service that resolves names for its clients. */
const CONNECTION = /^(connect|send\w+)\(.*(sa_family=AF_INET|sun_path=".*(resolve|avahi))/;
const CREATED_FILE = /^(?:open.*O_CREAT|creat).* = \d+<(.+)>$/;

/** The words that run the following command in a new namespace that has only a loopback interface. */
export const OFFLINE_COMMAND = [
  'unshare',
  '--map-root-user',
  '--net',
  'sh',
  '-c',
  'ip link set lo up && exec "$@"',
  'sh',
];

export function createIsolatedSystem() {
  const root = createTempDirectory();
  const [home, temp, work, traces] = ['home', 'tmp', 'work', 'traces'].map((name) => join(root, name));
  for (const directory of [home, temp, work, traces]) mkdirSync(directory);
  const { PATH, LD_LIBRARY_PATH, XKB_CONFIG_ROOT, FONTCONFIG_FILE, SIGNCUE_FFMPEG } = process.env;
  const inherited = { PATH, LD_LIBRARY_PATH, XKB_CONFIG_ROOT, FONTCONFIG_FILE, SIGNCUE_FFMPEG };
  // No CI or ORT_DISABLE_TELEMETRY, either of which silences ONNX Runtime, and no SIGNCUE_HOME.
  const env = { ...inherited, HOME: home, TMPDIR: temp, LANG: 'en_US.UTF-8' };
  const allowed = [work, join(home, '.cache/signcue'), join(home, '.local/share/signcue')];
  const readTraceLines = () =>
    readdirSync(traces).flatMap((name) => readFileSync(join(traces, name), 'utf8').split('\n'));

  return {
    work,
    /** The words to put before a command to trace it and its descendants. */
    tracer: ['strace', '-ff', '-qq', '-y', '--seccomp-bpf', '-e', `trace=${TRACED_CALLS}`, '-o', join(traces, 'pid')],

    /** Runs `command` with no network. Rejects if it fails. */
    async run(command) {
      const [program, ...args] = [...OFFLINE_COMMAND, ...command];
      const child = spawn(program, args, {
        cwd: work,
        env,
        stdio: ['ignore', 'ignore', 'pipe'],
      });
      const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
      if (status !== 0) throw new Error(`${command.join(' ')} exited with ${status}:\n${stderr}`);
    },

    listConnectionAttempts: () => readTraceLines().filter((line) => CONNECTION.test(line)),

    /** The files that remain anywhere outside Signcue's directories and `work`. */
    listStrayFiles() {
      const created = readTraceLines().flatMap((line) => CREATED_FILE.exec(line)?.[1] ?? []);
      const found = [home, temp]
        .flatMap((directory) => readdirSync(directory, { recursive: true, withFileTypes: true }))
        .filter((entry) => !entry.isDirectory())
        .map(({ parentPath, name }) => join(parentPath, name));
      const isAllowed = (path) => [...allowed, '/dev', '/proc'].some((directory) => path.startsWith(`${directory}/`));
      return [...new Set([...created.filter((path) => existsSync(path)), ...found])].filter((path) => !isAllowed(path));
    },
  };
}
