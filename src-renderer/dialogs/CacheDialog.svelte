<script lang="ts">
  import { formatBytes, type CacheContents, type CacheScope } from '../../src-shared/cache';
  import { backend } from '../backend';
  import { app } from '../shell/app.svelte';
  import Dialog from '../ui/Dialog.svelte';

  let scope = $state<CacheScope>('all');
  let contents = $state.raw<CacheContents>();
  let doneButton: HTMLButtonElement;
  const isBusy = $derived(app.jobs.length > 0);

  const loadContents = async () => (contents = await backend.listCache(scope));

  async function clearCache(kind?: string) {
    await backend.clearCache(scope, kind).finally(loadContents);
    doneButton.focus();
  }

  void loadContents();
</script>

<Dialog title="Cache" width={620} onsubmit={() => (app.dialog = undefined)}>
  <p>Signcue keeps these on this computer, and makes them again when needed. Projects and models are not here.</p>
  <label class="row">
    Show
    <select bind:value={scope} onchange={loadContents}>
      <option value="all">Everything</option>
      {#if app.editor}<option value="open">Only the open video</option>{/if}
      <option value="missing">Only videos that were deleted or moved</option>
    </select>
  </label>
  {#if contents}
    {#if contents.kinds.length > 0}
      <table>
        <thead class="visually-hidden"><tr><th>Kind</th><th>Size</th><th>Clear</th></tr></thead>
        <tbody>
          {#each contents.kinds as { kind, description, bytes } (kind)}
            <tr>
              <th scope="row">{kind}<span class="soft">{description}</span></th>
              <td class="tabular-nums">{formatBytes(bytes)}</td>
              <td>
                <button type="button" aria-label="Clear {kind}" disabled={isBusy} onclick={() => clearCache(kind)}>
                  Clear
                </button>
              </td>
            </tr>
          {/each}
        </tbody>
      </table>
    {:else}<p class="note" role="status">Nothing is stored.</p>{/if}
    <p class="soft place">In {contents.path}. A copy that is playing is not cleared.</p>
    {#if isBusy}<p class="note">Wait for the running job, or stop it, before you clear anything.</p>{/if}
  {/if}
  {#snippet buttons()}
    <button type="button" disabled={isBusy || !contents?.kinds.length} onclick={() => clearCache()}>Clear all</button>
    <span class="fill"></span>
    <button class="primary" data-first bind:this={doneButton}>Done</button>
  {/snippet}
</Dialog>

<style>
  table {
    border-collapse: collapse;
  }
  tbody tr {
    border-top: 1px solid var(--line);
  }
  tbody th {
    width: 100%;
    padding: 6px 0;
    font-weight: 600;
    text-align: start;
  }
  th span {
    display: block;
    font-weight: 400;
  }
  td {
    padding-left: 14px;
    text-align: end;
    white-space: nowrap;
  }
  .place {
    overflow-wrap: anywhere;
  }
</style>
