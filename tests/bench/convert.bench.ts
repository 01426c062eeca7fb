// Compares `signcue convert` with pysubs2 on the same files, from process start to exit.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatTimestamp } from '../../src-main/subtitles/timestamps';
import { median } from '../../src-shared/numbers';
import { SeededRandom } from '../../src-shared/random';
import { CLI_PATH } from '../support/cli';
import { getPeerPython } from './python';

const CUE_COUNT = 100_000;
const RUNS = 3;
const WORDS = 'the weather will turn colder tonight and rain reaches café doors by morning, so take care'.split(' ');
const PYSUBS2 = `import sys, pysubs2
subs = pysubs2.load(sys.argv[1])
if float(sys.argv[3]): subs.shift(s=float(sys.argv[3]))
subs.save(sys.argv[2])`;

// Node cannot read a child's CPU time, which covers all threads and is less affected by machine load.
const TIMER = `import os, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(sum(os.times()[2:4]), time.perf_counter() - start)`;

const directory = mkdtempSync(join(tmpdir(), 'signcue-bench-'));
const python = getPeerPython('pysubs2');
const timeCommand = (...command) =>
  execFileSync(python, ['-c', TIMER, ...command], { cwd: directory, encoding: 'utf8' })
    .split(' ')
    .map(Number);
const timeSigncue = (from, to, shift = 0) =>
  timeCommand(process.execPath, CLI_PATH, 'convert', from, '-o', to, '--shift', `${shift}`, '--overwrite');
const timePysubs2 = (from, to, shift) => timeCommand(python, '-c', PYSUBS2, from, to, `${shift}`);

/**
 * Two lines per cue, and italics in every tenth. Cues are short because pysubs2's ASS output is limited to ten hours.
 */
function writeSrt(name, count) {
  const random = new SeededRandom(1);
  const createLine = () => Array.from({ length: 6 }, () => random.pick(WORDS)).join(' ');
  const formatCue = (index) => {
    const times = [350 * index, 350 * index + 300].map((ms) => formatTimestamp(ms, ',')).join(' --> ');
    return `${index + 1}\n${times}\n${index % 10 === 0 ? `<i>${createLine()}</i>` : createLine()}\n${createLine()}\n\n`;
  };
  writeFileSync(join(directory, name), Array.from({ length: count }, (_, index) => formatCue(index)).join(''));
}

/** The median CPU and wall-clock seconds of each command. Runs are interleaved. */
function measureMedians(...commands) {
  const rounds = Array.from({ length: RUNS }, () => commands.map((command) => command()));
  const getMedian = (index, kind) => median(rounds.map((round) => round[index][kind]));
  return commands.map((_, index) => ({ cpu: getMedian(index, 0), clock: getMedian(index, 1) }));
}

const formatTiming = ({ cpu, clock }) => `${cpu.toFixed(2)} s (${clock.toFixed(2)} s)`;

console.log('Processor time, and clock time in brackets.\n');
writeSrt('in.srt', CUE_COUNT);
for (const format of ['vtt', 'ass', 'ttml']) timeSigncue('in.srt', `in.${format}`);
console.log(`| ${CUE_COUNT.toLocaleString('en')} cues | Signcue | pysubs2 | Times as fast |\n|---|---|---|---|`);
for (const [from, to, shift = 0] of [
  ['srt', 'vtt'],
  ['srt', 'srt', 2.5],
  ['vtt', 'srt'],
  ['srt', 'ass'],
  ['ass', 'srt'],
  ['ttml', 'srt'],
]) {
  const [signcueTiming, peerTiming] = measureMedians(
    ...[timeSigncue, timePysubs2].map((tool) => () => tool(`in.${from}`, `out.${to}`, shift)),
  );
  const job = `${from} to ${to}${shift ? ', shifted' : ''}`;
  const ratios = `${(peerTiming.cpu / signcueTiming.cpu).toFixed(1)} (${(peerTiming.clock / signcueTiming.clock).toFixed(1)})`;
  console.log(`| ${job} | ${formatTiming(signcueTiming)} | ${formatTiming(peerTiming)} | ${ratios} |`);
}

console.log('\n| Cues, srt to vtt | Signcue |\n|---|---|');
for (const count of [1000, CUE_COUNT, 2 * CUE_COUNT, 4 * CUE_COUNT]) {
  writeSrt('scale.srt', count);
  console.log(
    `| ${count.toLocaleString('en')} | ${formatTiming(measureMedians(() => timeSigncue('scale.srt', 'out.vtt'))[0])} |`,
  );
}
rmSync(directory, { recursive: true });
