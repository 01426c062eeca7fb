<script lang="ts" module>
  import { iso6392 } from 'iso-639-2';
  import { getLanguageName } from '../../src-shared/languages';

  const REGIONAL_TAGS = ['en-GB', 'en-US', 'es-419', 'fr-CA', 'pt-BR', 'pt-PT', 'zh-Hans', 'zh-Hant', 'yue'];
</script>

<script lang="ts">
  interface Props {
    /** Empty if none is chosen. */
    value: string;
    emptyLabel: string;
    excluded?: (string | undefined)[];
  }

  let { value = $bindable(), emptyLabel, excluded = [] }: Props = $props();
  const options = $derived(
    [...new Set([...iso6392.flatMap(({ iso6391 }) => Intl.getCanonicalLocales(iso6391)), ...REGIONAL_TAGS, value])]
      .filter((tag) => tag && !excluded.includes(tag))
      .map((tag) => ({ tag, name: getLanguageName(tag) }))
      .sort((a, b) => a.name.localeCompare(b.name, 'en')),
  );
</script>

<select bind:value>
  <option value="" hidden={value !== ''}>{emptyLabel}</option>
  {#each options as { tag, name } (tag)}<option value={tag}>{name}</option>{/each}
</select>
