import type { DeviceOption } from '../../src-shared/device';
import type { JobControl } from '../../src-shared/progress';
import type { SignerBox, LandmarkTrack } from '../../src-shared/track';
import type { VideoInfo } from '../../src-shared/video-info';
import { chooseSigner } from './signer/choose-signer';
import { chooseTrackingProvider } from './chunks/choose-provider';
import { planChunks, getChunkKey } from './chunks/chunks';
import { createPoolGetter } from './chunks/worker-pool';
import { FeatureCache } from '../store/feature-cache';
import { getFileVersion } from '../store/file-version';
import { checkFullyDecoded, probeVideo } from '../video/probe';
import { processChunks } from './chunks/process-chunks';

export interface AnalyseVideoOptions {
  device?: DeviceOption;
  signerBoxes?: SignerBox[];
  /** Spares a second probe where the caller has made one. */
  info?: VideoInfo;
}

export interface SignerAnalysis {
  track: LandmarkTrack;
  /** Identifies the video content, the signer boxes and the tracker version. */
  landmarksKey: string;
  /** Description of the tracking device. Undefined if all landmarks were cached. */
  device?: string;
}

export interface AnalysisControl extends JobControl {
  /** Receives the duration of `readCachedPrefix` whenever it grows, except when it is that of the video. */
  onPrefix?: (durationMs: number) => void;
}

const getPool = createPoolGetter('tracking-worker', chooseTrackingProvider);

async function openVideo(video: string, options: AnalyseVideoOptions, signal?: AbortSignal) {
  const version = await getFileVersion(video);
  const info = options.info ?? (await probeVideo(video, signal));
  const chunks = planChunks(info.durationMs, options.signerBoxes, true);
  return { info, chunks, cache: await FeatureCache.open('landmarks', version, signal) };
}

export async function hasCachedLandmarks(video: string, options: AnalyseVideoOptions = {}): Promise<boolean> {
  const { cache, chunks } = await openVideo(video, options);
  for (const chunk of chunks) if (!(await cache.read(getChunkKey(chunk)))) return false;
  return true;
}

/** Returns the track of the leading cached chunks, with the signer chosen from them alone. Undefined if there is none. */
export async function readCachedPrefix(
  video: string,
  options: AnalyseVideoOptions,
): Promise<LandmarkTrack | undefined> {
  const { info, cache, chunks } = await openVideo(video, options);
  const tables: Float32Array[] = [];
  for (const chunk of chunks) {
    const table = await cache.readFloats(getChunkKey(chunk));
    if (!table) break;
    tables.push(table);
  }
  if (tables.length === 0) return undefined;
  const durationMs = Math.min(chunks[tables.length - 1].end, info.durationMs);
  return { durationMs, aspect: info.width / info.height, ...chooseSigner(chunks, tables) };
}

/** Detects and tracks the signer. Decodes only the chunks that are not cached. */
export async function analyseVideo(
  video: string,
  options: AnalyseVideoOptions = {},
  control: AnalysisControl = {},
): Promise<SignerAnalysis> {
  const { info, cache, chunks } = await openVideo(video, options, control.signal);
  const openPool = () => getPool(options.device ?? 'auto');
  const request = { video, info, cache, chunks, getKey: getChunkKey, openPool, stage: 'Watching the signer' };
  const { tables, device } = await processChunks({ ...request, onPrefix: control.onPrefix }, control);

  const signer = chooseSigner(chunks, tables);
  checkFullyDecoded(video, info, signer.times.at(-1) ?? 0);
  return {
    track: { durationMs: info.durationMs, aspect: info.width / info.height, ...signer },
    landmarksKey: [cache.video.key, ...chunks.map(getChunkKey)].join(),
    device,
  };
}
