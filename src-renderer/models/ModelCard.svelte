<script lang="ts">
  import Check from '@lucide/svelte/icons/circle-check-big';
  import Download from '@lucide/svelte/icons/download';
  import Flask from '@lucide/svelte/icons/flask-conical';
  import { formatBytes } from '../../src-shared/cache';
  import {
    describePaidUse,
    formatModelSize,
    getDownloadJobTitle,
    isModelRole,
    MODEL_PURPOSES,
    type ModelInfo,
  } from '../../src-shared/models';
  import { backend } from '../backend';
  import { app } from '../shell/app.svelte';
  import JobProgress from '../shell/JobProgress.svelte';
  import { announceAddedModel } from './add-model';
  import { isModelUsable } from './model-access';

  const ORIGINS = { bundled: 'Comes with Signcue', library: 'On this computer', catalogue: 'Not downloaded' };
  const { model }: { model: ModelInfo } = $props();
  const { name, origin, kind, download } = $derived(model);
  const job = $derived(app.jobs.find(({ title }) => title === getDownloadJobTitle(name)));
  const statusLabel = $derived(
    download?.downloadedBytes && !job ? `${formatBytes(download.downloadedBytes)} downloaded` : ORIGINS[origin],
  );
  const details = $derived({
    Caution: model.caution ? [model.caution] : [],
    Score: model.score ? [model.score] : [],
    Terms: [model.terms],
    'Made from': model.sources,
  });
  let isBusy = $state(false);

  function runModelChange(call: Promise<unknown>) {
    isBusy = true;
    void app.trackModelChange(call).finally(() => (isBusy = false));
  }
</script>

<li class={['card stack', { used: model.inUse }]} aria-label={name}>
  <div class="row">
    <h3 dir="auto">{name}</h3>
    <span class="soft fill">{statusLabel} · {formatModelSize(model)}</span>
    {#if download && !job}
      <button disabled={isBusy} onclick={() => runModelChange(announceAddedModel(backend.downloadModel(name)))}>
        <Download size={15} />
        {download.downloadedBytes > 0 ? 'Resume' : 'Download'}
      </button>
    {:else if origin === 'library'}
      <button onclick={() => backend.exportModel(name)}>Save a copy…</button>
      <button disabled={isBusy} onclick={() => runModelChange(backend.removeModel(name))}>Remove…</button>
    {/if}
    {#if model.inUse}
      <strong class="row used-mark"><Check size={15} /> In use</strong>
    {:else if isModelUsable(model) && isModelRole(kind)}
      <button disabled={isBusy} onclick={() => runModelChange(backend.activateModel(name))}>Use</button>
    {/if}
  </div>
  {#if job}<JobProgress {job} />{/if}
  {#if model.fault}
    <p class="note bad">{model.fault}</p>
  {:else}
    <p>
      {MODEL_PURPOSES[kind]}
      {#if model.languages.length > 0}<span class="soft">{model.languages.join(', ')}.</span>{/if}
    </p>
    <div class="row facts">
      <strong title={model.terms}>Paid work: {describePaidUse(model)}</strong>
      {#if model.caution}<span class="row experimental"><Flask size={15} /> Experimental</span>{/if}
    </div>
    <details>
      <summary class="soft">Details</summary>
      <dl>
        {#each Object.entries(details).filter(([, lines]) => lines.length > 0) as [label, lines] (label)}
          <dt>{label}</dt>
          {#each lines as line, index (index)}<dd>{line}</dd>{/each}
        {/each}
      </dl>
    </details>
    {#if download}
      <details>
        <summary class="soft">No internet on this computer?</summary>
        <p>Get these on another computer, and add them together with “Add from files”.</p>
        {#each download.urls as url (url)}<p class="soft">{url}</p>{/each}
      </details>
    {/if}
  {/if}
</li>

<style>
  li {
    gap: 4px;
    padding: 10px 16px;
    overflow-wrap: anywhere;
  }
  .row {
    flex-wrap: wrap;
  }
  .facts {
    gap: 4px 16px;
  }
  .experimental {
    gap: 4px;
    color: var(--doubt);
  }
  summary {
    padding: 3px 0;
  }
  .used {
    border-color: var(--accent);
  }
  h3 {
    margin: 0;
    font-size: 15px;
  }
  .used-mark {
    gap: 5px;
    margin-left: 6px;
    color: var(--accent);
  }
  dl {
    display: grid;
    grid-template-columns: 88px 1fr;
    gap: 4px;
    user-select: text;
  }
  details p {
    margin-top: 6px;
    /* Otherwise the x in a URL is drawn as a multiplication sign. */
    font-variant-ligatures: no-contextual;
    user-select: text;
  }
  dt {
    color: var(--ink-soft);
  }
  dd {
    grid-column: 2;
  }
</style>
