import type { Cue } from '../../src-shared/cue';
import type { EditorDocument } from './document.svelte';

/** The selected cues, one of which is the current one. */
export class CueSelection {
  private selectedIds = $state.raw<number[]>([]);
  private currentId = $state<number>();
  private anchorId?: number;

  /** Excludes cues that were deleted or undone. */
  readonly ids: ReadonlySet<number>;

  constructor(private readonly document: EditorDocument) {
    this.ids = $derived(new Set(this.selectedIds.filter((id) => document.indexOf(id) >= 0)));
  }

  /** -1 without a current cue. */
  get index(): number {
    return this.document.indexOf(this.currentId);
  }

  get current(): Cue | undefined {
    return this.document.cues[this.index];
  }

  /** In the order of the list. */
  get cues(): Cue[] {
    const indices = [...this.ids].map((id) => this.document.indexOf(id)).sort((a, b) => a - b);
    return indices.map((cueIndex) => this.document.cues[cueIndex]);
  }

  setIds(ids: number[], current = ids[0]): void {
    this.selectedIds = ids;
    this.currentId = this.anchorId = current;
  }

  toggleId(id: number): void {
    if (this.ids.has(id)) this.setIds([...this.ids].filter((other) => other !== id));
    else this.setIds([...this.ids, id], id);
  }

  /** Selects the range of `visibleCues` from the anchor cue to the cue `id`. */
  extendTo(id: number, visibleCues: readonly Cue[]): void {
    const [anchor, end] = [this.anchorId, id].map((targetId) => visibleCues.findIndex((cue) => cue.id === targetId));
    if (anchor < 0 || end < 0) return this.setIds([id]);
    this.selectedIds = visibleCues.slice(Math.min(anchor, end), Math.max(anchor, end) + 1).map((cue) => cue.id);
    this.currentId = id;
  }
}
