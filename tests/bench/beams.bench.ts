// Compares beam search on flan-t5-small with transformers on PyTorch: the same inputs must give the same beams. Runs
// alternate on each input, so that changes in machine load affect both.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { TextGenerator } from '../../src-main/translate/text/generator';
import { median, sum } from '../../src-shared/numbers';
import { loadFlan } from '../support/flan-t5';
import { getPeerPython } from './python';

const ROUNDS = 3;
const SEARCH = { beams: 5, maxTokens: 128, stopLoops: false };
const SENTENCES = [
  'The rain fell all week, and on Friday the river rose over the old bridge, so the school bus could not reach the town.',
  'My sister learned to sign when she was six, because her best friend next door was Deaf and they wanted to share jokes.',
  'Cut the onions finely, fry them in butter until they are soft, and then add the rice and a glass of white wine.',
  'The museum opens late on Thursdays, and an interpreter joins the guided tour that starts at seven in the main hall.',
];
// A signed phrase gives 100 to 200 feature vectors, about the length of the long inputs.
const INPUTS = {
  short: SENTENCES.map((sentence) => `translate English to French: ${sentence}`),
  long: SENTENCES.map(
    (sentence, index) => `summarize: ${[sentence, ...SENTENCES.toSpliced(index, 1), sentence].join(' ')}`,
  ),
};

const { directory, part, embedText } = await loadFlan();
const python = getPeerPython('torch');
const peer = spawn(python, [join(import.meta.dirname, 'beams-peer.py'), directory], {
  stdio: ['pipe', 'pipe', 'inherit'],
});
const peerResults = createInterface(peer.stdout)[Symbol.asyncIterator]();

async function runPeer(job) {
  peer.stdin.write(`${JSON.stringify(job)}\n`);
  return JSON.parse((await peerResults.next()).value);
}

async function runSigncue(generator, prompt) {
  const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
  const hypotheses = await generator.generateText(embedText(prompt), SEARCH);
  const { user, system } = process.cpuUsage(cpuBefore);
  return { wall: performance.now() - started, cpu: (user + system) / 1000, ids: hypotheses.map(({ ids }) => ids) };
}

const rows = [];
let version;
for (const threads of new Set(process.env.BENCH_HEADLINE ? [availableParallelism()] : [1, availableParallelism()])) {
  const generator = await TextGenerator.open(part, { threads });
  for (const prompts of Object.values(INPUTS)) {
    const times = [];
    for (const prompt of prompts) {
      const runs = [];
      for (let round = 0; round < ROUNDS; round++) {
        const own = await runSigncue(generator, prompt);
        const other = await runPeer({ ...SEARCH, threads, ids: generator.tokeniser.encode(prompt) });
        assert.deepEqual(own.ids, other.ids);
        runs.push({ own, other });
        version = other.version;
      }
      times.push(runs);
    }
    const averageMedians = (getValue) =>
      Math.round(sum(times.map((runs) => median(runs.map(getValue)))) / times.length);
    const row = {
      threads,
      vectors: Math.round(sum(prompts.map((prompt) => embedText(prompt).shape[0])) / prompts.length),
      tokens: averageMedians(({ own }) => own.ids[0].length),
    };
    for (const clock of ['wall', 'cpu']) {
      const [own, other] = ['own', 'other'].map((side) => averageMedians((run) => run[side][clock]));
      Object.assign(row, { [`Signcue ${clock}, ms`]: own, [`peer ${clock}, ms`]: other });
      row[`times as fast, ${clock}`] = +(other / own).toFixed(2);
    }
    rows.push(row);
  }
  await generator.release();
}
peer.stdin.end();
console.log(`For one search with ${SEARCH.beams} beams. Every beam is the same. The peer is ${version}.`);
console.table(rows);
