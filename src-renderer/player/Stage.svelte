<script lang="ts">
  import Hand from '@lucide/svelte/icons/hand';
  import Scan from '@lucide/svelte/icons/scan-face';
  import BoxIcon from '@lucide/svelte/icons/square-dashed-mouse-pointer';
  import Sound from '@lucide/svelte/icons/volume-2';
  import { getCueSpan, isDraft, type Cue } from '../../src-shared/cue';
  import { getCuePosition } from '../../src-shared/cue-markup';
  import { getPositionRow } from '../../src-shared/styled-text';
  import { clamp } from '../../src-shared/numbers';
  import { FULL_FRAME_BOX, type NormalizedBox } from '../../src-shared/track';
  import BlurBoxPanel from '../blur/BlurBoxPanel.svelte';
  import BlurPreview from '../blur/BlurPreview.svelte';
  import FaceButtons from '../blur/FaceButtons.svelte';
  import DraftTag from '../cues/DraftTag.svelte';
  import type { Editor } from '../editor/editor.svelte';
  import { app } from '../shell/app.svelte';
  import CommandButton from '../ui/CommandButton.svelte';
  import BoxDrawing from './BoxDrawing.svelte';
  import CaptionText from './CaptionText.svelte';
  import RaisedCaptions from './RaisedCaptions.svelte';
  import SignSearchResults from './SignSearchResults.svelte';
  import Landmarks from './Landmarks.svelte';
  import SignerBoxPanel from './SignerBoxPanel.svelte';
  import Video from './Video.svelte';

  const DEFAULT_BLUR_BOX: NormalizedBox = { x: 0.4, y: 0.35, width: 0.2, height: 0.3 };
  const { editor }: { editor: Editor } = $props();
  const { player, signing, project, blurState, captions } = $derived(editor);
  let width = $state(0);
  let height = $state(0);
  let drawnBox = $state<NormalizedBox>(FULL_FRAME_BOX);

  /**
   * Returns the offset that centers `point` (a fraction of `size`) in the viewport, clamped so that no letterbox
   * appears on only one side.
   */
  const computeOffset = (viewportSize: number, size: number, point: number) =>
    size <= viewportSize ? (viewportSize - size) / 2 : clamp(viewportSize / 2 - point * size, viewportSize - size, 0);

  const isDrawing = $derived(editor.isEditingSignerBox || blurState.isDrawing);
  const signerBox = $derived(signing.getSignerBox(player.time));
  const visibleRegion = $derived(
    (app.settings.zoomToSigner && !editor.isEditingSignerBox && !blurState.isOpen && signerBox) || FULL_FRAME_BOX,
  );
  const videoRect = $derived.by(() => {
    const aspect = player.videoInfo ? player.videoInfo.width / player.videoInfo.height : 16 / 9;
    const displayHeight = Math.min(height / visibleRegion.height, width / (visibleRegion.width * aspect));
    const displayWidth = displayHeight * aspect;
    const left = computeOffset(width, displayWidth, visibleRegion.x + visibleRegion.width / 2);
    return {
      displayWidth,
      displayHeight,
      left,
      top: computeOffset(height, displayHeight, visibleRegion.y + visibleRegion.height / 2),
    };
  });
  const activeCues = $derived.by(() => {
    const { time } = player;
    const isActive = (cue: Cue) => time >= getCueSpan(cue).start && time < getCueSpan(cue).end;
    return editor.cues.filter(isActive);
  });
  const [bottomCues, middleCues, topCues] = $derived(
    [0, 1, 2].map((row) =>
      activeCues.filter((cue) => getPositionRow(getCuePosition(cue, captions.getSourceStyles(cue))) === row),
    ),
  );
  const caption = $derived(bottomCues.map((cue) => captions.getPlainText(cue, captions.activeField)).join('\n'));
  const draft = $derived(activeCues.find(isDraft));

  $effect.pre(() => {
    if (!isDrawing) drawnBox = blurState.isOpen ? DEFAULT_BLUR_BOX : (signerBox ?? FULL_FRAME_BOX);
  });
</script>

<section aria-label="Video">
  <div class="screen" bind:clientWidth={width} bind:clientHeight={height}>
    {#if project.videoIsMissing}
      <div class="missing stack">
        <p>The video is no longer at {project.videoPath}</p>
        <CommandButton id="relink" text="Find the video" primary />
      </div>
    {:else}
      <div
        class="picture"
        style:width="{videoRect.displayWidth}px"
        style:height="{videoRect.displayHeight}px"
        style:translate="{videoRect.left}px {videoRect.top}px"
      >
        <Video {player} />
        {#if blurState.isOpen && blurState.showsBlur && blurState.faceResult}
          <BlurPreview {player} tracks={blurState.faceResult.tracks} boxes={editor.document.state.blurBoxes} />
        {/if}
        {#if isDrawing}
          <BoxDrawing bind:box={drawnBox} />
        {:else if app.settings.landmarks && signing.analysis}
          {#key signing.analysis}<Landmarks time={player.time} box={signerBox} />{/key}
        {/if}
        {#if blurState.isOpen && blurState.faceResult && !isDrawing}
          <FaceButtons {editor} tracks={blurState.faceResult.tracks} />
        {/if}
      </div>
      {#if !isDrawing}<RaisedCaptions {editor} {topCues} {middleCues} />{/if}
      <div class="tools card" style:display={isDrawing ? 'none' : undefined} role="group" aria-label="Picture">
        <CommandButton id="toggleSignerZoom" icon={Scan} />
        <CommandButton id="toggleLandmarks" icon={Hand} />
        <CommandButton id="signerBox" icon={BoxIcon} />
        {#if player.videoInfo?.hasAudio}<CommandButton id="toggleSound" icon={Sound} />{/if}
      </div>
      {#if signing.searchResults.length > 0}<SignSearchResults {editor} />{/if}
    {/if}
  </div>
  {#if editor.isEditingSignerBox}
    <SignerBoxPanel {editor} bind:box={drawnBox} />
  {:else if blurState.isDrawing}
    <BlurBoxPanel {editor} bind:box={drawnBox} />
  {:else}
    <!-- Below the video, where it can never cover a hand or the face. -->
    <div class="caption">
      {#if draft}<DraftTag cue={draft} />{/if}
      <p id="caption" class={['fill', { long: caption.length > 100 }]}><CaptionText {editor} cues={bottomCues} /></p>
    </div>
  {/if}
</section>

<style>
  section {
    display: grid;
    grid-area: stage;
    grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
    min-width: 0;
    background: var(--stage);
  }
  .screen {
    position: relative;
    overflow: hidden;
  }
  .picture {
    position: absolute;
  }
  .tools {
    position: absolute;
    top: 8px;
    left: 8px;
    display: grid;
    gap: 2px;
    padding: 2px;
    border-radius: 8px;
  }
  .missing {
    height: 100%;
    padding: 20px;
    place-content: center;
    justify-items: center;
    color: var(--on-stage);
    overflow-wrap: anywhere;
  }
  .caption {
    display: flex;
    gap: 10px;
    justify-content: center;
    height: 48px;
    padding: 0 16px;
    overflow: hidden;
    align-items: safe center;
    color: var(--on-stage);
    font-size: 17px;
    line-height: 1.25;
    text-align: center;
    white-space: pre-line;
  }
  .long {
    font-size: 13px;
    line-height: 1.2;
    white-space: normal;
  }
</style>
