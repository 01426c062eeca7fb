// Prints the landmarks of several frames of the sample, one at a time on the CPU and in batches on the CPU and on
// WebGPU. Runs in a separate process, because drivers load only once.
import { chooseTrackingProvider } from '../../../src-main/vision/chunks/choose-provider';
import { NetworkOwner } from '../../../src-main/vision/chunks/network-owner';
import { estimateBodyPoses, estimateBodyFromFace } from '../../../src-main/vision/detectors/body';
import { FaceDetector } from '../../../src-main/vision/detectors/face-detector';
import { detectFaces, tileImage } from '../../../src-main/vision/detectors/faces';
import { estimateHandsFromCoarseRegions, getCoarseHandRegion } from '../../../src-main/vision/detectors/hands';
import { createLandmarkNetworks } from '../../../src-main/vision/detectors/networks';
import { streamFrames } from '../../../src-main/video/frames';
import { probeVideo } from '../../../src-main/video/probe';
import { SAMPLE } from '../../support/videos';

const info = await probeVideo(SAMPLE.video);
const size = { width: info.width, height: info.height };
const request = { span: { start: 7000, end: 7600 }, stepMs: 400, filters: [], size, pixelFormat: 'yuv420p' } as const;
const images = [];
for await (const { data } of streamFrames(SAMPLE.video, info, request)) images.push({ ...size, data: data.slice() });

/** Found once, by the first configuration, since whole-frame networks are slow on the software adapter. */
const people = new Map();
async function findPerson(networks, image) {
  const [face] = await detectFaces(networks.face, image, tileImage(image, 2));
  return { face, bodyRegion: (await estimateBodyFromFace(networks.body, image, face)).region };
}

async function detectLandmarks(client, image) {
  const networks = createLandmarkNetworks(client.run);
  if (!people.has(image)) people.set(image, await findPerson(networks, image));
  const { face, bodyRegion } = people.get(image);
  const [closeFace] = await new FaceDetector(client.run).detectAround(image, { ...face, angle: 0 }, 64, 26);
  const [body] = await estimateBodyPoses(networks.body, image, [bodyRegion]);
  const [hand] = await estimateHandsFromCoarseRegions(networks, image, [getCoarseHandRegion(body, 1)]);
  return { points: [closeFace, ...body.points.slice(0, 17), ...hand.points], provider: await client.close() };
}

const results = { auto: await chooseTrackingProvider('auto') };
const configurations = {
  unbatched: { provider: 'cpu', batchSize: 1 },
  cpu: { provider: 'cpu', batchSize: 2 },
  webgpu: { provider: 'webgpu', batchSize: 2 },
};
for (const [name, options] of Object.entries(configurations)) {
  const owner = new NetworkOwner(options);
  results[name] = await Promise.all(images.map((image) => detectLandmarks(owner.connect(), image)));
}
console.log(JSON.stringify(results));
