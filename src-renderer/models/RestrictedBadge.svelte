<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import { isRestrictedModel, RESTRICTED_LABEL, type ModelCard } from '../../src-shared/models';

  const { model }: { model: Pick<ModelCard, 'terms'> | undefined } = $props();
</script>

{#if model && isRestrictedModel(model)}
  <span class="badge" title={model.terms}><Ban size={13} />{RESTRICTED_LABEL}</span>
{/if}

<style>
  .badge {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 4px;
    padding: 1px 8px;
    border: 1px solid var(--ink-soft);
    border-radius: 10px;
    color: var(--ink);
    font-size: 12px;
    font-weight: normal;
    white-space: nowrap;
  }
</style>
