// `npm run bench -- NAME… [--OPTION…]` runs NAME.bench.ts. Without a name it prints the headline figures.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import PQueue from 'p-queue';

const SUFFIX = '.bench.ts';

const benchmarkNames = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const options = process.argv.slice(2).filter((argument) => argument.startsWith('--'));
const names = process.argv.slice(2).filter((argument) => !options.includes(argument));
const env = {
  SIGNCUE_HOME: join(import.meta.dirname, '../../.bench/home'),
  ...(names.length === 0 && { BENCH_HEADLINE: '1' }),
  ...process.env,
};

async function runScript(file, ...args) {
  const child = spawn(process.execPath, ['--import', 'tsx', join(import.meta.dirname, file), ...args], {
    stdio: 'inherit',
    env,
  });
  if ((await once(child, 'close'))[0] !== 0) process.exitCode = 1;
}

async function runBenchmarks(...benchmarks) {
  for (const name of benchmarks) {
    console.log(`\n## ${name}\n`);
    await runScript(name + SUFFIX, ...options);
  }
}

/** Untimed tasks run concurrently. The speed comparisons follow, one at a time. */
async function runHeadlineBenchmarks() {
  const installing = runScript('prepare.ts', 'peers');
  await runScript('prepare.ts', 'landmarks');
  const training = [0, 1, 2].map((fold) => () => runScript('prepare.ts', 'fold', `${fold}`));
  await new PQueue({ concurrency: availableParallelism() }).addAll([...training, () => runBenchmarks('translation')]);
  await runBenchmarks('accuracy', 'phrases');
  await installing;
  await runBenchmarks('speed', 'beams', 'blur');
  console.log(`\nAll of it took ${(performance.now() / 60_000).toFixed(1)} minutes.`);
}

if (names.some((name) => !benchmarkNames.includes(name))) {
  console.error(`The benchmarks are: ${benchmarkNames.join(', ')}`);
  process.exit(2);
}
await (names.length > 0 ? runBenchmarks(...names) : runHeadlineBenchmarks());
