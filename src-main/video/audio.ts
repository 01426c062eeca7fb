import { basename } from 'node:path';
import { UserError } from '../../src-shared/errors';
import { describeAudioTrack, getDefaultAudioTrack, type AudioTrack, type VideoInfo } from '../../src-shared/video-info';
import { AUDIO_SYNC_FILTER, getZeroBasedInputArgs } from './encode';
import { startFfmpeg } from './ffmpeg';

/** `requested` is a track number, counted from 1, or a language as the video names it. */
export function selectAudioTrack(video: string, { audioTracks }: VideoInfo, requested?: string | number): AudioTrack {
  if (audioTracks.length === 0) throw new UserError(`${basename(video)} has no sound.`);
  const isRequested = ({ number, language }: AudioTrack): boolean =>
    [`${number}`, language].includes(`${requested}`.toLowerCase());
  const track = getDefaultAudioTrack(requested === undefined ? audioTracks : audioTracks.filter(isRequested));
  if (track) return track;
  const available = audioTracks.map(describeAudioTrack).join('; ');
  throw new UserError(`${basename(video)} has no audio track "${requested}". It has: ${available}.`);
}

export interface AudioRequest {
  video: string;
  info: VideoInfo;
  track: AudioTrack;
  sampleRate: number;
  /** The number of samples in each block but the last. */
  blockLength: number;
  signal?: AbortSignal;
}

/** Streams mono samples from the video's first frame to its last. */
export async function* readAudioBlocks(request: AudioRequest): AsyncGenerator<Float32Array> {
  const { video, info, track, sampleRate, blockLength, signal } = request;
  const filters = `${AUDIO_SYNC_FILTER},atrim=end=${info.durationMs / 1000}`;
  const audioArgs = ['-map', `0:${track.streamIndex}`, '-af', filters, '-ac', '1', '-ar', `${sampleRate}`];
  const ffmpeg = startFfmpeg([...getZeroBasedInputArgs(video, info), ...audioArgs, '-f', 'f32le', 'pipe:1'], {
    video,
    signal,
  });
  let [block, byteCount] = [new Float32Array(blockLength), 0];
  try {
    for await (const chunk of ffmpeg.stdout as AsyncIterable<Buffer>) {
      for (let offset = 0; offset < chunk.length;) {
        const copiedCount = chunk.copy(new Uint8Array(block.buffer), byteCount, offset);
        offset += copiedCount;
        if ((byteCount += copiedCount) < block.byteLength) continue;
        yield block;
        [block, byteCount] = [new Float32Array(blockLength), 0];
      }
    }
    await ffmpeg.finished;
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  } finally {
    ffmpeg.stop();
  }
  if (byteCount > 0) yield block.subarray(0, byteCount / block.BYTES_PER_ELEMENT);
}
