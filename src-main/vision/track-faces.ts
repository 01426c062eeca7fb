import type { FaceSelection, FaceTracks } from '../../src-shared/faces';
import type { JobControl } from '../../src-shared/progress';
import { chooseFaceProvider } from './chunks/choose-provider';
import { applyFaceSelections } from './faces/selected-faces';
import { findSignerFaceTracks } from './faces/signer-faces';
import { getFaceChunkKey, mergeFaceChunks } from './faces/merge-chunks';
import { planChunks } from './chunks/chunks';
import { createPoolGetter } from './chunks/worker-pool';
import { FeatureCache } from '../store/feature-cache';
import { getFileVersion } from '../store/file-version';
import { checkFullyDecoded, probeVideo } from '../video/probe';
import { analyseVideo, type AnalyseVideoOptions } from './analyse';
import { processChunks } from './chunks/process-chunks';

export interface FaceTrackingOptions extends AnalyseVideoOptions {
  /** Leaves the signer's face unblurred. This needs the signer's landmarks, which cost more than face tracking. */
  keepSigner?: boolean;
  /** People to keep or hide. They override `keepSigner`. */
  faceSelections?: FaceSelection[];
}

export interface FaceTrackingResult extends FaceTracks {
  /** Description of the inference device. Undefined if all results were cached. */
  device?: string;
}

/** For a shorter video, benchmarking the GPUs takes longer than a GPU would save. */
const MIN_GPU_DURATION_MS = 30_000;

const getPool = createPoolGetter('face-worker', chooseFaceProvider);

/** Tracks every face in every frame. Decodes only the chunks that are not cached. */
export async function trackFaces(
  video: string,
  options: FaceTrackingOptions = {},
  control: JobControl = {},
): Promise<FaceTrackingResult> {
  const version = await getFileVersion(video);
  const info = options.info ?? (await probeVideo(video, control.signal));
  const cache = await FeatureCache.open('faces', version, control.signal);
  const chunks = planChunks(info.durationMs);
  const { device: requestedDevice = 'auto', signerBoxes, faceSelections = [] } = options;
  const openPool = () =>
    getPool(requestedDevice === 'auto' && info.durationMs < MIN_GPU_DURATION_MS ? 'cpu' : requestedDevice);
  const request = { video, info, cache, chunks, getKey: getFaceChunkKey, openPool, stage: 'Finding faces' };
  const { tables, device } = await processChunks(request, control);
  const faces = mergeFaceChunks(chunks, tables, info.width / info.height);
  checkFullyDecoded(video, info, faces.times.at(-1) ?? 0);
  const signer = options.keepSigner
    ? await cache.withUnchangedVideo(() => analyseVideo(video, { device: requestedDevice, signerBoxes, info }, control))
    : undefined;
  const signerRows = signer ? findSignerFaceTracks(faces, signer.track) : [];
  return {
    ...faces,
    unblurredTrackIds: applyFaceSelections(
      { ...faces, unblurredTrackIds: signerRows },
      faceSelections,
      info.durationMs,
    ),
    device: device ?? signer?.device,
  };
}
