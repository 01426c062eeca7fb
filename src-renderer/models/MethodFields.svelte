<script lang="ts">
  import type { DeviceOption } from '../../src-shared/device';
  import { app } from '../shell/app.svelte';
  import RadioOption from '../ui/RadioOption.svelte';
  import type { MethodForm } from './method-form.svelte';
  import LicenseNotice from './LicenseNotice.svelte';
  import RestrictedBadge from './RestrictedBadge.svelte';

  const DEVICES: Record<DeviceOption, string> = { auto: 'The faster of CPU and GPU', cpu: 'CPU', gpu: 'GPU' };
  const { form, showsTerms = true }: { form: MethodForm; showsTerms?: boolean } = $props();
  const name = $props.id();
</script>

<fieldset>
  <legend>Method</legend>
  <RadioOption
    {name}
    value="best"
    bind:chosen={form.method}
    disabled={form.hasNoModel}
    label="Best"
    detail="Looks for the words of each cue, sentence breaks and hand motion."
  />
  <RadioOption
    {name}
    value="paper"
    bind:chosen={form.method}
    disabled={form.hasNoModel}
    label="Paper"
    detail="Only the network from the research paper, to compare with."
  />
  <RadioOption
    {name}
    value="motion"
    bind:chosen={form.method}
    label="Motion"
    detail="Movement and pauses, without words. Free for any use, also paid work."
  />
</fieldset>
{#if form.unacceptedTerms}
  {#if showsTerms}<LicenseNotice {form} />{/if}
{:else if form.hasNoModel}
  <p class="note">
    {app.settings.paidWork
      ? 'Best and Paper need a model that is for paid work. You can train one under Models.'
      : 'Best and Paper need a model. Choose one under Models.'}
  </p>
{:else if form.method !== 'motion' && form.model}
  <p class="field">
    Model <span class="row">
      <span class="soft truncate">{form.model.name}</span><RestrictedBadge model={form.model} />
    </span>
  </p>
{/if}
<label class="field">
  Run on
  <select bind:value={() => app.settings.device, (device) => app.updateSettings({ device })}>
    {#each Object.entries(DEVICES) as [value, label] (value)}<option {value}>{label}</option>{/each}
  </select>
</label>
