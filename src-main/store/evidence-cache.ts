import { createHash } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { LRUCache } from 'lru-cache';
import { version } from '../../package.json';
import { createLruLimit } from '../../src-shared/numbers';
import { FeatureCache } from './feature-cache';

/**
 * Increment it whenever the same landmarks and model give different evidence. The package version is in the key too.
 */
const EVIDENCE_VERSION = 2;
const MAX_TABLES = 60_000;

/** Hashing also keeps cue text out of the cache. */
const hashKey = (text: string) => createHash('sha1').update(text).digest('hex');

/** Named float tables that persist between runs. Without `file`, the cache is in memory only. */
export class EvidenceCache {
  private readonly tables = new LRUCache<string, Float32Array>(createLruLimit(MAX_TABLES));
  private isDirty = false;

  constructor(private readonly file?: { cache: FeatureCache; name: string }) {}

  /** `identity` lists everything else that the tables depend on. A corrupt file is treated as empty. */
  static async open(landmarksKey: string, identity: unknown[]): Promise<EvidenceCache> {
    const [key] = landmarksKey.split(',');
    const name = hashKey(JSON.stringify([version, EVIDENCE_VERSION, landmarksKey, identity]));
    const file = { cache: new FeatureCache('evidence', { key }), name };
    const cache = new EvidenceCache(file);
    const load = (bytes?: Buffer): void => {
      for (const [tableKey, table] of bytes ? deserialize(bytes) : []) cache.tables.set(tableKey, table);
    };
    // An intact entry can still be in the serialization format of a newer V8.
    await file.cache
      .read(name)
      .then(load)
      .catch(() => {});
    return cache;
  }

  get(name: string): Float32Array | undefined {
    return this.tables.get(hashKey(name));
  }

  set(name: string, table: Float32Array): void {
    this.tables.set(hashKey(name), table);
    this.isDirty = true;
  }

  /** Returns the named tables. If any is missing, `compute` produces them all and they are saved immediately. */
  async getOrCompute<Name extends string>(
    names: readonly Name[],
    compute: () => Promise<Record<Name, Float32Array>>,
  ): Promise<Record<Name, Float32Array>> {
    if (names.some((name) => !this.get(name))) {
      const computed = await compute();
      for (const name of names) this.set(name, computed[name]);
      await this.save();
    }
    return Object.fromEntries(names.map((name) => [name, this.get(name)])) as Record<Name, Float32Array>;
  }

  /** Never throws: a full disk must not stop an alignment. */
  async save(): Promise<void> {
    if (!this.file || !this.isDirty) return;
    this.isDirty = false;
    await this.file.cache.write(this.file.name, serialize([...this.tables.rentries()])).catch(() => {});
  }
}
