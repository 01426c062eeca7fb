import { STEP_MS } from '../../src-shared/track';
import type { VideoInfo } from '../../src-shared/video-info';
import { AUDIO_SYNC_FILTER, getDefaultAudioArgs, getZeroBasedInputArgs } from './encode';
import { runFfmpeg } from './ffmpeg';

const SAMPLE_RATE = 8000;
const SAMPLES_PER_STEP = (SAMPLE_RATE * STEP_MS) / 1000;
const SILENCE_DB = -90;

/**
 * Returns the RMS level of the default audio track's speech band, in dBFS, for each STEP_MS from the first frame.
 * With `endMs` it reads only that far.
 */
export async function readSpeechLevels(
  path: string,
  info: VideoInfo,
  signal?: AbortSignal,
  endMs?: number,
): Promise<Float32Array> {
  const filters = [
    AUDIO_SYNC_FILTER,
    `aformat=sample_rates=${SAMPLE_RATE}:channel_layouts=mono`,
    'highpass=300,lowpass=3000',
    `asetnsamples=${SAMPLES_PER_STEP}`,
    'astats=metadata=1:reset=1:measure_perchannel=none:measure_overall=RMS_level',
    'ametadata=print:key=lavfi.astats.Overall.RMS_level:file=-',
  ];
  const args = [
    ...getZeroBasedInputArgs(path, info),
    ...getDefaultAudioArgs(info),
    '-af',
    filters.join(),
    ...(endMs ? ['-t', `${endMs / 1000}`] : []),
    ...['-f', 'null', '-'],
  ];
  const { output } = await runFfmpeg(args, { video: path, signal });
  const levels = new Float32Array(Math.ceil((endMs ?? info.durationMs) / STEP_MS)).fill(SILENCE_DB);
  let step = 0;
  for (const [, level] of output.toString().matchAll(/RMS_level=(\S+)/g))
    levels[step++] = Math.max(Number(level), SILENCE_DB) || SILENCE_DB;
  return levels;
}
