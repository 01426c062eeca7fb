<script lang="ts">
  import Kept from '@lucide/svelte/icons/eye';
  import Hidden from '@lucide/svelte/icons/eye-off';
  import { readFaceFrame, type FaceTracks, type FrameFace } from '../../src-shared/faces';
  import { lowerBound } from '../../src-shared/numbers';
  import type { Editor } from '../editor/editor.svelte';
  import { app } from '../shell/app.svelte';
  import { preventFocusChange } from '../ui/focus';

  /** A button's side, in face widths. */
  const BUTTON_SCALE = 1.6;
  const { editor, tracks }: { editor: Editor; tracks: FaceTracks } = $props();
  const { player, blurState } = $derived(editor);
  const frameIndex = $derived(Math.max(0, lowerBound(tracks.times, player.time + 1.5) - 1));
  const faces = $derived(readFaceFrame(tracks, frameIndex).faces.sort((a, b) => a.x - b.x));

  async function toggleFace({ x, y, rowIndex, isUnblurredTrack }: FrameFace) {
    player.pause();
    const state = blurState;
    await state.selectFace({ time: tracks.times[frameIndex], x, y, isKept: !isUnblurredTrack });
    if (!isUnblurredTrack && state.faceResult?.tracks.unblurredTrackIds.includes(rowIndex) === false)
      app.announce('Signcue is not sure who this is in this frame, so the face stays hidden here.');
  }
</script>

{#each faces as face, index (face.track)}
  <button
    aria-label="Keep face {index + 1} from the left"
    aria-pressed={face.isUnblurredTrack}
    title={face.isUnblurredTrack ? 'Hide this person' : 'Keep this person'}
    style:left="{(100 * face.x) / tracks.aspect}%"
    style:top="{100 * face.y}%"
    style:height="{100 * BUTTON_SCALE * face.width}%"
    onmousedown={preventFocusChange}
    onclick={() => blurState.isBusy || toggleFace(face)}
  >
    <span>
      {#if face.isUnblurredTrack}<Kept size={14} />{:else}<Hidden size={14} />{/if}
    </span>
  </button>
{/each}

<style>
  button,
  button:hover:enabled {
    position: absolute;
    padding: 0;
    border: 2px dashed #fff;
    background: none;
    box-shadow: 0 0 0 1px rgb(0 0 0 / 0.6);
    translate: -50% -50%;
    aspect-ratio: 1;
    cursor: pointer;
  }
  button[aria-pressed='true'] {
    border-style: solid;
  }
  span {
    position: absolute;
    top: -10px;
    right: -10px;
    display: flex;
    padding: 3px;
    border-radius: 50%;
    background: var(--stage);
    color: var(--on-stage);
  }
</style>
