<script lang="ts">
  import { backend } from '../backend';
  import { handleKey } from '../commands/keys';
  import { getCommandStates } from '../commands/run';
  import { DIALOGS, EDITOR_DIALOGS } from '../dialogs/dialogs';
  import { handlePaste } from '../dialogs/paste-script';
  import PromptDialog from '../dialogs/PromptDialog.svelte';
  import { app } from './app.svelte';
  import Header from './Header.svelte';
  import Notices from './Notices.svelte';
  import StatusBar from './StatusBar.svelte';
  import { VIEWS } from './views';

  const View = $derived(VIEWS[app.view].component);
  const Dialog = $derived(app.dialog && DIALOGS[app.dialog as keyof typeof DIALOGS]);
  const EditorDialog = $derived(app.dialog && EDITOR_DIALOGS[app.dialog as keyof typeof EDITOR_DIALOGS]);
  // Serialised, so that the effect runs only when a value changes.
  const states = $derived(JSON.stringify(getCommandStates()));
  let isDragOver = $state(false);

  $effect(() => void backend.showCommandStates(JSON.parse(states)));

  /** Chromium refuses a drop unless the last event before it was cancelled. Over a new element, that is `dragenter`. */
  function handleDrag(event: DragEvent, isOver: boolean) {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    isDragOver = isOver;
  }
</script>

<svelte:window
  onkeydown={handleKey}
  onpaste={handlePaste}
  ondragenter={(event) => handleDrag(event, true)}
  ondragover={(event) => handleDrag(event, true)}
  ondragleave={(event) => handleDrag(event, event.relatedTarget !== null)}
  ondrop={(event) => handleDrag(event, false)}
/>
<svelte:head><title>{app.editor ? `${app.editor.name} – Signcue` : 'Signcue'}</title></svelte:head>

<div class="window">
  <Header />
  <main>
    <Notices />
    <div class="view"><View /></div>
  </main>
  <StatusBar />
</div>
{#if isDragOver}<div class="drop">Drop to open</div>{/if}
{#if Dialog}<Dialog />{/if}
{#if EditorDialog && app.editor}<EditorDialog editor={app.editor} />{/if}
{#if app.prompt}{#key app.prompt}<PromptDialog question={app.prompt} />{/key}{/if}

<style>
  .window {
    display: grid;
    grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
    height: 100%;
  }
  main {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }
  .view {
    flex: 1;
    min-height: 0;
    overflow: auto;
  }
  .drop {
    position: fixed;
    z-index: 9;
    inset: 10px;
    display: grid;
    place-items: center;
    border: 2px dashed var(--accent);
    border-radius: 12px;
    background: color-mix(in srgb, var(--accent-soft) 88%, transparent);
    font-size: 22px;
    pointer-events: none;
  }
</style>
