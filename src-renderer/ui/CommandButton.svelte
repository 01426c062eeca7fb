<script lang="ts">
  import type { Component } from 'svelte';
  import type { CommandId } from '../../src-shared/commands';
  import { getCommand, getShortcutLabel } from '../commands/keys';
  import { isCommandEnabled, isCommandChecked, runCommand } from '../commands/run';
  import { preventFocusChange } from './focus';

  interface Props {
    id: CommandId;
    icon?: Component<{ size: number }>;
    /** Without it, the button shows only its icon. */
    text?: string;
    primary?: boolean;
    showKey?: boolean;
    pressed?: boolean;
  }

  const { id, icon: Icon, text, primary, showKey, pressed }: Props = $props();
  const label = $derived(getCommand(id).label.replace('…', ''));
  const key = $derived(getShortcutLabel(id));
</script>

<button
  type="button"
  class={{ primary, quiet: !text }}
  title={key ? `${label} (${key})` : label}
  aria-label={text ? undefined : label}
  aria-pressed={pressed ?? isCommandChecked(id)}
  disabled={!isCommandEnabled(id)}
  onmousedown={preventFocusChange}
  onclick={() => runCommand(id)}
>
  {#if Icon}<Icon size={16} />{/if}
  {text}
  {#if showKey && key}<kbd aria-hidden="true">{key}</kbd>{/if}
</button>
