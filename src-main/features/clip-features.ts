import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { DeviceOption } from '../../src-shared/device';
import type { JobControl } from '../../src-shared/progress';
import type { Span } from '../../src-shared/span';
import type { ModelPart } from '../nn/model-file';
import { BlurStore } from '../store/blur-store';
import {
  getFaceFeatureKey,
  hasConsent,
  hasConsentForKey,
  recordConsentUse,
  type PixelFeatureKind,
} from '../store/consent';
import { FeatureCache } from '../store/feature-cache';
import { KEY_LENGTH } from '../store/fingerprint';
import { identifyVideo, type VideoIdentity } from '../store/video-identity';
import { readBlurPolicy, type BlurPolicy } from './blurred-frames';
import { createClipReader, type ClipFormat, type ClipVideo, type CroppedClip } from './signer-frames';

/** Training encodes each caption once per epoch. */
const MEMORY_CACHE_BYTES = 256 * 2 ** 20;

type OpenedVideo = VideoIdentity & { blurStore: BlurStore };

/** Gives a network blurred clips, and caches its features by video content, weights, consent and blur boxes. */
export class ClipFeatureCache {
  private readonly networkKey: string;
  private readonly identities = new WeakMap<ClipVideo, OpenedVideo>();
  private readonly memoryCache = new LRUCache<string, Float32Array>({
    maxSize: MEMORY_CACHE_BYTES,
    sizeCalculation: (data) => data.byteLength,
  });
  /** Holds the face tracks of one video at a time. */
  private current?: { video: ClipVideo; policy: BlurPolicy; readClip: (span: Span) => CroppedClip };

  constructor(
    private readonly kind: PixelFeatureKind,
    network: ModelPart,
    private readonly format: ClipFormat,
    private readonly device?: DeviceOption,
  ) {
    const hash = createHash('sha256').update(JSON.stringify(network.config));
    for (const { data } of Object.values(network.weights)) hash.update(data);
    this.networkKey = hash.digest('hex').slice(0, KEY_LENGTH);
  }

  /** Returns the features of each span. `compute` gets the clips that are not cached, and returns theirs in order. */
  async getOrCompute(
    video: ClipVideo,
    spans: Span[],
    compute: (clips: CroppedClip[]) => Promise<Float32Array[]>,
    { signal }: JobControl,
  ): Promise<Float32Array[]> {
    const { key: videoKey, version, blurStore } = this.identities.get(video) ?? (await this.identify(video, signal));
    // Read on every call, as consent can be withdrawn, or a box drawn, while a translator stays loaded.
    const policy = await readBlurPolicy(blurStore, 'keep-if-consented');
    if (policy.keepsSignerFace) recordConsentUse(videoKey, video.path);
    if (this.current?.video !== video || !isDeepStrictEqual(this.current.policy, policy))
      this.current = { video, policy, readClip: createClipReader(video, this.format, { policy, device: this.device }) };
    const clips = spans.map(this.current.readClip);
    const key = policy.keepsSignerFace ? getFaceFeatureKey(videoKey) : videoKey;
    const names = clips.map((clip) => `${this.networkKey}-${clip.key}`);
    const cache = new FeatureCache(this.kind, { key, version });
    const features: Float32Array[] = [];
    const missingIndices: number[] = [];
    for (const [index, name] of names.entries()) {
      const cached = this.memoryCache.get(`${key}/${name}`) ?? (await cache.readFloats(name));
      if (cached) features[index] = cached;
      else missingIndices.push(index);
    }

    if (missingIndices.length > 0) {
      const computed = await cache.withUnchangedVideo(() => compute(missingIndices.map((index) => clips[index])));
      for (const [position, index] of missingIndices.entries()) {
        features[index] = computed[position];
        const isStillAllowed = !policy.keepsSignerFace || hasConsentForKey(videoKey);
        if (isStillAllowed) await cache.write(names[index], features[index]);
      }
    }
    names.forEach((name, index) => this.memoryCache.set(`${key}/${name}`, features[index]));
    return features;
  }

  private async identify(video: ClipVideo, signal?: AbortSignal): Promise<OpenedVideo> {
    const identity = { ...(await identifyVideo(video.path, signal)), blurStore: await BlurStore.open(video.path) };
    // This migrates an older mark, so that `hasConsentForKey` finds it.
    await hasConsent(video.path);
    this.identities.set(video, identity);
    return identity;
  }
}
