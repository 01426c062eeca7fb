import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { explainFileError } from '../../../src-shared/errors';
import { mean } from '../../../src-shared/numbers';
import type { JobControl } from '../../../src-shared/progress';
import { getSpanDuration, type Span } from '../../../src-shared/span';
import { STEP_MS } from '../../../src-shared/track';
import type { HieraConfig } from '../../encoders/signhiera/config';
import { readBlurPolicy } from '../../features/blurred-frames';
import { BlurStore } from '../../store/blur-store';
import { FeatureCache } from '../../store/feature-cache';
import type { TrainingClip } from '../../translate/pretraining/batches';
import { createClipReader, type CroppedClip } from '../../features/signer-frames';
import type { VisualEncoderOptions } from '../../features/visual-encoder';
import type { CaptionedVideo } from './captions';

/** Longer than a window, so that two windows sampled from one clip differ. */
const WINDOWS_PER_CLIP = 1.5;
const MIN_GAP_MS = 1500;
const MIN_ACTIVITY = 0.2;

/** The caption spans, and the signing between them split into equal spans. */
function getClipSpans(
  { video, captions }: CaptionedVideo,
  { frames, frameMs }: HieraConfig,
): (Span & { text?: string })[] {
  const gaps = [{ end: 0 }, ...captions].map(({ end }, i) => ({
    start: end,
    end: captions[i]?.start ?? video.durationMs,
  }));
  const gapSpans = gaps
    .filter((gap) => getSpanDuration(gap) >= MIN_GAP_MS)
    .flatMap((gap) => {
      const count = Math.ceil(getSpanDuration(gap) / (WINDOWS_PER_CLIP * frames * frameMs));
      const getBoundary = (index: number) => gap.start + Math.round((index * getSpanDuration(gap)) / count);
      return Array.from({ length: count }, (_, index) => ({ start: getBoundary(index), end: getBoundary(index + 1) }));
    });
  const isSigned = ({ start, end }: Span) =>
    mean(video.motion.activity.subarray(start / STEP_MS, end / STEP_MS)) >= MIN_ACTIVITY;
  return [...captions, ...gapSpans.filter(isSigned)];
}

async function writeClip(clip: CroppedClip, file: string, control: JobControl): Promise<void> {
  const frames: Uint8Array[] = [];
  for await (const frame of clip.streamClipFrames(control)) frames.push(frame.slice());
  await writeFile(file, Buffer.concat(frames));
}

/**
 * Defined outside `extractTrainingClips`, so that the closure does not retain the video's landmarks and face tracks.
 */
const createFrameReader = (file: string, frameBytes: number) => (first: number, count: number) =>
  buffer(
    createReadStream(file, {
      start: first * frameBytes,
      end: (first + count) * frameBytes - 1,
      highWaterMark: count * frameBytes,
    }),
  ).then(
    (bytes) => new Uint8ClampedArray(bytes),
    (error) => Promise.reject(explainFileError(error, 'read', file)),
  );

/** Writes a video's training clips to the cache. Every face is blurred, regardless of consent. */
export async function extractTrainingClips(
  captioned: CaptionedVideo,
  config: HieraConfig,
  { device }: VisualEncoderOptions,
  control: JobControl = {},
): Promise<TrainingClip[]> {
  const cache = await FeatureCache.open('clips', captioned.video.path, control.signal);
  cache.pin();
  const videoKey = cache.video.key;
  const policy = await readBlurPolicy(await BlurStore.open(captioned.video.path), 'blur');
  const readClip = createClipReader(captioned.video, config, { policy, device });
  const frameBytes = 3 * config.side ** 2;
  const spans = getClipSpans(captioned, config);
  const clips: TrainingClip[] = [];
  for (const { text, ...span } of spans) {
    const clip = readClip(span);
    const file = await cache.getOrCreateFile(`${clip.key}.rgb`, (tempPath) => writeClip(clip, tempPath, control));
    clips.push({
      key: videoKey + clip.key,
      frames: clip.frameCount,
      caption: text,
      readFrames: createFrameReader(file, frameBytes),
    });
    control.onProgress?.({ stage: 'Cutting blurred clips', done: clips.length, total: spans.length });
  }
  return clips;
}
