<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import { app } from '../shell/app.svelte';

  interface Props {
    title: string;
    width?: number;
    children: Snippet;
    buttons?: Snippet;
    onsubmit?: () => void;
    onclose?: () => void;
  }

  const { title, width = 480, children, buttons, onsubmit, onclose = () => (app.dialog = undefined) }: Props = $props();
  const titleId = $props.id();

  function showModal(dialog: HTMLDialogElement) {
    const opener = document.activeElement as HTMLElement | null;
    dialog.showModal();
    dialog.querySelector<HTMLElement>('[data-first]')?.focus();
    return () => opener?.focus();
  }

  function handleSubmit(event: SubmitEvent) {
    event.preventDefault();
    onsubmit?.();
  }
</script>

<!-- The `close` event comes a frame after Escape, and the keys pressed meanwhile would be lost. -->
<dialog class="card" aria-labelledby={titleId} style:width="{width}px" oncancel={onclose} {@attach showModal}>
  <form onsubmit={handleSubmit}>
    <h2 id={titleId}>{title}</h2>
    <div class="stack">
      {@render children()}
      {#each app.dialogErrors as error (error)}<p class="note bad" role="alert">{error}</p>{/each}
    </div>
    {#if buttons}<div class="row buttons">{@render buttons()}</div>{/if}
    <button type="button" class="quiet close" aria-label="Close" title="Close" onclick={onclose}>
      <X size={16} />
    </button>
  </form>
</dialog>

<style>
  dialog {
    max-width: calc(100vw - 16px);
    max-height: none;
    margin-top: 5vh;
    padding: 0;
    color: inherit;
    box-shadow: var(--shadow);
  }
  dialog::backdrop {
    background: rgb(0 0 0 / 0.35);
  }
  form {
    display: flex;
    flex-direction: column;
    max-height: 90vh;
  }
  h2 {
    padding: 16px 52px 10px 20px;
    font-size: 16px;
    overflow-wrap: anywhere;
  }
  .stack {
    grid-template-columns: minmax(0, 1fr);
    padding: 4px 20px 18px;
    overflow-y: auto;
  }
  .buttons {
    justify-content: end;
    padding: 12px 20px;
    border-top: 1px solid var(--line);
  }
  .close {
    position: absolute;
    top: 13px;
    right: 13px;
  }
</style>
