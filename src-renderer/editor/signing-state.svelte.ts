import type { CueEvidence, SpottedWord } from '../../src-shared/alignment';
import type { SigningViewModel } from '../../src-shared/ipc-api';
import { findSignerBox } from '../../src-shared/signer-regions';
import type { NormalizedBox } from '../../src-shared/track';
import { backend } from '../backend';

/** The aligner's analysis of the open video. */
export class SigningState {
  analysis = $state.raw<SigningViewModel>();
  isLoading = $state(true);
  /** For the current cue. */
  evidence = $state.raw<CueEvidence & { id: number }>();
  /** Sign search results, best first. */
  searchResults = $state.raw<SpottedWord[]>([]);
  /** The aligner computes most of its evidence on the first request for a cue. */
  hasEvidence = $state(false);
  private lastLoadId = 0;
  private pendingRequest?: { id?: number };
  private isLoadingEvidence = false;

  async loadAnalysis(): Promise<void> {
    const loadId = ++this.lastLoadId;
    this.isLoading = true;
    const analysis = await backend
      .getSigningAnalysis()
      .finally(() => loadId === this.lastLoadId && (this.isLoading = false));
    if (loadId === this.lastLoadId) this.analysis = analysis;
  }

  /** Only the latest request is queued, so that moving quickly through the list does not delay realignment. */
  async loadEvidence(id: number | undefined): Promise<void> {
    this.pendingRequest = { id };
    if (this.isLoadingEvidence) return;
    this.isLoadingEvidence = true;
    try {
      while (this.pendingRequest) {
        const { id } = this.pendingRequest;
        this.pendingRequest = undefined;
        const evidence =
          id === undefined ? undefined : await backend.getCueEvidence(id).finally(() => (this.hasEvidence = true));
        this.evidence = evidence && { ...evidence, id: id as number };
      }
    } finally {
      this.isLoadingEvidence = false;
    }
  }

  getSignerBox(time: number): NormalizedBox | undefined {
    return findSignerBox(this.analysis?.regions ?? [], time);
  }
}
