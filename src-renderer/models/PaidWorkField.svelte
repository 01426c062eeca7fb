<script lang="ts">
  import { PAID_WORK_SETTING_LABEL } from '../../src-shared/models';
  import { app } from '../shell/app.svelte';

  const setPaidWork = (paidWork: boolean): Promise<void> => app.trackModelChange(app.updateSettings({ paidWork }));
</script>

<div>
  <label class="row">
    <input type="checkbox" bind:checked={() => app.settings.paidWork, setPaidWork} />
    {PAID_WORK_SETTING_LABEL}
  </label>
  <p class="soft">Models that are not for paid work are then never used.</p>
</div>
