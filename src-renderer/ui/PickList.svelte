<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';
  import { clamp } from '../../src-shared/numbers';

  interface Props {
    label: string;
    items: Item[];
    /** Text to search in. With it, the list has a search field. */
    getSearchText?: (item: Item) => string;
    initialIndex?: number;
    onpick: (item: Item) => void;
    children: Snippet<[Item]>;
  }

  const { label, items, getSearchText, initialIndex = 0, onpick, children }: Props = $props();
  const id = $props.id();
  let query = $state('');
  const words = $derived(query.toLowerCase().split(/\s+/));
  const filteredItems = $derived(
    items.filter((item) => !getSearchText || words.every((word) => getSearchText(item).toLowerCase().includes(word))),
  );
  let activeIndex = $derived(query ? 0 : initialIndex);
  const listboxAttributes = $derived({
    'aria-activedescendant': filteredItems.length > 0 ? `${id}-${activeIndex}` : undefined,
    onkeydown,
    'data-first': true,
  });

  function onkeydown(event: KeyboardEvent) {
    const step = { ArrowUp: -1, ArrowDown: 1, Enter: 0 }[event.key];
    if (step === undefined || filteredItems.length === 0) return;
    event.preventDefault();
    if (step === 0) return onpick(filteredItems[activeIndex]);
    activeIndex = clamp(activeIndex + step, 0, filteredItems.length - 1);
  }

  $effect(() => document.getElementById(`${id}-${activeIndex}`)?.scrollIntoView({ block: 'nearest' }));
</script>

{#if getSearchText}
  <input
    role="combobox"
    aria-label="Search"
    aria-expanded="true"
    aria-controls={id}
    placeholder="Search"
    bind:value={query}
    {...listboxAttributes}
  />
{/if}
<ul {id} role="listbox" aria-label={label} tabindex="0" {...listboxAttributes}>
  {#each filteredItems as item, index (item)}
    <!-- svelte-ignore a11y_click_events_have_key_events -->
    <li id="{id}-{index}" class="row" role="option" aria-selected={index === activeIndex} onclick={() => onpick(item)}>
      {@render children(item)}
    </li>
  {/each}
</ul>
{#if filteredItems.length === 0}<p class="soft">Nothing matches.</p>{/if}

<style>
  ul {
    max-height: 50vh;
    overflow-y: auto;
    outline: none;
  }
  li {
    padding: 6px 10px;
    border-radius: var(--radius);
  }
  li:hover {
    background: var(--ground);
  }
  li[aria-selected='true'] {
    background: var(--accent-soft);
    outline: 1px solid var(--accent);
    outline-offset: -1px;
  }
</style>
