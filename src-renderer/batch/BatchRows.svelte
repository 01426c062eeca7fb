<script lang="ts">
  import { LOW_SPAN_CONFIDENCE_THRESHOLD } from '../../src-shared/alignment';
  import { VList } from 'virtua/svelte';
  import {
    formatReviewCount,
    describeSubtitles,
    getRowNotes,
    rankRows,
    getRowKey,
    BATCH_STATUS_LABELS,
    type BatchRow,
  } from '../../src-shared/batch';
  import type { BatchViewModel } from '../../src-shared/batch-api';
  import { formatTimeLeft } from '../../src-shared/progress';
  import { backend } from '../backend';
  import ConfidenceMeter from '../ui/ConfidenceMeter.svelte';
  import { getFileName, formatTime } from '../ui/format';
  import type { BatchForm } from './batch-form.svelte';
  import { batchState } from './batch-state.svelte';
  import DeliveryStages from './DeliveryStages.svelte';
  import { openBatchRow } from './open-row';

  const STEP_LABELS = { align: 'Align', transcribe: 'Transcribe', translate: 'Draft captions', blur: 'Blur faces' };
  const { viewModel, form }: { viewModel: BatchViewModel; form: BatchForm } = $props();
  // Rows are not sorted while the batch runs, so that none moves under the pointer.
  const rows = $derived(viewModel.stage === 'idle' ? rankRows(viewModel.rows) : viewModel.rows);

  const describeStep = (row: BatchRow) =>
    row.step ? `${STEP_LABELS[row.step]} ${getFileName(describeSubtitles(row))}`.trim() : '';
</script>

<div class="line heading soft" aria-hidden="true">
  <span>Video and step</span><span>State</span><span>Doubtful</span><span>Check first</span>
</div>
<VList id="folder-rows" role="list" tabindex={0} aria-label="Videos" data={rows} getKey={getRowKey}>
  {#snippet children(row, index)}
    {const running = $derived(batchState.progress?.running.find((step) => getRowKey(step) === getRowKey(row)))}
    {const notes = $derived(getRowNotes(row))}
    {const step = $derived(describeStep(row))}
    {const isFirst = $derived(rows[index - 1]?.name !== row.name)}
    <div class={['line', { first: isFirst, last: rows[index + 1]?.name !== row.name }]} role="listitem">
      <div class="row top">
        <p class={isFirst ? 'name truncate' : 'visually-hidden'} dir="auto" title={row.name}>{row.name}</p>
        {#if row.checking && !running}<DeliveryStages {row} summary={row.checking} />{/if}
      </div>
      <p class="soft truncate step" dir="auto" title={step}>{step}</p>
      <span class="state {row.status}">{running ? 'working' : BATCH_STATUS_LABELS[row.status]}</span>
      {#if running}
        <div class="row wide">
          <progress class="fill" aria-label="{row.name}: {running.stage}" title={running.stage} value={running.fraction}
          ></progress>
          <span class="soft left">{formatTimeLeft(running.secondsLeft)}</span>
        </div>
      {:else if row.checking}
        {const { doubtful, worst } = $derived(row.checking)}
        <span class={{ doubt: doubtful > 0 }}>
          {formatReviewCount(row.checking)}<span class="visually-hidden"> doubtful</span>
        </span>
        <div class="row">
          {#if worst?.confidence !== undefined}<ConfidenceMeter
              confidence={worst.confidence}
              threshold={row.step === 'translate' ? undefined : LOW_SPAN_CONFIDENCE_THRESHOLD}
            />{/if}
          {#if worst}<span class="soft">{formatTime(worst.start, 0)}</span>{/if}
          <span class="fill truncate" dir="auto">{worst?.text}</span>
          <button aria-label="Open {row.name}: {step}" onclick={() => openBatchRow(row, form)}>Open</button>
          <label class="row" title="An export from the editor also marks it as delivered">
            <input
              type="checkbox"
              aria-label="Delivered {row.name}: {step}"
              disabled={row.status === 'outdated'}
              checked={row.status === 'delivered'}
              onclick={(event) => {
                event.preventDefault();
                void backend.setBatchRowDelivered({ name: row.name, step: row.step }, row.status !== 'delivered');
              }}
            />
            Delivered
          </label>
        </div>
      {/if}
      {#if notes}<p class="wide notes soft" dir="auto">{notes}</p>{/if}
    </div>
  {/snippet}
</VList>

<style>
  .line {
    display: grid;
    grid-template-columns: minmax(0, 2fr) 84px 76px minmax(180px, 3fr);
    align-items: center;
    gap: 2px 12px;
    padding: 2px 16px;
  }
  .first,
  .heading {
    padding-top: 6px;
  }
  .last,
  .heading {
    padding-bottom: 6px;
    border-bottom: 1px solid var(--line);
  }
  .heading {
    font-size: 12px;
  }
  .top {
    grid-column: 1 / -1;
    flex-wrap: wrap;
    gap: 2px 20px;
  }
  label {
    gap: 3px;
    min-height: 28px;
  }
  .step {
    line-height: 28px;
  }
  .name,
  .failed,
  .outdated,
  .doubt {
    font-weight: 600;
  }
  .state::first-letter {
    text-transform: uppercase;
  }
  .failed,
  .outdated {
    color: var(--danger);
  }
  .doubt {
    color: var(--doubt);
  }
  .wide {
    grid-column: 3 / -1;
  }
  .left {
    min-width: 76px;
  }
  .notes {
    overflow-wrap: anywhere;
    user-select: text;
  }
</style>
