import { resolve } from 'node:path';
import { createProject, type Project, type ProjectContents } from '../../src-shared/project';
import type { VideoInfo } from '../../src-shared/video-info';
import { computeSampledFingerprint } from '../store/fingerprint';
import { probeVideo } from '../video/probe';

export interface VideoMetadata {
  info: VideoInfo;
  /** The sampled fingerprint, which projects store. It is no cache key. */
  fingerprint: string;
}

export async function inspectVideo(path: string, signal?: AbortSignal): Promise<VideoMetadata> {
  const info = await probeVideo(path, signal);
  return { info, fingerprint: await computeSampledFingerprint(path) };
}

export async function describeVideo(path: string, metadata?: VideoMetadata): Promise<Project['video']> {
  const { info, fingerprint } = metadata ?? (await inspectVideo(path));
  return { path: resolve(path), fingerprint, durationMs: info.durationMs };
}

export const createProjectForVideo = async (
  video: string,
  parts: ProjectContents = {},
  metadata?: VideoMetadata,
): Promise<Project> => createProject(await describeVideo(video, metadata), parts);
