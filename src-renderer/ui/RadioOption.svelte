<script lang="ts" generics="Value extends string">
  interface Props {
    name: string;
    value: Value;
    chosen: Value;
    label: string;
    detail?: string;
    disabled?: boolean;
  }

  let { name, value, chosen = $bindable(), label, detail, disabled }: Props = $props();
</script>

<label class={{ chosen: value === chosen, disabled }}>
  <input type="radio" {name} {value} {disabled} checked={value === chosen} onchange={() => (chosen = value)} />
  <strong>{label}</strong>
  {#if detail}<span class="soft">{detail}</span>{/if}
</label>

<style>
  label {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 0 8px;
    padding: 8px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
  .chosen {
    border-color: var(--accent);
    background: var(--accent-soft);
  }
  input {
    outline: none;
  }
  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }
  .disabled {
    opacity: 0.5;
  }
  strong {
    font-weight: 600;
  }
  span {
    grid-column: 2;
  }
</style>
