// Voice activity detection with pyannote's segmentation 3.0 (Plaquet and Bredin, 2023).
import { clamp } from '../../src-shared/numbers';
import type { OnnxSession } from '../nn/session';
import { SAMPLE_RATE, SAMPLES_PER_FRAME } from '../encoders/whisper/audio-format';

/** The input length that the network was trained on. */
export const VAD_BLOCK_SAMPLE_COUNT = 10 * SAMPLE_RATE;
export const VAD_BLOCK_FRAME_COUNT = VAD_BLOCK_SAMPLE_COUNT / SAMPLES_PER_FRAME;

/** Of the network's output steps, in samples. */
const STEP = { stride: 270, firstCenter: 495 };

export interface AudioFrame {
  /** Counts frames of `AUDIO_FRAME_MS` from the video's first frame. */
  index: number;
  samples: Float32Array;
  /** The root mean square of `samples`. */
  level: number;
  speechProbability: number;
}

export const isVoiced = ({ speechProbability }: AudioFrame): boolean => speechProbability > 0.5;

function computeRms(samples: Float32Array): number {
  let energy = 0;
  for (let i = 0; i < samples.length; i++) energy += samples[i] * samples[i];
  return Math.sqrt(energy / samples.length);
}

/** Splits `block`, of at most `VAD_BLOCK_SAMPLE_COUNT` samples, into frames numbered from `firstIndex`. */
export async function detectVoiceActivity(
  session: OnnxSession,
  block: Float32Array,
  firstIndex: number,
): Promise<AudioFrame[]> {
  const padded = new Float32Array(VAD_BLOCK_SAMPLE_COUNT);
  padded.set(block);
  const { logits } = await session.run({ input_values: { data: padded, shape: [1, 1, padded.length] } });
  // Log probabilities of the sets of active speakers. Class 0 is the empty set.
  const [, stepCount, classCount] = logits.shape;
  return Array.from({ length: Math.floor(block.length / SAMPLES_PER_FRAME) }, (_, frame) => {
    const center = (frame + 0.5) * SAMPLES_PER_FRAME;
    const step = clamp(Math.round((center - STEP.firstCenter) / STEP.stride), 0, stepCount - 1);
    const samples = block.subarray(frame * SAMPLES_PER_FRAME, (frame + 1) * SAMPLES_PER_FRAME);
    return {
      index: firstIndex + frame,
      samples,
      level: computeRms(samples),
      speechProbability: 1 - Math.exp(logits.data[step * classCount]),
    };
  });
}
