import type { AlignMethod, CueEvidence, SpanPrediction, SpottedWord } from './alignment';
import type { BurnInPreview, BurnInStyle } from './burn-in';
import type { CommandId } from './commands';
import type { DraftExportMode } from './draft-markers';
import type { BatchApi, BatchFrontendApi } from './batch-api';
import type { FineTuneResult } from './fine-tuning';
import type { ModelInfo } from './models';
import type { PrivacyApi, VideoPrivacyOptions } from './privacy-api';
import type { ProgressUpdate } from './progress';
import type { DocumentState } from './project';
import type { Settings } from './settings';
import type { Span } from './span';
import type { SpeechApi } from './speech';
import type { ExportFormat, SubtitleFormat } from './subtitles';
import type { NormalizedBox, SignerBox, LandmarkTrack } from './track';
import type { CaptionApi, SpellingApi } from './text-api';
import type { TrainingApi } from './training-api';
import type { DraftedSpan, DraftScope } from './translation';
import type { VideoInfo } from './video-info';
import type { DocumentPatch } from './document-patch';

export interface ProjectViewModel {
  /** Distinguishes this opening of the project from earlier ones. */
  session: number;
  videoPath: string;
  videoIsMissing: boolean;
  durationMs: number;
  isSample: boolean;
  documentState: DocumentState;
  subtitles?: { name: string; format: SubtitleFormat; encoding?: string };
  /** The cue that was selected when the project was last open. */
  currentCueId?: number;
  /** The project was just created from subtitles that follow the speech. */
  needsAlignment?: boolean;
  /** Read warnings and recovery messages. */
  notices: string[];
  saveState: SaveState;
}

export interface SaveState {
  stage: 'saved' | 'saving' | 'failed';
  /** Undefined for an untitled project, which is stored in the application data directory. */
  path?: string;
  error?: string;
}

export interface RecentProject {
  path: string;
  name: string;
  /** Stored in the application data directory. */
  isUntitled: boolean;
  changedAt: number;
}

export interface PlaybackViewModel {
  url: string;
  /** The video element's `currentTime` at the first frame, in milliseconds. */
  offsetMs: number;
  info: VideoInfo;
}

export interface Waveform {
  stepMs: number;
  /** From 0 to 1. */
  peaks: Float32Array;
}

export interface SigningViewModel {
  motion: Float32Array;
  signBoundaries: Int32Array;
  /** Where the signer was found. */
  regions: SignerBox[];
}

export interface RunningJob {
  id: number;
  title: string;
  /** The user did not ask for the job, so closing the window stops it without a question. */
  isBackground: boolean;
  progress?: ProgressUpdate;
  secondsLeft?: number;
}

export interface ChoicePrompt {
  title: string;
  choices: string[];
  defaultIndex?: number;
}

export type ExportKind = 'subtitles' | 'track' | 'burned';

export interface VideoExportSettings extends VideoPrivacyOptions {
  /** If absent, the styles of an ASS or SSA source apply. */
  burnInStyle?: BurnInStyle;
}

export interface TrainingProject {
  path: string;
  name: string;
  confirmedCount: number;
}

export type CommandStates = Partial<Record<CommandId, { enabled: boolean; checked?: boolean }>>;

/** Predictions by cue id. */
export interface AlignmentViewModel {
  /** By cue id. */
  predictions: Map<number, SpanPrediction>;
  /** What the coarse sync found. */
  notices: string[];
  isMismatch?: boolean;
}

export interface AnalysisState {
  stage: 'running' | 'complete' | 'stopped';
  /** The signer is tracked from the first frame up to this time. */
  prefixMs: number;
}

export interface ShellApi {
  /** Requests the initial state, which then arrives through `FrontendApi`. */
  startRenderer(): Promise<{ settings: Settings; isMac: boolean }>;
  changeSettings(changes: Partial<Settings>): Promise<void>;
  showCommandStates(states: CommandStates): Promise<void>;
  showCueMenu(): Promise<void>;
  cancelJob(id: number): Promise<void>;
}

export interface ProjectApi {
  openProject(sourceKind: 'anything' | 'subtitles' | 'sample' | 'track' | 'programmeStart'): Promise<void>;
  /** Opens `text` as a script for the current video. Without `split`, each line is one cue. */
  openPastedScript(text: string, split: boolean): Promise<void>;
  /** Only paths from the list of recent projects are accepted, here and in `removeRecent`. */
  openRecent(path: string): Promise<void>;
  removeRecent(path: string): Promise<void>;
  chooseEncoding(): Promise<void>;
  relinkVideo(): Promise<void>;
  closeProject(): Promise<void>;
  saveProject(saveAs: boolean): Promise<void>;
  applyDocumentPatch(session: number, patch: DocumentPatch): Promise<void>;
  setCurrentCue(session: number, cueId: number): Promise<void>;
  renderBurnInPreview(
    timeMs: number,
    drafts?: DraftExportMode,
    style?: BurnInStyle,
    languages?: string[],
  ): Promise<BurnInPreview>;
  exportProject(
    kind: ExportKind,
    format: ExportFormat,
    drafts?: DraftExportMode,
    videoOptions?: VideoExportSettings,
    languages?: string[],
  ): Promise<{ paths: string[]; warnings: string[] } | undefined>;
}

export interface MediaApi {
  /** Returns the original video if Chromium can decode it, otherwise a proxy copy. */
  preparePlayback(forceCopy: boolean): Promise<PlaybackViewModel | undefined>;
  getFrameTimes(): Promise<Float64Array | undefined>;
  getWaveform(): Promise<Waveform | undefined>;
  /** Square JPEGs. */
  getThumbnails(requests: { time: number; box?: NormalizedBox }[]): Promise<Uint8Array<ArrayBuffer>[]>;
}

export interface AlignerApi {
  /** Starts tracking the signer, if that is needed. With `isBackground` it runs at a low priority. */
  startAnalysis(isBackground: boolean): Promise<void>;
  /** Resolves when the analysis has ended or, if given, has reached `minPrefixMs`. */
  waitForAnalysis(minPrefixMs?: number): Promise<AnalysisState>;
  /** Aligns the cues in the part of the video that is tracked so far. */
  alignPrefix(method: AlignMethod): Promise<AlignmentViewModel | undefined>;
  /** This method and those after `alignCues` return undefined for a video that is not tracked. */
  getSigningAnalysis(): Promise<SigningViewModel | undefined>;
  alignCues(method: AlignMethod): Promise<AlignmentViewModel | undefined>;
  /** Without `ids`, it fits the whole episode to the user's corrections and realigns every cue. */
  realignAround(ids?: number[]): Promise<AlignmentViewModel | undefined>;
  getCueEvidence(id: number): Promise<CueEvidence | undefined>;
  spotWord(word: string): Promise<SpottedWord[] | undefined>;
  getLandmarks(span: Span): Promise<LandmarkTrack | undefined>;
}

export interface DraftRequest {
  scope: DraftScope;
  /** A name from the library. Without one the cues are blank. */
  translator?: string;
  method: AlignMethod;
}

export interface TranslateApi {
  /** Drafts arrive through `showDrafts` with the id `job`. Returns whether the job completed. */
  draftCaptions(job: number, request: DraftRequest): Promise<boolean>;
}

export interface ModelApi {
  /** The label for exports of the open project, if a restricted model contributed to it. */
  getRestrictedUseNotice(): Promise<string | undefined>;
  listModels(): Promise<ModelInfo[]>;
  downloadModel(name: string): Promise<ModelInfo | undefined>;
  /** Prompts for the model's files or for their directory. */
  addModel(from: 'files' | 'folder'): Promise<ModelInfo | undefined>;
  exportModel(name: string): Promise<void>;
  removeModel(name: string): Promise<void>;
  activateModel(name: string): Promise<void>;
  /** The projects that `fineTuneAligner` can train on. */
  listTrainingProjects(): Promise<TrainingProject[]>;
  fineTuneAligner(paths: string[]): Promise<FineTuneResult | undefined>;
}

/** Whether the signer of the open video agreed to the use of their face. */
export interface ConsentApi {
  hasConsent(): Promise<boolean>;
  /** Returns the resulting state, since the user may decline the confirmation. */
  setConsent(consented: boolean): Promise<boolean>;
}

/** The IPC methods that the renderer calls in the main process. A call returns undefined if the user cancels it. */
export type BackendApi = ShellApi &
  ProjectApi &
  MediaApi &
  AlignerApi &
  TranslateApi &
  SpeechApi &
  CaptionApi &
  SpellingApi &
  ConsentApi &
  ModelApi &
  PrivacyApi &
  TrainingApi &
  BatchApi;

/** The IPC methods that the main process calls in the renderer. */
export interface FrontendApi extends BatchFrontendApi {
  showProject(project: ProjectViewModel | undefined): void;
  showRecents(recents: RecentProject[]): void;
  showSaveState(session: number, state: SaveState): void;
  showJobs(jobs: RunningJob[]): void;
  /** Returns false to cancel the job. */
  showDrafts(job: number, drafts: DraftedSpan[]): boolean;
  showError(message: string): void;
  runCommand(id: CommandId): void;
  /** Returns the index of the selected choice. */
  promptChoice(question: ChoicePrompt): Promise<number | undefined>;
  /** A no-op round trip: once it resolves, every earlier edit has reached the main process. */
  flushPendingMessages(): void;
}
