<script lang="ts">
  import type { Editor } from '../editor/editor.svelte';
  import Dialog from '../ui/Dialog.svelte';

  const { editor }: { editor: Editor } = $props();
</script>

<Dialog title="Notes on this file" width={680}>
  <textarea readonly aria-label="Notes" rows="14" value={editor.notices.join('\n')}></textarea>
</Dialog>
