export const SAMPLE_RATE = 16_000;

/** The time step of Whisper's encoder, which voice activity and word times share. */
export const AUDIO_FRAME_MS = 20;
export const SAMPLES_PER_FRAME = (SAMPLE_RATE * AUDIO_FRAME_MS) / 1000;

/** Whisper's input is always 30 s long. */
export const WINDOW_FRAME_COUNT = 1500;
export const WINDOW_SAMPLE_COUNT = WINDOW_FRAME_COUNT * SAMPLES_PER_FRAME;
