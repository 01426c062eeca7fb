import type { SaveState, ProjectViewModel } from '../../src-shared/ipc-api';
import { getCueSpan, type Cue } from '../../src-shared/cue';
import {
  getCueWarnings,
  type QualityContext,
  type QualityViolation,
  type QualityWarning,
} from '../../src-shared/quality';
import { findNextUncheckedCue, findWaitingCues, getReviewCounts } from '../../src-shared/review';
import type { Span } from '../../src-shared/span';
import { backend } from '../backend';
import { BlurState } from '../blur/blur-state.svelte';
import { CaptionState } from '../cues/caption-state.svelte';
import { SpellChecker, type WordRange } from '../cues/spell-checker.svelte';
import { TimeDisplay } from '../cues/time-display';
import { Player } from '../player/player.svelte';
import { app } from '../shell/app.svelte';
import { TimelineViewport } from '../timeline/viewport.svelte';
import { getFileName } from '../ui/format';
import { AlignmentController } from './alignment-controller.svelte';
import { CueFilter } from './cue-filter.svelte';
import { EditorDocument } from './document.svelte';
import { DraftController } from './draft-controller.svelte';
import { CueSelection } from './selection.svelte';
import { SigningState } from './signing-state.svelte';
import { SpeechController } from './speech-controller.svelte';

const SPACING_VIOLATIONS: QualityViolation[] = ['overlap', 'order', 'gap'];

/** One open project, and the parts of the window that work on it. */
export class Editor {
  readonly document: EditorDocument;
  readonly selection: CueSelection;
  readonly player: Player;
  readonly viewport: TimelineViewport;
  readonly captions: CaptionState;
  readonly timeDisplay: TimeDisplay;
  readonly spellChecker = new SpellChecker(backend, () => app.settings.personalWords);
  readonly signing = new SigningState();
  readonly alignment = new AlignmentController(this);
  readonly draftController = new DraftController(this);
  readonly speechController = new SpeechController(this);
  readonly blurState = new BlurState();
  readonly filter = new CueFilter();
  /** Ids of the low-confidence cues that the user viewed without accepting. */
  skippedIds: number[] = [];
  /** The cue whose text box the user left with Escape. Letters are commands on it, even if it is empty. */
  escapedCueId?: number;
  saveState: SaveState;
  notices: string[];
  isEditingSignerBox = $state(false);
  consented = $state(false);

  constructor(readonly project: ProjectViewModel) {
    this.document = new EditorDocument(project);
    this.selection = new CueSelection(this.document);
    this.player = new Player(project.durationMs);
    this.viewport = new TimelineViewport(project.durationMs);
    this.captions = new CaptionState(this.document, backend);
    this.timeDisplay = new TimeDisplay(this.player, () => app.settings.timeFormat);
    void this.captions.loadSourceDetails();
    this.saveState = $state.raw(project.saveState);
    this.notices = $state.raw(project.notices);
    if (!project.videoIsMissing) void backend.hasConsent().then((consented) => (this.consented = consented));
    const first = findNextUncheckedCue(this.cues, -1) ?? this.cues.at(0);
    if (first) this.goToCue(first);
  }

  get name(): string {
    return getFileName(this.saveState.path ?? this.project.videoPath).replace(/(?<=.)\.[^.]*$/, '');
  }

  get cues(): Cue[] {
    return this.document.cues;
  }

  get qualityContext(): QualityContext {
    return {
      rules: app.settings.quality,
      frameMs: this.player.frameMs,
      durationMs: this.project.durationMs,
      language: this.captions.mainLanguage,
    };
  }

  readonly reviewCounts = $derived(getReviewCounts(this.cues));
  /** The cues that the alignment has not reached. */
  readonly waitingIds: ReadonlySet<number> = $derived.by(
    () => new Set(findWaitingCues(this.document.state).map(({ id }) => id)),
  );
  readonly filteredCues = $derived.by(() =>
    this.filter.filterCues(this.cues, (index) => this.getWarnings(index).length > 0, this.captions.shownLanguage),
  );

  /** The cues were aligned or drafted, so there is something to review. */
  readonly hasPredictions = $derived.by(
    () => this.document.state.method !== undefined || this.cues.some((cue) => cue.text.draft !== undefined),
  );

  /** The command that leads to captions for a video without any. */
  get captionSource(): 'transcribe' | 'translate' {
    return this.player.videoInfo?.hasAudio === false ? 'translate' : 'transcribe';
  }

  get isWarmingUp(): boolean {
    const { isLoading, analysis, hasEvidence } = this.signing;
    const willRealign = this.document.state.method && !this.project.videoIsMissing && this.selection.current;
    return Boolean(willRealign && !this.alignment.isRunning && (analysis ? !hasEvidence : isLoading));
  }

  getWarnings(index: number): QualityWarning[] {
    if (index < 0) return [];
    const warnings = getCueWarnings(this.cues, index, this.qualityContext);
    // A waiting cue is about to move, so its distance from other cues means nothing yet.
    const isProvisional = this.cues.slice(index, index + 2).some(({ id }) => this.waitingIds.has(id));
    return isProvisional ? warnings.filter(({ violation }) => !SPACING_VIOLATIONS.includes(violation)) : warnings;
  }

  /** The words of plain `text` to underline. */
  getMisspellings(text: string, language: string | undefined): WordRange[] {
    // Loading a dictionary would delay the video, which opens in the same process.
    const isVideoOpen = this.player.frameTimes !== undefined || this.project.videoIsMissing;
    return app.settings.marksSpelling && isVideoOpen ? this.spellChecker.getMisspellings(text, language) : [];
  }

  /** Selects a cue and brings the playhead and the timeline to it. */
  goToCue(cue: Cue): void {
    this.escapedCueId = undefined;
    this.selection.setIds([cue.id]);
    this.viewport.revealSpan(getCueSpan(cue));
    this.player.seek(getCueSpan(cue).start);
  }

  /** The span is looked up during playback, so a loop follows edits to it. */
  playCue({ id }: Cue): void {
    this.player.playSpan(() => {
      const cue = this.cues[this.document.indexOf(id)];
      return cue && getCueSpan(cue);
    });
  }

  playSign(sign: Span): void {
    this.viewport.revealSpan(sign);
    this.player.playSpan(() => sign);
  }

  close(): void {
    this.alignment.close();
    this.document.close();
    this.draftController.close();
  }
}
