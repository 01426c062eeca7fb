import type { VideoInfo } from '../../../src-shared/video-info';
import { FeatureCache } from '../../store/feature-cache';
import { probeVideo } from '../../video/probe';
import { readSpeechLevels } from '../../video/speech-levels';
import { estimateSpeechActivity } from './speech-activity';

const CACHE_ENTRY = 'speech-levels-v1';

/**
 * Returns `estimateSpeechActivity` of `video`, whose levels are cached. Undefined for a video without audio.
 * With `endMs`, only the audio up to that time is read.
 */
export async function loadSpeechActivity(
  video: string,
  info?: VideoInfo,
  signal?: AbortSignal,
  endMs?: number,
): Promise<Float32Array | undefined> {
  const probed = info ?? (await probeVideo(video, signal));
  if (!probed.hasAudio) return undefined;
  const cache = await FeatureCache.open('evidence', video, signal);
  const entryName = endMs ? `${CACHE_ENTRY}-${endMs}` : CACHE_ENTRY;
  const cached = await cache.readFloats(entryName);
  if (cached) return estimateSpeechActivity(cached);
  // Alignment needs no audio, so a track that ffmpeg cannot decode is as good as none.
  const levels = await readSpeechLevels(video, probed, signal, endMs).catch(() => signal?.throwIfAborted());
  if (!levels) return undefined;
  await cache.write(entryName, levels);
  return estimateSpeechActivity(levels);
}
