<script lang="ts">
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import { getPalette } from './palette';
  import type { DrawContext } from './draw-context';

  interface Props {
    top?: number;
    width: number;
    height: number;
    /** Runs again whenever reactive state that it read changes. Its y coordinates are relative to the parent's top. */
    draw: (drawContext: DrawContext) => void;
  }

  const { top = 0, width, height, draw }: Props = $props();
  let canvas: HTMLCanvasElement;

  $effect(() => {
    const scale = devicePixelRatio.current ?? 1;
    const [pixelWidth, pixelHeight] = [Math.round(width * scale), Math.round(height * scale)];
    if (pixelWidth <= 0 || pixelHeight <= 0) return;
    if (canvas.width !== pixelWidth || canvas.height !== pixelHeight)
      Object.assign(canvas, { width: pixelWidth, height: pixelHeight });
    const context = canvas.getContext('2d', { alpha: false }) as CanvasRenderingContext2D;
    const colors = getPalette();
    context.reset();
    context.scale(scale, scale);
    context.fillStyle = colors.surface;
    context.fillRect(0, 0, width, height);
    context.translate(0, -top);
    context.textBaseline = 'middle';
    draw({ context, colors, width, height });
  });
</script>

<canvas bind:this={canvas} aria-hidden="true" style:top="{top}px" style:height="{height}px"></canvas>

<style>
  canvas {
    position: absolute;
    width: 100%;
  }
</style>
