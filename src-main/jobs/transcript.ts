import { z } from 'zod';
import type { DeviceOption } from '../../src-shared/device';
import type { JobControl } from '../../src-shared/progress';
import { getLanguageName } from '../../src-shared/languages';
import { type SpeechOptions, type Transcript } from '../../src-shared/speech';
import type { VideoInfo } from '../../src-shared/video-info';
import { loadSpeechModel, requireSpeechModel, resolveSpeechTask } from '../models/speech-model';
import { findBestLanguage } from '../speech/language-detector';
import { recognitionChunkSchema, SpeechRecogniser, type RecognitionChunk } from '../speech/speech-recogniser';
import { FeatureCache } from '../store/feature-cache';
import { computeSampledFingerprint, hashText } from '../store/fingerprint';
import { readAudioBlocks, selectAudioTrack } from '../video/audio';
import { probeVideo } from '../video/probe';

/** Part of the cache key. A change to the recognised words or their times needs a new one. */
export const RECOGNISER_VERSION = 1;

/** A transcript is cached as numbered chunks, and then this marker. */
const END_MARKER = 'end';
const cacheEntrySchema = z.union([recognitionChunkSchema, z.literal(END_MARKER)]);

export interface TranscriptOptions extends SpeechOptions {
  /** Avoids a second probe if the caller has made one. */
  info?: VideoInfo;
  device?: DeviceOption;
}

async function readCachedChunks(
  cache: FeatureCache,
  key: string,
): Promise<{ chunks: RecognitionChunk[]; isComplete: boolean }> {
  const chunks: RecognitionChunk[] = [];
  for (;;) {
    const bytes = await cache.read(`${key}-${chunks.length}`);
    const entry = bytes && cacheEntrySchema.parse(JSON.parse(bytes.toString()));
    if (entry === undefined || entry === END_MARKER) return { chunks, isComplete: entry === END_MARKER };
    chunks.push(entry);
  }
}

/**
 * Returns the timed words of one of a video's audio tracks. They are cached by the video's content, and a stopped run
 * resumes. It never downloads: without a speech model it throws a UserError.
 */
export async function getTranscript(
  video: string,
  options: TranscriptOptions = {},
  { signal, onProgress }: JobControl = {},
): Promise<Transcript> {
  const info = options.info ?? (await probeVideo(video, signal));
  const track = selectAudioTrack(video, info, options.audioTrack);
  const modelPath = await requireSpeechModel(options.speechModel);
  const { task, language } = await resolveSpeechTask(modelPath, options);
  // The sampled fingerprint covers the model's header, which holds the checksum of the whole file.
  const keyParts = [RECOGNISER_VERSION, await computeSampledFingerprint(modelPath), track.streamIndex, language, task];
  const key = hashText(JSON.stringify(keyParts));
  const cache = await FeatureCache.open('speech', video, signal);
  const { chunks, isComplete } = await readCachedChunks(cache, key);
  const writeEntry = (entry: z.infer<typeof cacheEntrySchema>): Promise<void> =>
    cache.write(`${key}-${chunks.length}`, Buffer.from(JSON.stringify(entry)));
  const getLanguage = (): string | undefined =>
    chunks.slice(-1).map((chunk) => findBestLanguage(chunk.languageTotals))[0];

  if (!isComplete) {
    let recogniser: SpeechRecogniser | undefined = undefined;
    const onPosition = (done: number): void => {
      const code = getLanguage();
      onProgress?.({
        stage: 'Transcribing the speech',
        done,
        total: info.durationMs,
        note: [code && getLanguageName(code), recogniser?.device].filter(Boolean).join(', ') || undefined,
      });
    };
    onPosition(chunks.at(-1)?.endMs ?? 0);
    recogniser = await SpeechRecogniser.open(await loadSpeechModel(modelPath), { device: options.device });
    const readAudio = (sampleRate: number, blockLength: number): AsyncIterable<Float32Array> =>
      readAudioBlocks({ video, info, track, sampleRate, blockLength, signal });
    try {
      const request = { readAudio, task, language, resumeAfter: chunks.at(-1), signal, onPosition };
      for await (const chunk of recogniser.recogniseAudio(request)) {
        await writeEntry(chunk);
        chunks.push(chunk);
      }
    } finally {
      await recogniser.release();
    }
    await writeEntry(END_MARKER);
    onPosition(info.durationMs);
  }
  const words = chunks.flatMap((chunk) => chunk.words);
  return { words, language: words.length > 0 ? getLanguage() : undefined };
}
