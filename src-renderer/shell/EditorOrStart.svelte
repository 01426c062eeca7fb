<script lang="ts">
  import EditorView from '../editor/EditorView.svelte';
  import { app } from './app.svelte';
  import StartScreen from './StartScreen.svelte';

  // Unlike with a key block, components that are being destroyed still see the editor that they were created with.
  const editors = $derived(app.editor ? [app.editor] : []);
</script>

{#each editors as editor (editor)}
  <EditorView {editor} />
{:else}
  <StartScreen />
{/each}
