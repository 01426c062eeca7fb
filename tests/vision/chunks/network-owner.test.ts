import { expect, onTestFinished, test, vi } from 'vitest';
import { OnnxSession } from '../../../src-main/nn/session';
import { NetworkOwner } from '../../../src-main/vision/chunks/network-owner';
import { SeededRandom } from '../../../src-shared/random';

const random = new SeededRandom(1);
const createImage = (size) => ({
  data: new Uint8Array(3 * size * size).map(() => 256 * random.next()),
  shape: [3, size, size],
});

function spyOnInputShapes() {
  const run = vi.spyOn(OnnxSession.prototype, 'run');
  onTestFinished(() => run.mockRestore());
  return () => run.mock.calls.map(([{ image }]) => image.shape);
}

test("a batch waits for every client, and each gets its own image's outputs", async () => {
  const images = [32, 32, 32].map(createImage);
  const unbatched = new NetworkOwner({ provider: 'cpu', batchSize: 1 }).connect();
  const expected = await Promise.all(images.map((image) => unbatched.run('faceAnySize', image)));

  const getShapes = spyOnInputShapes();
  const owner = new NetworkOwner({ provider: 'cpu', batchSize: 8 });
  const clients = images.map(() => owner.connect());
  const outputs = [];
  for (const [index, client] of clients.entries()) {
    outputs.push(client.run('faceAnySize', images[index]));
    await new Promise(setImmediate);
    await new Promise(setImmediate);
  }
  expect(await Promise.all(outputs)).toEqual(expected);
  expect(expected[0]).not.toEqual(expected[1]);
  expect(getShapes()).toEqual([[4, 3, 32, 32]]);
});

test('a full batch runs at once, other input shapes run apart, and an idle client only delays them', async () => {
  const getShapes = spyOnInputShapes();
  const owner = new NetworkOwner({ provider: 'cpu', batchSize: 2 });
  const [client] = [owner.connect(), owner.connect()];
  await Promise.all([64, 32, 32].map((size) => client.run('faceAnySize', createImage(size))));
  expect(getShapes()).toEqual([
    [2, 3, 32, 32],
    [1, 3, 64, 64],
  ]);
});

test('an input that the network refuses fails its own request only', async () => {
  const client = new NetworkOwner({ provider: 'cpu', batchSize: 2 }).connect();
  const results = await Promise.allSettled([32, 256].map((size) => client.run('handCrop', createImage(size))));
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
});
