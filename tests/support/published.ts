import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { crc32, deflateRawSync, gunzipSync } from 'node:zlib';
import { OnnxGraph } from '../../src-main/nn/onnx-graph';
import { createTempDirectory } from './files';

const FIXTURES = join(import.meta.dirname, '../fixtures/published');

export const readExpectedOutputs = () => JSON.parse(readFileSync(join(FIXTURES, 'expected.json'), 'utf8'));

/** A copy of a checkpoint that PyTorch wrote in a published layout, or of a tokeniser. */
export function copyPublishedFile(name, directory = createTempDirectory()) {
  const path = join(directory, name);
  if (name.endsWith('.model')) copyFileSync(join(FIXTURES, name), path);
  else writeFileSync(path, gunzipSync(readFileSync(join(FIXTURES, `${name}.gz`))));
  return path;
}

/** A stub for YOLOX that detects nobody. `work` adds nodes that the graph must compute. */
export function createStubDetector({ side = 416, work = (_graph, image) => image } = {}) {
  const graph = new OnnxGraph();
  const mean = graph.addNode('ReduceMean', [work(graph, graph.addInput('input', [1, 3, side, side]))], { keepdims: 0 });
  return graph.serialize({
    dets: graph.addNode('Mul', [mean, graph.addConstant({ data: new Float32Array(5), shape: [1, 1, 5] })]),
  });
}

/** A stub for RTMW that puts every keypoint on the reddest pixel. */
export function createStubPoseNetwork({ work = (_graph, image) => image } = {}) {
  const graph = new OnnxGraph();
  const image = graph.addInput('input', ['batch', 3, 256, 192]);
  const redness = graph.addNode('Conv', [
    image,
    graph.addConstant({ data: Float32Array.of(-1, 0, 1), shape: [1, 3, 1, 1] }),
  ]);
  const zero = graph.addNode('Mul', [
    graph.addNode('ReduceMean', [work(graph, image)], { keepdims: 0 }),
    graph.addScalar(0),
  ]);
  const createBins = (otherAxis) => {
    const best = graph.addNode('ReduceMax', [redness, graph.addIntegers([otherAxis])], { keepdims: 0 });
    const resized = graph.addNode('Resize', [
      best,
      '',
      graph.addConstant({ data: Float32Array.of(1, 133, 2), shape: [3] }),
    ]);
    return graph.addNode('Add', [resized, zero]);
  };
  return graph.serialize({ simcc_x: createBins(2), simcc_y: createBins(3) });
}

/** A zip archive of one network, in OpenMMLab's layout. */
export function createZip(onnx) {
  const [name, packed] = [Buffer.from('20230928/onnx/end2end.onnx'), deflateRawSync(onnx, { level: 1 })];
  const encodeUint16s = (...values) => new Uint8Array(Uint16Array.from(values).buffer);
  const encodeUint32s = (...values) => new Uint8Array(Uint32Array.from(values).buffer);
  const commonHeader = [
    encodeUint16s(20, 0, 8, 0, 33),
    encodeUint32s(crc32(onnx), packed.length, onnx.length),
    encodeUint16s(name.length, 0),
  ];
  const entry = Buffer.concat([encodeUint32s(0x04034b50), ...commonHeader, name, packed]);
  const directory = Buffer.concat([
    encodeUint32s(0x02014b50),
    encodeUint16s(20),
    ...commonHeader,
    encodeUint16s(0, 0, 0),
    encodeUint32s(0, 0),
    name,
  ]);
  const end = [
    encodeUint32s(0x06054b50),
    encodeUint16s(0, 0, 1, 1),
    encodeUint32s(directory.length, entry.length),
    encodeUint16s(0),
  ];
  return Buffer.concat([entry, directory, ...end]);
}

/** Writes all the published files of Uni-Sign into one directory. */
export function createUniSignFiles() {
  const directory = createTempDirectory();
  const [detector, pose] = [join(directory, 'yolox_tiny.zip'), join(directory, 'rtmw.zip')];
  writeFileSync(detector, createZip(createStubDetector()));
  writeFileSync(pose, createZip(createStubPoseNetwork()));
  const [tokeniser, weights] = ['spiece.model', 'how2sign_pose_only_slt.pth'].map((name) =>
    copyPublishedFile(name, directory),
  );
  return { directory, tokeniser, detector, pose, weights };
}

export const hashSha256 = (content) => createHash('sha256').update(content).digest('hex');

/** Starts a server on the loopback interface. `handler` also receives the start of the requested range. */
export async function startLocalServer(handler) {
  const server = createServer((request, response) =>
    handler(request, response, Number(request.headers.range?.match(/\d+/)[0] ?? 0)),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => void server.close().closeAllConnections() };
}
