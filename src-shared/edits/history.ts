const MAX_STEPS = 1000;

interface HistoryEntry<State> {
  label: string;
  /** Id of the job whose results belong to this entry. */
  job?: number;
  state: State;
  /** Job results that arrived while this state was not the present one. They are applied when it is restored. */
  pendingChanges?: ((state: State) => State)[];
}

/** Stores full snapshots, which is cheap because unchanged cues are structurally shared. */
export interface UndoHistory<State> {
  past: HistoryEntry<State>[];
  present: State;
  future: HistoryEntry<State>[];
}

export const createHistory = <State>(present: State): UndoHistory<State> => ({ past: [], present, future: [] });

export const pushState = <State>(
  { past, present }: UndoHistory<State>,
  label: string,
  next: State,
  job?: number,
): UndoHistory<State> => ({
  past: [...past.slice(1 - MAX_STEPS), { label, job, state: present }],
  present: next,
  future: [],
});

/** Replaces the present state without a new entry, so that one undo reverts both changes. */
export const amendState = <State>(history: UndoHistory<State>, present: State): UndoHistory<State> => ({
  ...history,
  present,
});

/**
 * Applies `change`, an incremental result of `job`, to every state after the job's entry, so that undoing a later edit
 * keeps the result. Returns undefined if the job's entry was undone.
 */
export function amendSinceJob<State>(
  { past, present, future }: UndoHistory<State>,
  job: number,
  change: (state: State) => State,
): UndoHistory<State> | undefined {
  const isJobEntry = (step: HistoryEntry<State>) => step.job === job;
  const jobIndex = past.findIndex(isJobEntry);
  const isEvicted = past.length + future.length >= MAX_STEPS && !future.some(isJobEntry);
  if (jobIndex < 0 && !isEvicted) return undefined;
  const appendChange = (step: HistoryEntry<State>) => ({
    ...step,
    pendingChanges: [...(step.pendingChanges ?? []), change],
  });
  return {
    past: past.map((step, index) => (index > jobIndex ? appendChange(step) : step)),
    present: change(present),
    future: future.map(appendChange),
  };
}

/** Removes the entry of a job that changed nothing. */
export const removeJobEntry = <State>(history: UndoHistory<State>, job: number): UndoHistory<State> => ({
  ...history,
  past: history.past.filter((step) => step.job !== job),
  future: history.future.filter((step) => step.job !== job),
});

const resolveState = <State>({ state, pendingChanges = [] }: HistoryEntry<State>): State =>
  pendingChanges.reduce((current, change) => change(current), state);

export function undoEdit<State>(history: UndoHistory<State>): UndoHistory<State> {
  const step = history.past.at(-1);
  if (!step) return history;
  const future = [...history.future, { label: step.label, job: step.job, state: history.present }];
  return { past: history.past.slice(0, -1), present: resolveState(step), future };
}

export function redoEdit<State>(history: UndoHistory<State>): UndoHistory<State> {
  const step = history.future.at(-1);
  if (!step) return history;
  const past = [...history.past, { label: step.label, job: step.job, state: history.present }];
  return { past, present: resolveState(step), future: history.future.slice(0, -1) };
}
