<script lang="ts">
  import { getLanguageName } from '../../src-shared/languages';
  import type { Editor } from '../editor/editor.svelte';
  import { describeLanguageProgress } from './language-progress';

  interface Props {
    editor: Editor;
    /** How several languages are delivered. Burned-in captions allow only one. */
    target: 'files' | 'tiers' | 'track' | 'burned';
    /** The chosen language tags, in the project's order. */
    languages: string[];
  }

  const DESCRIPTIONS = {
    files: 'Each language gets a file. The others have their code in the name.',
    tiers: 'Each language gets a tier.',
    track: 'Each language gets a track.',
    burned: 'One language can be burned in.',
  };

  let { editor, target, languages = $bindable() }: Props = $props();
  const { languages: available, mainLanguage } = $derived(editor.captions);

  function toggleLanguage(language: string, isChosen: boolean): void {
    languages = available.filter((tag) =>
      tag === language ? isChosen : target !== 'burned' && languages.includes(tag),
    );
  }

  $effect(() => {
    if (target === 'burned' && languages.length > 1) languages = languages.slice(0, 1);
  });
</script>

{#if available.length > 1}
  <fieldset>
    <legend>Languages</legend>
    <div class="row languages">
      {#each available as language (language)}
        <label class="row">
          <input
            type={target === 'burned' ? 'radio' : 'checkbox'}
            name="export-language"
            checked={languages.includes(language)}
            onchange={({ currentTarget }) => toggleLanguage(language, currentTarget.checked)}
          />
          {getLanguageName(language)}
          {#if language !== mainLanguage}<span class="soft">
              {describeLanguageProgress(editor.cues, language)}
            </span>{/if}
        </label>
      {/each}
    </div>
    <p class="soft">{DESCRIPTIONS[target]}</p>
  </fieldset>
{/if}

<style>
  .languages {
    flex-wrap: wrap;
    gap: 4px 20px;
  }
</style>
