<script lang="ts">
  import type { ChoicePrompt } from '../../src-shared/ipc-api';
  import Dialog from '../ui/Dialog.svelte';
  import PickList from '../ui/PickList.svelte';

  const { question }: { question: ChoicePrompt & { answer: (choice?: number) => void } } = $props();
</script>

<Dialog title={question.title} onclose={() => question?.answer()}>
  <PickList
    label={question.title}
    items={[...question.choices.keys()]}
    initialIndex={question.defaultIndex}
    onpick={question.answer}
  >
    {#snippet children(index)}<span dir="auto">{question.choices[index]}</span>{/snippet}
  </PickList>
</Dialog>
