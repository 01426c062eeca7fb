import type { VideoInfo } from '../../src-shared/video-info';
import { getDefaultAudioArgs, getZeroBasedInputArgs, AUDIO_SYNC_FILTER } from './encode';
import { startFfmpeg } from './ffmpeg';

export const PEAK_STEP_MS = 20;
const SAMPLES_PER_MS = 8;
const FULL_SCALE = 128;

/** Returns the peak amplitude, from 0 to 1, of each PEAK_STEP_MS interval from the first frame. */
export async function readAudioPeaks(path: string, info: VideoInfo, signal?: AbortSignal): Promise<Float32Array> {
  const audioArgs = [
    ...getDefaultAudioArgs(info),
    '-af',
    AUDIO_SYNC_FILTER,
    '-ac',
    '1',
    '-ar',
    `${1000 * SAMPLES_PER_MS}`,
  ];
  const args = [...getZeroBasedInputArgs(path, info), ...audioArgs, '-flush_packets', '0', '-f', 'u8', 'pipe:1'];
  const { stdout, finished } = startFfmpeg(args, { video: path, signal });
  const peaks = new Float32Array(Math.ceil(info.durationMs / PEAK_STEP_MS));
  let sampleCount = 0;
  stdout.on('data', (samples: Buffer) => {
    for (let i = 0; i < samples.length; i++) {
      const step = Math.floor(sampleCount++ / (PEAK_STEP_MS * SAMPLES_PER_MS));
      const level = Math.abs(samples[i] - FULL_SCALE) / FULL_SCALE;
      if (level > peaks[step]) peaks[step] = level;
    }
  });
  await finished;
  return peaks;
}
