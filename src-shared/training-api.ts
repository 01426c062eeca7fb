/** In place of an encoder's name: the translator's input is the raw landmarks. */
export const NO_ENCODER = 'none';

export interface TrainingDirectory {
  path: string;
  /** Videos that have subtitles or a project. */
  videoCount: number;
}

/** `encoder` and `from` name models of the library. */
export interface TranslatorSpec {
  name: string;
  signLanguage?: string;
  encoder: string;
  from?: string;
  keepNames?: boolean;
}

export interface ValidationScores {
  captions: number;
  chrf: number;
  bleu: number;
}

export interface TrainedTranslator {
  videos: number;
  captions: number;
  /** How many of the captions were aligned first. */
  aligned: number;
  validation: ValidationScores;
}

export interface AlignerSpec {
  name: string;
  /** A model of the library. Without it, training starts from scratch. */
  baseModel?: string;
}

export interface TrainedAligner {
  videos: number;
  cues: number;
  /** Number of words that the model has a sign prototype for. */
  learnedSigns: number;
}

export interface TrainingApi {
  chooseTrainingDirectory(): Promise<TrainingDirectory | undefined>;
  /** Trains on the most recently chosen directory, and adds the translator to the library. */
  trainTranslator(translator: TranslatorSpec): Promise<TrainedTranslator | undefined>;
  /** Like `trainTranslator`, for an aligner. */
  trainAligner(aligner: AlignerSpec): Promise<TrainedAligner | undefined>;
}
