import { lowerBound } from '../../src-shared/numbers';
import type { NormalizedBox } from '../../src-shared/track';
import { backend } from '../backend';
import { timeToX, type DrawContext, type TimeScale } from './draw-context';
import type { TimelineRow } from './rows';

const MAX_CACHED = 800;
const BATCH_SIZE = 16;
/** Thumbnails are fetched only after the timeline has been still for this long. */
const DEBOUNCE_MS = 200;

/** The strip of signer thumbnails. A slot reuses any cached image from within its time interval. */
export class ThumbnailStrip {
  private cache = $state.raw<{ time: number; image?: ImageBitmap }[]>([]);
  private readonly times = $derived(this.cache.map(({ time }) => time));
  private timer?: number;
  private isFetching = false;

  constructor(private readonly getSignerBox: (time: number) => NormalizedBox | undefined) {}

  draw({ context, colors }: DrawContext, scale: TimeScale, { top, height }: TimelineRow): void {
    const step = (height + 1) * scale.msPerPixel;
    const missing: number[] = [];
    for (let slot = Math.floor(scale.start / step); slot * step < scale.end; slot++) {
      const entry = this.cache[lowerBound(this.times, Math.floor(slot * step))];
      const isCached = entry?.time <= Math.ceil((slot + 1) * step);
      const x = Math.round(timeToX(scale, slot * step));
      context.fillStyle = colors.ground;
      if (isCached && entry.image) context.drawImage(entry.image, x, top, height, height);
      else context.fillRect(x, top, height, height);
      if (!isCached) missing.push(Math.round((slot + 0.5) * step));
    }
    this.cancelFetch();
    if (missing.length > 0)
      this.timer = window.setTimeout(() => this.fetchThumbnails(missing.slice(0, BATCH_SIZE)), DEBOUNCE_MS);
  }

  cancelFetch(): void {
    clearTimeout(this.timer);
  }

  private async fetchThumbnails(times: number[]): Promise<void> {
    if (this.isFetching) return;
    this.isFetching = true;
    // A video that cannot be read is reported by the player. Here its slots just stay empty.
    const jpegs = await backend
      .getThumbnails(times.map((time) => ({ time, box: this.getSignerBox(time) })))
      .catch(() => []);
    const decode = (jpeg?: Uint8Array<ArrayBuffer>) => (jpeg?.length ? createImageBitmap(new Blob([jpeg])) : undefined);
    const fetched = await Promise.all(times.map(async (time, index) => ({ time, image: await decode(jpegs[index]) })));
    this.isFetching = false;
    this.cache = [...(this.cache.length < MAX_CACHED ? this.cache : []), ...fetched].sort((a, b) => a.time - b.time);
  }
}
