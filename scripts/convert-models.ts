// Converts MediaPipe's models, from Google's npm packages, into the ONNX files that the tracker loads.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { ONNX_DATA_TYPES, OnnxGraph } from '../src-main/nn/onnx-graph';
import { BODY_MODEL } from '../src-main/vision/detectors/body';
import { getNetworkPath, INPUT_SIZES, type VisionModelName } from '../src-main/vision/detectors/networks';
import { readTflite } from './tflite/read';
import { convertTflite, type ConversionOptions } from './tflite/to-onnx';

interface ModelSource extends ConversionOptions {
  file: string;
  /** Byte range of the model in a packed asset file, from that package's loader. */
  bytes?: [number, number];
  /** Names the ONNX model's outputs, given those of the TFLite model. */
  getOutputs(outputs: string[], graph: OnnxGraph): Record<string, string>;
}

/** Selects the cells of `heatmap` around each of `points`, so that a GPU returns 1% of the heatmap. */
function gatherNeighbourhoods(graph: OnnxGraph, points: string, heatmap: string): string {
  const { pointCount, valuesPerPoint, heatmapSize, heatmapRadius } = BODY_MODEL;
  const toRows = (x: string, length: number): string =>
    graph.addNode('Reshape', [x, graph.addIntegers([0, pointCount, length])]);
  const getCells = (axis: number): string => {
    const range = [axis, axis + 1, 2].map((value) => graph.addIntegers([value]));
    const coordinates = graph.addNode('Slice', [toRows(points, valuesPerPoint), ...range]); // [batch, point, 1]
    return graph.addNode('Floor', [
      graph.addNode('Mul', [coordinates, graph.addScalar(heatmapSize / INPUT_SIZES.body)]),
    ]);
  };
  const centers = graph.addNode('Add', [
    graph.addNode('Mul', [getCells(1), graph.addScalar(heatmapSize)]),
    getCells(0),
  ]);
  const steps = Array.from({ length: 2 * heatmapRadius + 1 }, (_, index) => index - heatmapRadius);
  const offsets = Float32Array.from(steps.flatMap((row) => steps.map((column) => row * heatmapSize + column)));
  const cells = graph.addNode('Add', [centers, graph.addConstant({ data: offsets, shape: [offsets.length] })]);
  const clipped = graph.addNode('Clip', [cells, graph.addScalar(0), graph.addScalar(heatmapSize ** 2 - 1)]);
  const indices = graph.addNode('Cast', [clipped], { to: ONNX_DATA_TYPES.int32 });
  return graph.addNode('GatherElements', [toRows(heatmap, heatmapSize ** 2), indices], { axis: 2 });
}

const FACE: ModelSource = {
  file: 'face_detection/face_detection_full_range.tflite',
  minValue: -1,
  getOutputs: ([boxes, logits]) => ({ boxes, logits }),
};

const SOURCES: Record<VisionModelName, ModelSource> = {
  face: FACE,
  faceAnySize: { ...FACE, anySize: true },
  body: {
    file: 'holistic/pose_landmark_lite.tflite',
    minValue: 0,
    getOutputs: ([points, presence, , heatmap], graph) => ({
      points,
      presence,
      neighbourhoods: gatherNeighbourhoods(graph, points, heatmap),
    }),
  },
  handCrop: {
    file: 'holistic/holistic_solution_packed_assets.data',
    bytes: [9464955, 9588747],
    minValue: 0,
    getOutputs: ([points]) => ({ points }),
  },
  hand: {
    file: 'hands/hand_landmark_lite.tflite',
    minValue: 0,
    getOutputs: ([points, presence]) => ({ points, presence }),
  },
};

for (const [name, { file, bytes = [], getOutputs, ...options }] of Object.entries(SOURCES)) {
  const tflite = readFileSync(createRequire(import.meta.url).resolve(`@mediapipe/${file}`)).subarray(...bytes);
  const graph = new OnnxGraph();
  const outputs = getOutputs(convertTflite(graph, readTflite(tflite), options), graph);
  const path = getNetworkPath(name as VisionModelName);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, graph.serialize(outputs));
}
