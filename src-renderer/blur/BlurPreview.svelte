<script lang="ts">
  import { untrack } from 'svelte';
  import { computeBlurMask, type BlurBox, type FaceTracks } from '../../src-shared/faces';
  import { getRgbPlanes, blurRegions } from '../../src-shared/blur-renderer';
  import type { Player } from '../player/player.svelte';

  const MAX_PIXELS = 1280 * 720;
  const { player, tracks, boxes }: { player: Player; tracks: FaceTracks; boxes?: BlurBox[] } = $props();
  /** Timestamp of the displayed frame, which lags the playhead during a seek. */
  let displayedTime = untrack(() => player.frames.stepFrames(player.time, 0));

  /** Redraws each video frame on `canvas`, and blurs it with the same code as the export. */
  function attachPreview(canvas: HTMLCanvasElement) {
    if (!player.attachedVideo) return;
    const { video, offsetMs } = player.attachedVideo;
    const context = canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
    const draw = () => {
      const mask = computeBlurMask(tracks, displayedTime, boxes);
      const rows = Math.min(video.videoHeight, Math.sqrt(MAX_PIXELS / tracks.aspect));
      const [width, height] = [Math.round(rows * tracks.aspect), Math.round(rows)];
      if (height === 0) return;
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      // Where the stream changes its aspect ratio, the frame is centred on black, as it is for the face tracker.
      const scale = Math.min(width / video.videoWidth, height / video.videoHeight);
      const [frameWidth, frameHeight] = [scale * video.videoWidth, scale * video.videoHeight];
      context.fillRect(0, 0, width, height);
      context.drawImage(video, (width - frameWidth) / 2, (height - frameHeight) / 2, frameWidth, frameHeight);
      const image = context.getImageData(0, 0, width, height);
      blurRegions(getRgbPlanes(image.data, width, height), mask);
      context.putImageData(image, 0, 0);
      canvas.dataset.time = `${displayedTime}`;
    };
    const onFrame = (_now: number, { mediaTime }: { mediaTime: number }) => {
      request = video.requestVideoFrameCallback(onFrame);
      displayedTime = player.frames.snapToFrame(mediaTime * 1000 - offsetMs);
      draw();
    };
    let request = video.requestVideoFrameCallback(onFrame);
    draw();
    return () => video.cancelVideoFrameCallback(request);
  }
</script>

<canvas id="blur-preview" {@attach attachPreview}></canvas>

<style>
  canvas {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
  }
</style>
