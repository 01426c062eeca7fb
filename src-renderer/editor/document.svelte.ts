import type { AlignmentViewModel, ProjectViewModel } from '../../src-shared/ipc-api';
import { applyPredictions, type Cue } from '../../src-shared/cue';
import {
  amendState,
  amendSinceJob,
  removeJobEntry,
  pushState,
  redoEdit,
  createHistory,
  undoEdit,
  type UndoHistory,
} from '../../src-shared/edits/history';
import { findRealignmentAnchors } from '../../src-shared/edits/realign';
import { getNextCueId } from '../../src-shared/edits/structure';
import type { DocumentState } from '../../src-shared/project';
import { findWaitingCues } from '../../src-shared/review';
import { createDocumentPatch } from '../../src-shared/document-patch';
import { backend } from '../backend';

/** Repeats of one edit that follow each other within this time, such as typing, are undone together. */
const COALESCE_WINDOW_MS = 1000;

/** The whole episode is realigned once no span has been edited for this long. */
const REFIT_DELAY_MS = 2000;

/** Job ids increase across projects, so that a late result for a closed project matches no job. */
let lastJobId = 0;

const USER_FIELDS = ['edited', 'text', 'signed', 'captions', 'position', 'speaker'] as const;

const areCuesEqual = (a: readonly Cue[], b: readonly Cue[]) =>
  a.length === b.length &&
  a.every((cue, index) => cue === b[index] || JSON.stringify(cue) === JSON.stringify(b[index]));

/** The document state with its undo history. Every change is sent to the main process at once, which saves it. */
export class EditorDocument {
  history: UndoHistory<DocumentState>;
  /** No state in the history has a cue with this id or a higher one. */
  private nextCueId: number;
  private readonly session: number;
  private lastStep = { key: '', timestamp: 0 };
  /** Incremented to invalidate a pending realignment. */
  private generation = 0;
  private refitTimer?: ReturnType<typeof setTimeout>;
  private pendingRealignment = Promise.resolve();

  constructor({ session, documentState }: ProjectViewModel) {
    this.session = session;
    this.nextCueId = getNextCueId(documentState.cues);
    this.history = $state.raw(createHistory(documentState));
  }

  get state(): DocumentState {
    return this.history.present;
  }

  readonly cues = $derived(this.state.cues);
  private readonly indexById = $derived(new Map(this.cues.map((cue, index) => [cue.id, index])));

  /** -1 if there is no such cue. */
  indexOf(id: number | undefined): number {
    return this.indexById.get(id ?? -1) ?? -1;
  }

  /** Records one undo step. Consecutive changes with the same `coalesceKey` are merged into one step. */
  applyChange(label: string, changes: Partial<DocumentState>, coalesceKey = ''): void {
    const documentState = { ...this.state, ...changes };
    const shouldCoalesce =
      coalesceKey !== '' &&
      coalesceKey === this.lastStep.key &&
      performance.now() - this.lastStep.timestamp < COALESCE_WINDOW_MS;
    this.lastStep = { key: coalesceKey, timestamp: performance.now() };
    this.commitHistory(
      shouldCoalesce ? amendState(this.history, documentState) : pushState(this.history, label, documentState),
    );
  }

  /** Changes cues and realigns their neighbours in the same step. Resolves when both are done. */
  editCues(label: string, cues: Cue[], coalesceKey?: string): Promise<void> {
    if (areCuesEqual(this.cues, cues)) return this.pendingRealignment;
    const ids = this.state.method ? findRealignmentAnchors(this.cues, cues) : [];
    this.applyChange(label, { cues }, coalesceKey);
    if (ids.length > 0) this.pendingRealignment = this.applyRealignment(backend.realignAround(ids));
    return this.pendingRealignment;
  }

  private async applyRealignment(request: Promise<AlignmentViewModel | undefined>): Promise<void> {
    const { generation } = this;
    const result = await request.finally(() => (this.pendingRealignment = Promise.resolve()));
    if (!result || generation !== this.generation) return;
    this.amendPredictions(result);
    this.scheduleRefit();
  }

  /** Drops the realignments that are under way, since newer predictions have replaced those that they build on. */
  cancelRealignments(): void {
    this.generation++;
  }

  scheduleRefit(): void {
    const { generation } = this;
    clearTimeout(this.refitTimer);
    this.refitTimer = setTimeout(() => void this.refitEpisode(generation), REFIT_DELAY_MS);
  }

  /** Lets the corrections so far improve every cue. The result is dropped if a span was changed in the meantime. */
  private async refitEpisode(generation: number): Promise<void> {
    if (generation !== this.generation) return;
    const { cues } = this;
    const result = await backend.realignAround();
    if (result && generation === this.generation && findRealignmentAnchors(cues, this.cues).length === 0)
      this.amendPredictions(result);
  }

  private amendPredictions({ predictions }: AlignmentViewModel): void {
    const cues = applyPredictions(this.cues, predictions);
    if (!areCuesEqual(this.cues, cues)) this.commitHistory(amendState(this.history, { ...this.state, cues }));
  }

  /** Allocates an id that is unused in every history state, since a job's cues are added to past states too. */
  readonly allocateId = (): number => this.nextCueId++;

  /** Starts the single undo step that holds all results of a job, even if edits happen between them. Returns its id. */
  beginJob(label: string): number {
    this.lastStep.key = '';
    this.history = pushState(this.history, label, this.state, ++lastJobId);
    return lastJobId;
  }

  /** Applies `change` to every state since the job began. Returns false if the job was undone. */
  applyJobResult(job: number, change: (state: DocumentState) => Partial<DocumentState>): boolean {
    const history = amendSinceJob(this.history, job, (state) => ({ ...state, ...change(state) }));
    if (history) this.commitHistory(history);
    return history !== undefined;
  }

  discardJob(job: number): void {
    this.history = removeJobEntry(this.history, job);
  }

  /** Returns the first cue that changed, if any. */
  stepHistory(direction: 'undo' | 'redo'): Cue | undefined {
    const before = new Map(this.cues.map((cue) => [cue.id, cue]));
    this.generation++;
    this.lastStep.key = '';
    this.commitHistory((direction === 'undo' ? undoEdit : redoEdit)(this.history));
    // A cue that was edited before the alignment reached it has no prediction to return to.
    if (findWaitingCues(this.state).length > 0) this.scheduleRefit();
    return this.cues.find((cue) => {
      const previous = before.get(cue.id);
      return !previous || USER_FIELDS.some((field) => previous[field] !== cue[field]);
    });
  }

  close(): void {
    this.generation++;
  }

  private commitHistory(history: UndoHistory<DocumentState>): void {
    const patch = createDocumentPatch(this.state, history.present);
    this.history = history;
    this.nextCueId = Math.max(this.nextCueId, getNextCueId(history.present.cues));
    void backend.applyDocumentPatch(this.session, patch);
  }
}
