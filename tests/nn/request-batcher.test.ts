import { expect, test } from 'vitest';
import { RequestBatcher } from '../../src-main/nn/request-batcher';

test('groups concurrent requests, and returns each caller its own output', async () => {
  const batches = [];
  const batcher = new RequestBatcher(async (inputs) => {
    batches.push(inputs);
    return inputs.map((input) => 10 * input);
  }, 3);
  expect(await Promise.all([1, 2, 3, 4].map((input) => batcher.run(input)))).toEqual([10, 20, 30, 40]);
  expect(batches).toEqual([[1, 2, 3], [4]]);
});

test('rejects the requests of a failed batch, and runs the next batch', async () => {
  const batcher = new RequestBatcher(async (inputs) => {
    if (inputs.includes(2)) throw new Error('device lost');
    return inputs;
  }, 2);
  const results = await Promise.allSettled([1, 2, 3].map((input) => batcher.run(input)));
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'rejected', 'fulfilled']);
});
