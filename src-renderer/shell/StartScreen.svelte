<script lang="ts">
  import Film from '@lucide/svelte/icons/film';
  import Folder from '@lucide/svelte/icons/folder-open';
  import X from '@lucide/svelte/icons/x';
  import { backend } from '../backend';
  import CommandButton from '../ui/CommandButton.svelte';
  import { app } from './app.svelte';

  const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
</script>

<div class="start stack">
  <div>
    <h1>Signcue</h1>
    <p class="soft">Time your subtitles to the signing. Your videos stay on this computer.</p>
  </div>
  <section class="card drop stack" aria-label="Open">
    <div class="lanes" aria-hidden="true">
      {#each ['prior', 'predicted', 'edited'] as lane (lane)}<div class={lane}><i></i><i></i><i></i></div>{/each}
    </div>
    <h2>Drop a video and its subtitles or script here</h2>
    <div class="row">
      <CommandButton id="open" icon={Folder} text="Open files" primary />
      <CommandButton id="openSample" text="Try the sample" />
    </div>
    <p class="soft">The sample shows a drawn figure. It is not real signing.</p>
  </section>
  {#if app.recents.length > 0}
    <h2>Recent</h2>
    <ul class="card">
      {#each app.recents as { path, name, isUntitled, changedAt } (path)}
        <li class="row">
          <button class="quiet fill" title={path} onclick={() => backend.openRecent(path)}>
            <Film size={16} />
            <strong class="truncate" dir="auto">{name}</strong>
            <span class="soft fill truncate">{isUntitled ? 'Saved in Signcue' : path}</span>
            <span class="soft">{dateFormat.format(changedAt)}</span>
          </button>
          <button
            class="quiet"
            aria-label={isUntitled ? `Delete the project ${name}` : `Take ${name} off this list`}
            title={isUntitled ? 'Delete the project' : 'Take off this list'}
            onclick={() => backend.removeRecent(path)}
          >
            <X size={14} />
          </button>
        </li>
      {/each}
    </ul>
  {/if}
</div>

<style>
  .start {
    grid-template-columns: minmax(0, 1fr);
    max-width: 680px;
    margin: auto;
    padding: 8vh 20px 32px;
  }
  h1 {
    font-size: 26px;
    letter-spacing: -0.02em;
  }
  h2 {
    font-size: 15px;
    font-weight: 600;
  }
  .drop {
    justify-items: center;
    gap: 14px;
    margin: 12px 0;
    padding: 44px 20px 32px;
    border: 1px dashed var(--line-strong);
  }
  .lanes,
  .lanes div {
    display: grid;
    gap: 6px;
  }
  .lanes div {
    grid-template-columns: 44px 76px 52px;
  }
  i {
    height: 14px;
    border-radius: 4px;
    background: currentColor;
  }
  .prior {
    color: var(--line);
    translate: -16px;
  }
  .predicted {
    color: var(--accent-mid);
    translate: 8px;
  }
  .edited {
    color: var(--accent);
    translate: 12px;
  }
  ul,
  li {
    padding: 2px;
  }
  li .fill {
    flex: 1;
    gap: 10px;
    text-align: start;
  }
  li > .fill {
    height: 34px;
  }
</style>
