/** The directories of the cache, with their descriptions. */
export const CACHE_KINDS = {
  landmarks: 'Points of the body, face and hands. They can identify a person',
  faces: 'Where the faces are, for blurring',
  evidence: 'What the aligner read from the landmarks',
  speech: 'The words that were recognised in the speech, with their times',
  playback: 'Copies of videos that the window could not play, not blurred; frame times and sound levels',
  clips: 'Blurred clips for pretraining',
  signhiera: 'What SignHiera read from videos',
  i3d: 'What I3D read from videos',
  training: 'Checkpoints of unfinished training',
  downloads: 'Unfinished downloads',
  devices: 'How fast each network is on the CPU and the GPU, and which GPU providers failed',
  index: 'The paths and hashes of the videos that were read',
};

export type CacheKind = keyof typeof CACHE_KINDS;

/** Everything, the open project's video, or the videos that were deleted or moved. */
export type CacheScope = 'all' | 'open' | 'missing';

export interface CacheKindUsage {
  kind: string;
  description: string;
  path: string;
  files: number;
  bytes: number;
}

export interface CacheContents {
  path: string;
  kinds: CacheKindUsage[];
}

export function formatBytes(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
