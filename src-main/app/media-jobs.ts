import type { JobControl } from '../../src-shared/progress';
import type { PlaybackSource } from '../jobs/playback';
import type { ThumbnailRequest } from '../video/thumbnails';

const THUMBNAIL_SIZE = { width: 128, height: 128 };

const importPlayback = () => import('../jobs/playback');

/** Starts the process and loads what the first video will need. */
export const preloadPlayback = async () => void (await importPlayback());

export const probeVideo = async (_: JobControl, video: string) => (await import('../video/probe')).probeVideo(video);

export const preparePlayback = async (control: JobControl, video: string, forceProxy: boolean) =>
  (await importPlayback()).preparePlayback(video, { ...control, forceProxy });

export const getFrameTimes = async ({ signal }: JobControl, playable: PlaybackSource) =>
  (await importPlayback()).getFrameTimes(playable, signal);

export const getWaveform = async ({ signal }: JobControl, playable: PlaybackSource) =>
  (await importPlayback()).getWaveform(playable, signal);

export const getThumbnails = async ({ signal }: JobControl, playable: PlaybackSource, requests: ThumbnailRequest[]) =>
  (await importPlayback()).getThumbnails(playable, requests, THUMBNAIL_SIZE, signal);
