import { buffer } from 'node:stream/consumers';
import { startFfmpeg } from './ffmpeg';
import type { FrameSize } from './filters';

export interface RgbBitmap extends FrameSize {
  /** [y, x, colour]. */
  data: Uint8ClampedArray;
}

/** `name` is used in error messages. */
export async function encodePng({ width, height, data }: RgbBitmap, name: string): Promise<Buffer> {
  const input = ['-f', 'rawvideo', '-pix_fmt', 'rgb24', '-s', `${width}x${height}`, '-i', '-'];
  const { stdin, stdout, finished } = startFfmpeg([...input, '-c:v', 'png', '-f', 'image2pipe', '-'], { video: name });
  stdin.end(Buffer.from(data));
  const [png] = await Promise.all([buffer(stdout), finished]);
  return png;
}
