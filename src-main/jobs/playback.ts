import type { JobControl } from '../../src-shared/progress';
import type { VideoInfo } from '../../src-shared/video-info';
import { FeatureCache } from '../store/feature-cache';
import { getFileVersion, type FileVersion } from '../store/file-version';
import { computeSampledFingerprint } from '../store/fingerprint';
import { hasSeveralEdits } from '../video/edit-lists';
import { listFrameTimes } from '../video/packets';
import type { FrameSize } from '../video/filters';
import { probeVideo } from '../video/probe';
import { canCopyVideoStream, canPlayDirectly, writeProxy } from '../video/proxy';
import { readThumbnails, type ThumbnailRequest } from '../video/thumbnails';
import { PEAK_STEP_MS, readAudioPeaks } from '../video/waveform';

/** A file that Chromium can play: the video itself, or a proxy with the same frames and timestamps. */
export interface PlaybackSource {
  path: string;
  isProxy: boolean;
  /** The player's time at the first frame. */
  offsetMs: number;
  /** Describes the file at `path`. */
  info: VideoInfo;
  /** Of the original video. */
  version: FileVersion;
  sampledFingerprint: string;
  /** Which file `path` is. It names the cache entries. */
  variant: 'original' | 'copy' | 'proxy';
}

/** A video that plays directly is not hashed in full here. `forceProxy` is for one that the player then refuses. */
export async function preparePlayback(
  video: string,
  options: JobControl & { forceProxy?: boolean } = {},
): Promise<PlaybackSource> {
  const { forceProxy, ...control } = options;
  const version = await getFileVersion(video);
  const info = await probeVideo(video, control.signal);
  const original = { version, sampledFingerprint: await computeSampledFingerprint(video) };
  const needsEncoding = forceProxy || (await hasSeveralEdits(video, info, control.signal));
  if (!needsEncoding && canPlayDirectly(info))
    return { ...original, path: video, isProxy: false, offsetMs: info.firstFrameMs, info, variant: 'original' };
  const copyVideoStream = !needsEncoding && canCopyVideoStream(info);
  const variant = copyVideoStream ? 'copy' : 'proxy';
  const cache = await FeatureCache.open('playback', version, control.signal);
  const path = await cache.getOrCreateFile(`${variant}.mp4`, (output) =>
    writeProxy({ video, info, output, ...control }, copyVideoStream),
  );
  const proxyInfo = await probeVideo(path, control.signal);
  return { ...original, path, isProxy: true, offsetMs: proxyInfo.firstFrameMs, info: proxyInfo, variant };
}

async function getOrComputeNumbers(
  { version, variant }: PlaybackSource,
  extension: string,
  compute: () => Promise<ArrayLike<number>>,
  signal?: AbortSignal,
): Promise<Float64Array> {
  const cache = await FeatureCache.open('playback', version, signal);
  const name = `${variant}.${extension}`;
  const cached = await cache.read(name);
  if (cached) return new Float64Array(new Uint8Array(cached).buffer);
  const numbers = Float64Array.from(await cache.withUnchangedVideo(compute));
  // A full disk must not prevent a video from opening.
  await cache.write(name, numbers).catch(() => {});
  return numbers;
}

/** Returns each frame's unrounded time in milliseconds from the first frame, in order. */
export const getFrameTimes = (playable: PlaybackSource, signal?: AbortSignal): Promise<Float64Array> =>
  getOrComputeNumbers(playable, 'times', () => listFrameTimes(playable.path, playable.info, signal), signal);

export const getThumbnails = (
  { path, info }: PlaybackSource,
  requests: ThumbnailRequest[],
  size: FrameSize,
  signal?: AbortSignal,
) => readThumbnails(path, info, requests, size, signal);

/** Returns undefined for a video without audio. */
export async function getWaveform(playable: PlaybackSource, signal?: AbortSignal) {
  const { path, info } = playable;
  if (!info.hasAudio) return undefined;
  const peaks = await getOrComputeNumbers(playable, 'peaks', () => readAudioPeaks(path, info, signal), signal);
  return { stepMs: PEAK_STEP_MS, peaks: Float32Array.from(peaks) };
}
