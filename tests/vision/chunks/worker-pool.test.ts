import { join, relative } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ChunkWorkerPool } from '../../../src-main/vision/chunks/worker-pool';
import { getBuildPath } from '../../../src-main/store/paths';
import { probeVideo } from '../../../src-main/video/probe';
import { writeFiles } from '../../support/batch';
import { SAMPLE } from '../../support/videos';

test('a pool that terminated its workers starts new ones, with the same results', async () => {
  const pool = new ChunkWorkerPool('tracking-worker', 'cpu');
  const task = { video: SAMPLE.video, info: await probeVideo(SAMPLE.video), chunk: { start: 2400, end: 2800 } };
  const runTask = async () =>
    (await pool.trackChunk(task, { signal: new AbortController().signal, onTime() {} })).table;
  const first = await runTask();
  await pool.terminateIdleWorkers();
  expect(first.some(Number.isFinite)).toBe(true);
  expect(await runTask()).toEqual(first);
});

test('a shared owner with batches gives the tables of workers that own their networks', async () => {
  const info = await probeVideo(SAMPLE.video);
  const trackChunks = (pool) =>
    Promise.all(
      [2400, 4800, 7200].map(async (start) => {
        const task = { video: SAMPLE.video, info, chunk: { start, end: start + 480 } };
        return [...(await pool.trackChunk(task, { signal: new AbortController().signal, onTime() {} })).table];
      }),
    );
  const expected = (await trackChunks(new ChunkWorkerPool('tracking-worker', 'cpu'))).flat();
  vi.stubEnv('SIGNCUE_BATCH_SIZE', '4');
  onTestFinished(vi.unstubAllEnvs);
  const actual = (await trackChunks(new ChunkWorkerPool('tracking-worker', 'cpu'))).flat();
  expect(expected.filter(Number.isFinite).length).toBeGreaterThan(1000);
  expect(actual.map(Number.isNaN)).toEqual(expected.map(Number.isNaN));
  expect(Math.max(...actual.map((value, i) => Math.abs(value - expected[i]) || 0))).toBeLessThan(0.002);
});

test('a thread that exits without an error fails its task', { timeout: 60_000 }, async () => {
  const directory = writeFiles({ 'silent.js': 'process.exit(0);' });
  const pool = new ChunkWorkerPool(relative(getBuildPath('main'), join(directory, 'silent')), 'cpu');
  const tracking = pool.trackChunk({ video: 'a.mp4' }, { signal: new AbortController().signal, onTime() {} });
  await expect(tracking).rejects.toThrow('exited without a result for a.mp4');
});
