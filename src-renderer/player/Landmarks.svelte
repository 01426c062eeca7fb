<script lang="ts">
  import { lowerBound } from '../../src-shared/numbers';
  import {
    BODY_LANDMARKS,
    VALUES_PER_FRAME,
    LEFT_HAND_OFFSET,
    RIGHT_HAND_OFFSET,
    STEP_MS,
    type NormalizedBox,
    type LandmarkTrack,
  } from '../../src-shared/track';
  import { backend } from '../backend';

  const PAGE_MS = 10_000;
  const ARMS = [
    BODY_LANDMARKS.leftWrist,
    BODY_LANDMARKS.leftElbow,
    BODY_LANDMARKS.leftShoulder,
    BODY_LANDMARKS.rightShoulder,
    BODY_LANDMARKS.rightElbow,
    BODY_LANDMARKS.rightWrist,
  ];
  const FINGERS = [1, 5, 9, 13, 17].map((base) => [0, base, base + 1, base + 2, base + 3]);
  const HAND_LINES = [LEFT_HAND_OFFSET, RIGHT_HAND_OFFSET].flatMap((hand) =>
    FINGERS.map((line) => line.map((point) => hand + point)),
  );

  const { time, box }: { time: number; box?: NormalizedBox } = $props();
  let track = $state.raw<LandmarkTrack>();
  const page = $derived(Math.floor(time / PAGE_MS));

  $effect(() => {
    const span = { start: (page - 1) * PAGE_MS, end: (page + 2) * PAGE_MS };
    void backend.getLandmarks(span).then((loaded) => (track = loaded));
  });

  function buildSvgPath({ times, points }: LandmarkTrack, lines: number[][]): string {
    const frame = lowerBound(times, time - STEP_MS / 2);
    if (!(Math.abs(times[frame] - time) <= STEP_MS)) return '';
    return lines
      .map((line) => line.map((point) => [0, 1].map((axis) => points[frame * VALUES_PER_FRAME + 2 * point + axis])))
      .map((line) => line.filter(([x]) => !Number.isNaN(x)))
      .map((line) => (line.length > 1 ? `M${line.join('L')}` : ''))
      .join('');
  }
</script>

{#if track}
  <svg viewBox="0 0 {track.aspect} 1" preserveAspectRatio="none" role="img" aria-label="Landmarks">
    {#if box}<rect x={box.x * track.aspect} y={box.y} width={box.width * track.aspect} height={box.height} />{/if}
    <path d={buildSvgPath(track, [ARMS])} />
    <path class="hands" d={buildSvgPath(track, HAND_LINES)} />
  </svg>
{/if}

<style>
  svg {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    fill: none;
    stroke: #fff;
    stroke-linecap: round;
    stroke-linejoin: round;
    stroke-width: 1.5;
  }
  path,
  rect {
    vector-effect: non-scaling-stroke;
  }
  rect {
    stroke-dasharray: 5 5;
  }
  .hands {
    stroke: #ffd84d;
    stroke-width: 2;
  }
</style>
