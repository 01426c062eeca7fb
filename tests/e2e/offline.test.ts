import { copyFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import electron from 'electron';
import { describe, expect, test } from 'vitest';
import { canCreateNamespaces } from '../../scripts/setup/test-environment';
import { getXvfbCommand } from '../../scripts/setup/xvfb';
import { createIsolatedSystem } from '../support/isolation';
import { createSilentMp4, SAMPLE } from '../support/videos';

const ROOT = resolve(import.meta.dirname, '../..');
const CLI = join(ROOT, 'out/main/signcue.js');

function createSystemWithVideo() {
  const system = createIsolatedSystem();
  copyFileSync(
    createSilentMp4(...'-ss 5 -t 4 -i'.split(' '), SAMPLE.video, '-s', '480x270'),
    join(system.work, 'talk.mp4'),
  );
  writeFileSync(join(system.work, 'talk.srt'), '1\n00:00:00,200 --> 00:00:02,000\nYou read the book.\n');
  return system;
}

function expectNoLeak(system) {
  expect.soft(system.listConnectionAttempts()).toEqual([]);
  expect.soft(system.listStrayFiles()).toEqual([]);
}

describe.runIf(canCreateNamespaces())('with an empty home and no route out', () => {
  test('the tracer reports a connection and a stray file', async () => {
    const system = createIsolatedSystem();
    const script = `
      const server = net.createServer().listen(0, '127.0.0.1', () =>
        net.connect(server.address().port, '127.0.0.1', () => process.exit()));
      fs.writeFileSync('../stray.txt', '');`;
    await system.run([...system.tracer, process.execPath, '-e', script]);
    expect(system.listConnectionAttempts()).toEqual([expect.stringContaining('127.0.0.1')]);
    expect(system.listStrayFiles()).toEqual([join(system.work, '../stray.txt')]);
  });

  test("the commands connect to nothing and write only to Signcue's directories", async () => {
    const system = createSystemWithVideo();
    // `--device gpu` starts the device trial's process.
    for (const command of ['align talk.mp4 --device gpu', 'blur talk.mp4', 'batch . -o done', 'doctor', 'models list'])
      await system.run([...system.tracer, process.execPath, CLI, ...command.split(' ')]);
    expectNoLeak(system);
  });

  test('so does a script that imports the engine', async () => {
    const system = createIsolatedSystem();
    const importSource = (path) => `await import('${pathToFileURL(join(ROOT, 'src-main', path))}')`;
    const script = `
      const graph = new (${importSource('nn/onnx-graph.ts')}).OnnxGraph();
      const { OnnxSession } = ${importSource('nn/session.ts')};
      await OnnxSession.open(graph.serialize({ y: graph.addNode('Relu', [graph.addInput('x', [1])]) }));`;
    const node = [process.execPath, '--import', import.meta.resolve('tsx'), '--input-type=module', '-e', script];
    await system.run(['env', 'TSX_DISABLE_CACHE=1', ...system.tracer, ...node]);
    expectNoLeak(system);
  });

  test('so does the window', async () => {
    const system = createSystemWithVideo();
    const driver = [process.execPath, join(import.meta.dirname, 'offline-driver.ts')];
    // The namespace maps the user to root, for whom Chromium refuses its sandbox.
    const window = [...system.tracer, electron, ROOT, '--no-sandbox', 'talk.mp4'];
    await system.run([...getXvfbCommand(), ...driver, ...window]);
    expectNoLeak(system);
  });
});
