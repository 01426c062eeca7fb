import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { createGoldenTensor } from '../support/golden';
import { createStubDetector, createStubPoseNetwork, createZip } from '../support/published';
import { getPeerPython } from './python';

const MT5_PIECES = 250_100;

/** A stack of convolutions over 16-pixel patches. The `late` layers run on a sixteenth of the positions. */
const createConvStack = (channels, early, late) => (graph, image) => {
  const addConvLayer = (x, name, inputs, kernelSize, attributes) => {
    const weight = createGoldenTensor({
      name,
      shape: [channels, inputs, kernelSize, kernelSize],
      scale: 2.4 / kernelSize / Math.sqrt(inputs),
      offset: 0,
    });
    return graph.addNode('Relu', [graph.addNode('Conv', [x, graph.addConstant(weight)], attributes)]);
  };
  let x = addConvLayer(image, 'patches', 3, 16, { strides: [16, 16] });
  for (let index = 0; index < early + late; index++) {
    if (index === early) x = graph.addNode('MaxPool', [x], { kernel_shape: [4, 4], strides: [4, 4] });
    x = addConvLayer(x, `layer ${index}`, channels, 3, { pads: [1, 1, 1, 1] });
  }
  return x;
};

/** A SentencePiece model of mT5's size, with synthetic pieces. */
function createSpieceModel() {
  const writer = new BinaryWriter();
  const words = Array.from({ length: MT5_PIECES - 3 }, (_, id) => (id % 2 ? '▁' : '') + (id >> 1).toString(36));
  for (const [id, piece] of ['<pad>', '</s>', '<unk>', ...words].entries()) {
    writer.tag(1, WireType.LengthDelimited).fork().tag(1, WireType.LengthDelimited).string(piece);
    writer
      .tag(2, WireType.Bit32)
      .float(-Math.log(id + 2))
      .join();
  }
  return writer.tag(2, WireType.LengthDelimited).fork().join().finish();
}

/** Returns a directory with all of Uni-Sign's published files, at full size and with synthetic weights. */
export function createFullSizeUniSign() {
  const directory = resolve(import.meta.dirname, '../../.bench/unisign');
  if (existsSync(join(directory, 'spiece.model'))) return directory;
  mkdirSync(directory, { recursive: true });
  const python = getPeerPython('torch');
  execFileSync(python, [join(import.meta.dirname, 'unisign-files.py'), join(directory, 'filled.pth')], {
    stdio: 'inherit',
  });
  // YOLOX-tiny has 5 million weights and 3.2 billion multiply-adds; RTMW-m has 32 million and 4.3 billion.
  writeFileSync(join(directory, 'detector.zip'), createZip(createStubDetector({ work: createConvStack(160, 20, 0) })));
  writeFileSync(join(directory, 'pose.zip'), createZip(createStubPoseNetwork({ work: createConvStack(512, 9, 4) })));
  writeFileSync(join(directory, 'spiece.model'), createSpieceModel());
  return directory;
}
