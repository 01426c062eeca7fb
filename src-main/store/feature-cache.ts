import { stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import type { CacheKind } from '../../src-shared/cache';
import { recordCacheWrite, pinCacheEntry } from './cache-eviction';
import { CACHE_WRITE_OPTIONS, readChecksummedFile, writeChecksummedFile } from './checksummed-file';
import { withUnchangedFile, type FileVersion } from './file-version';
import { computeFingerprint } from './fingerprint';
import { getCachePath } from './paths';
import { identifyVideo } from './video-identity';
import { writeViaTempFile } from './atomic-write';

/**
 * The cached data of one kind for one video. Each entry carries a checksum, and a damaged entry reads as missing.
 * Nothing is stored or computed once the video's file differs from `version`.
 */
export class FeatureCache {
  private readonly directory: string;

  constructor(
    private readonly kind: CacheKind,
    /** `version` is absent for data that is derived from other entries, without reading the video. */
    readonly video: { key: string; version?: FileVersion },
  ) {
    this.directory = getCachePath(kind, video.key);
  }

  static async open(kind: CacheKind, video: string | FileVersion, signal?: AbortSignal): Promise<FeatureCache> {
    return new FeatureCache(kind, await identifyVideo(video, signal));
  }

  /** Exempts the entries from eviction by this process, for a job that reads their files throughout. */
  pin(): void {
    pinCacheEntry(this.directory);
  }

  async read(name: string): Promise<Buffer | undefined> {
    const bytes = await readChecksummedFile(join(this.directory, name));
    // Eviction goes by the directory's modification time.
    if (bytes) await utimes(this.directory, new Date(), new Date()).catch(() => {});
    return bytes;
  }

  async readFloats(name: string): Promise<Float32Array | undefined> {
    const bytes = await this.read(name);
    return bytes && new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / Float32Array.BYTES_PER_ELEMENT);
  }

  async write(name: string, data: NodeJS.ArrayBufferView): Promise<void> {
    await this.withUnchangedVideo(() => writeChecksummedFile(join(this.directory, name), data));
    await recordCacheWrite(this.kind, data.byteLength);
  }

  /** The path of an entry that is read in place, such as a video. `create` writes it if it is missing or damaged. */
  async getOrCreateFile(name: string, create: (tempPath: string) => Promise<void>): Promise<string> {
    const [path, checksumName] = [join(this.directory, name), `${name}.checksum`];
    const expected = (await this.read(checksumName))?.toString();
    if (expected && expected === (await computeFingerprint(path).catch(() => undefined))) return path;
    await this.withUnchangedVideo(() => writeViaTempFile(path, create, CACHE_WRITE_OPTIONS));
    await this.write(checksumName, Buffer.from(await computeFingerprint(path)));
    await recordCacheWrite(this.kind, (await stat(path)).size);
    return path;
  }

  withUnchangedVideo<Result>(task: () => Promise<Result>): Promise<Result> {
    return this.video.version ? withUnchangedFile(this.video.version, task) : task();
  }
}
