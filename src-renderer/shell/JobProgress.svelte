<script lang="ts">
  import type { RunningJob } from '../../src-shared/ipc-api';
  import { formatTimeLeft } from '../../src-shared/progress';
  import { backend } from '../backend';

  const { job }: { job: RunningJob } = $props();
  const details = $derived([formatTimeLeft(job.secondsLeft), job.progress?.note].filter(Boolean).join(' · '));
</script>

<div class="row">
  <span class="truncate">{job.progress?.stage ?? job.title}</span>
  <progress aria-label={job.title} value={job.progress?.done ?? 0} max={job.progress?.total || 1}></progress>
  <span class="soft truncate tabular-nums">{details}</span>
  <button type="button" aria-label="Stop: {job.title}" onclick={() => backend.cancelJob(job.id)}>Stop</button>
</div>

<style>
  div {
    min-width: 0;
  }
  progress {
    flex: 1 0 120px;
  }
  button {
    min-height: 24px;
  }
</style>
