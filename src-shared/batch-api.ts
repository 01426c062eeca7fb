import type { AlignMethod } from './alignment';
import type { BatchProgress, BatchRow, BatchStep, BatchRowId } from './batch';

/** The enabled steps and their options. Row statuses depend on them. */
export interface BatchSettings extends Record<BatchStep, boolean> {
  method: AlignMethod;
  /** Chooses among several subtitle files. */
  language?: string;
  /** A name in the library. */
  translator?: string;
  /** A name in the library. */
  speechModel?: string;
  spokenLanguage?: string;
  toEnglish?: boolean;
  keepSigner: boolean;
  /** False leaves the audio out of blurred copies. */
  audio: boolean;
}

export interface BatchViewModel {
  directory: string;
  /** Undefined if outputs are written to each video's directory. */
  output?: string;
  settings: BatchSettings;
  stage: 'looking' | 'idle' | 'running' | 'paused';
  /** While `running`: the batch goes on with new and changed videos until it is stopped. */
  isWatching?: boolean;
  rows: BatchRow[];
}

export interface BatchApi {
  /** Requests the current batch, which then arrives through `showBatch`. */
  requestBatchState(): Promise<void>;
  chooseBatchDirectory(settings: BatchSettings): Promise<void>;
  listRecentBatchDirectories(): Promise<string[]>;
  /** Only a result of `listRecentBatchDirectories` is accepted. */
  openRecentBatch(directory: string, settings: BatchSettings): Promise<void>;
  chooseBatchOutput(useInputDirectory: boolean): Promise<void>;
  /** Scans the directory and pairs its files again. */
  rescanBatch(settings: BatchSettings): Promise<void>;
  /** Starts or resumes the batch. With `retry` it rescans first, so that failed steps run again. */
  runBatch(retry: boolean): Promise<void>;
  /** Runs the batch on every video that is waiting or arrives, until `stopBatch`. */
  watchBatch(): Promise<void>;
  setBatchRowDelivered(row: BatchRowId, isDelivered: boolean): Promise<void>;
  stopBatch(mode: 'pause' | 'cancel'): Promise<void>;
  /** Returns the path of the report. */
  saveBatchReport(): Promise<string | undefined>;
  /** Returns the id of the session that shows the row's video. */
  openBatchRow(row: BatchRowId): Promise<number | undefined>;
}

export interface BatchFrontendApi {
  showBatch(viewModel: BatchViewModel | undefined): void;
  showBatchProgress(progress: BatchProgress): void;
}
