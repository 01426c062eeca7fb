<script lang="ts">
  import { COMMANDS, getCommandKeys, MENUS, rebindKey, type Command } from '../../src-shared/commands';
  import { formatShortcut, getEventShortcut } from '../commands/keys';
  import { app } from '../shell/app.svelte';
  import Dialog from '../ui/Dialog.svelte';

  let query = $state('');
  let editedCommand = $state.raw<Command>();
  let statusText = $state('Choose a command’s keys, then press the new key.');
  const filteredCommands = $derived(COMMANDS.filter(({ label }) => label.toLowerCase().includes(query.toLowerCase())));

  function handleKeyDown(event: KeyboardEvent) {
    const key = getEventShortcut(event);
    if (!editedCommand || !key || key.endsWith('Tab')) return;
    event.preventDefault();
    if (key !== 'Escape') {
      const conflictingCommand = COMMANDS.find(
        (other) => other !== editedCommand && getCommandKeys(other, app.settings.keys).includes(key),
      );
      statusText = `${formatShortcut(key)} is now “${editedCommand.label}”${conflictingCommand ? `, and no longer “${conflictingCommand.label}”` : ''}.`;
      void app.updateSettings({ keys: rebindKey(app.settings.keys, editedCommand.id, key) });
    }
    editedCommand = undefined;
  }
</script>

<Dialog title="Keys" width={560}>
  <input type="search" data-first aria-label="Search" placeholder="Search" bind:value={query} />
  {#each MENUS.filter((menu) => filteredCommands.some((command) => command.menu === menu)) as menu (menu)}
    <section>
      <h3 class="soft">{menu}</h3>
      {#each filteredCommands.filter((command) => command.menu === menu) as command (command.id)}
        <button
          type="button"
          class="quiet field"
          onclick={() => (editedCommand = command)}
          onkeydown={handleKeyDown}
          onblur={() => (editedCommand = undefined)}
        >
          {command.label}
          <span class="row">
            {#if editedCommand === command}
              <strong>Press a key…</strong>
            {:else}
              {#each getCommandKeys(command, app.settings.keys) as key (key)}<kbd>{formatShortcut(key)}</kbd>{:else}No
                key{/each}
            {/if}
          </span>
        </button>
      {/each}
    </section>
  {/each}
  {#snippet buttons()}
    <p class="fill soft" role="status">{statusText}</p>
    <button type="button" onclick={() => app.updateSettings({ keys: {} })}>Reset all keys</button>
  {/snippet}
</Dialog>

<style>
  h3 {
    padding: 0 6px 2px;
    font-size: 12px;
  }
  .field {
    width: 100%;
  }
</style>
