import type { DraftRequest } from '../../src-shared/ipc-api';
import { getCueSpan, type Cue } from '../../src-shared/cue';
import { createDraftApplier, createDraftScope } from '../../src-shared/edits/apply-drafts';
import type { DraftedSpan, DraftScope } from '../../src-shared/translation';
import { backend } from '../backend';
import { isModelUsable } from '../models/model-access';
import { app } from '../shell/app.svelte';
import { pluralize } from '../ui/format';
import type { Editor } from './editor.svelte';

type DraftOptions = Omit<DraftRequest, 'scope'>;

interface DraftCounts {
  signed: number;
  idle: number;
}

export const listInstalledTranslators = async () =>
  (await backend.listModels()).filter((model) => model.kind === 'translator' && isModelUsable(model));

function formatOutcome(
  { scope, translator }: DraftRequest,
  { signed, idle }: DraftCounts,
  isComplete: boolean,
): string {
  const countLabel = pluralize(signed, 'cues' in scope ? 'cue' : 'phrase');
  const idleNote = idle > 0 ? ` No one signs during ${pluralize(idle, 'cue')}.` : '';
  if (!isComplete) return `Stopped after ${countLabel}.`;
  if (signed === 0) return idleNote.trim() || 'No signing was found that has no cue.';
  return translator
    ? `Translated ${countLabel}. Check each draft.${idleNote}`
    : `Found ${countLabel}, ready to type into.`;
}

/** Runs translation jobs, and merges their drafts while the user edits. */
export class DraftController {
  /** A job that the dialog started is under way. */
  isRunning = $state(false);
  private lastOptions?: DraftOptions;
  private readonly jobs = new Map<number, DraftCounts>();

  constructor(private readonly editor: Editor) {}

  async translateScope(scope: DraftScope, options: DraftOptions): Promise<void> {
    this.isRunning = true;
    this.lastOptions = options;
    await this.runJob({ ...options, scope }).finally(() => (this.isRunning = false));
  }

  /** Uses the last chosen translator, or else the active one. */
  async retranslateCues(cues: Cue[]): Promise<void> {
    const installed = await listInstalledTranslators();
    const model =
      installed.find(({ name }) => name === this.lastOptions?.translator) ?? installed.find(({ inUse }) => inUse);
    if (!model) return void (app.dialog = 'translate');
    await this.runJob({
      scope: createDraftScope(cues),
      translator: model.name,
      method: this.lastOptions?.method ?? 'motion',
    });
  }

  /** Returns false if the job was undone or its project closed. */
  receiveDrafts(job: number, drafts: DraftedSpan[]): boolean {
    const { document, selection, signing, viewport } = this.editor;
    const counts = this.jobs.get(job);
    if (!counts) return false;
    const applyDrafts = createDraftApplier(drafts, app.settings.quality, document.allocateId);
    if (!document.applyJobResult(job, ({ cues }) => ({ cues: applyDrafts(cues) }))) {
      this.jobs.delete(job);
      return false;
    }
    if (counts.signed + counts.idle === 0) {
      if (!signing.analysis) void signing.loadAnalysis();
      if (!selection.current && document.cues.length > 0) {
        selection.setIds([document.cues[0].id]);
        viewport.revealSpan(getCueSpan(document.cues[0]));
      }
    }
    for (const { isIdle: idle } of drafts) counts[idle ? 'idle' : 'signed']++;
    return true;
  }

  close(): void {
    this.jobs.clear();
  }

  private async runJob(request: DraftRequest): Promise<void> {
    const { document } = this.editor;
    const job = document.beginJob(request.translator ? 'Translate' : 'Find phrases');
    const counts = { signed: 0, idle: 0 };
    this.jobs.set(job, counts);
    try {
      const isComplete = await backend.draftCaptions(job, request);
      if (this.jobs.has(job)) app.announce(formatOutcome(request, counts, isComplete));
    } finally {
      this.jobs.delete(job);
      if (counts.signed + counts.idle === 0) document.discardJob(job);
    }
  }
}
