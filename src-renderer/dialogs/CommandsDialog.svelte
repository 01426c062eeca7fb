<script lang="ts">
  import { tick } from 'svelte';
  import { COMMANDS, type Command } from '../../src-shared/commands';
  import { getShortcutLabel } from '../commands/keys';
  import { isCommandEnabled, runCommand } from '../commands/run';
  import { app } from '../shell/app.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import PickList from '../ui/PickList.svelte';

  const enabledCommands = COMMANDS.filter(({ id }) => id !== 'commands' && isCommandEnabled(id));

  async function runSelectedCommand({ id }: Command) {
    app.dialog = undefined;
    await tick();
    runCommand(id);
  }
</script>

<Dialog title="Commands" width={520}>
  <PickList
    label="Commands"
    items={enabledCommands}
    getSearchText={({ menu, label }) => `${menu} ${label}`}
    onpick={runSelectedCommand}
  >
    {#snippet children({ id, label, menu })}
      <span class="fill">{label}</span>
      <span class="soft">{menu}</span>
      <span class="key">
        {#if getShortcutLabel(id)}<kbd>{getShortcutLabel(id)}</kbd>{/if}
      </span>
    {/snippet}
  </PickList>
</Dialog>

<style>
  .key {
    width: 96px;
    text-align: end;
  }
</style>
