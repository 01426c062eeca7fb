<script lang="ts">
  import type { MethodForm } from './method-form.svelte';
  import RestrictedBadge from './RestrictedBadge.svelte';

  const { form }: { form: MethodForm } = $props();
</script>

<div class="note stack" id="terms">
  <p>
    <strong>Terms of the model “{form.model?.name}”</strong>
    <RestrictedBadge model={form.model} /><br />{form.unacceptedTerms}
  </p>
  <div class="row">
    <span class="fill">If they do not allow your work:</span>
    <button type="button" onclick={() => (form.method = 'motion')}>Use Motion instead</button>
  </div>
</div>

<style>
  .note {
    gap: 6px;
  }
</style>
