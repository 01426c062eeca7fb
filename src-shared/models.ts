import { formatBytes } from './cache';

/** The bundled model. */
export const DEFAULT_MODEL = 'default';

/** The speech model that is offered for download while none is installed. */
export const DEFAULT_SPEECH_MODEL = 'whisper-small';

export const MODEL_EXTENSION = '.signcue-model';

/** Metadata stored in a model file. */
export interface ModelCard {
  name: string;
  /** License terms, in plain language. */
  terms: string;
  /** The sign languages that it was trained on. */
  languages: string[];
  /** Training data, with attribution. */
  sources: string[];
  /** The metric and test set that its authors report. */
  score?: string;
  /** Why it is experimental, if it is. */
  caution?: string;
}

/** Maps the usual names of ASL to `asl`, and any other name to lower case. */
export const normalizeSignLanguage = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/^(ase|american sign language)$/, 'asl');

export const isAslOnly = ({ languages }: Pick<ModelCard, 'languages'>): boolean =>
  languages.length > 0 && languages.every((name) => normalizeSignLanguage(name) === 'asl');

export const PAID_WORK_SETTING_LABEL = 'I use Signcue for paid work';
export const RESTRICTED_LABEL = 'Not for paid work';

const NON_COMMERCIAL_PATTERN =
  /\bnon[- ]?commercial|\b(not for|no) (commercial|paid)|\bBY[- ]NC\b|\b(research|academic) (use |purposes )?only/i;

/** True if `terms` forbid commercial use. A derived model repeats the terms of its base models, so it matches too. */
export const isRestrictedModel = ({ terms }: Pick<ModelCard, 'terms'>): boolean => NON_COMMERCIAL_PATTERN.test(terms);

/** The model's name, followed by RESTRICTED_LABEL if it applies. */
export const formatModelName = (card: Pick<ModelCard, 'name' | 'terms'>): string =>
  isRestrictedModel(card) ? `${card.name} (${RESTRICTED_LABEL.toLowerCase()})` : card.name;

export const TRAINING_DATA_TERMS = 'The terms of the videos that it was trained on.';

/** Omits every text that another already contains. */
export function dedupeLicenseTerms(licenseTerms: string[]): string[] {
  const distinct = [...new Set(licenseTerms)].filter(Boolean);
  return distinct.filter((terms) => !distinct.some((other) => other !== terms && other.includes(terms)));
}

/** The license terms of a model that derives from several. */
export const mergeLicenseTerms = (...licenseTerms: string[]): string => dedupeLicenseTerms(licenseTerms).join(' ');

/** The terms and sources of a model trained on `trainingData` from parts of `baseModels`. */
export const createDerivedCard = (
  trainingData: string,
  baseModels: ModelCard[],
): Pick<ModelCard, 'terms' | 'sources'> => ({
  terms: mergeLicenseTerms(TRAINING_DATA_TERMS, ...baseModels.map(({ terms }) => terms)),
  sources: [`The user's own work: ${trainingData}`, ...baseModels.map(({ name }) => `Parts of the model ${name}`)],
});

/** The kinds of which one model can be in use. */
export const MODEL_ROLES = ['aligner', 'translator', 'speech'] as const;

export type ModelRole = (typeof MODEL_ROLES)[number];

/** Text models and encoders serve to train the others. */
export type ModelKind = ModelRole | 'text' | 'encoder';

export const isModelRole = (kind: ModelKind): kind is ModelRole => MODEL_ROLES.some((role) => role === kind);

export const MODEL_KIND_LABELS: Record<ModelKind, string> = {
  aligner: 'an aligner',
  translator: 'a translator',
  speech: 'a speech model',
  text: 'a text model to train translators from',
  encoder: 'an encoder to train models with',
};

export const MODEL_PURPOSES: Record<ModelKind, string> = {
  aligner: 'Times subtitles to the signing.',
  speech: 'Drafts captions from the speech.',
  translator: 'Drafts captions from the signing. Drafts can sound right and be wrong.',
  text: 'Helps to train a translator. It does nothing by itself.',
  encoder: 'Helps to train a model. It does nothing by itself.',
};

/** The answer to “Paid work”, from the model's terms. */
export function describePaidUse(card: Pick<ModelCard, 'terms'>): string {
  if (isRestrictedModel(card)) return 'no';
  if (card.terms.trim() === '') return 'not stated';
  return card.terms.includes(TRAINING_DATA_TERMS) ? 'yes, if its training videos allow it' : 'yes';
}

const ENCODER_PARTS = ['bert', 'i3d', 'signhiera'];

/** A translator is a text model with a visual encoder. */
export function getModelKind(parts: string[]): ModelKind {
  if (parts.includes('whisper')) return 'speech';
  if (parts.includes('text')) return parts.length > 1 ? 'translator' : 'text';
  return parts.some((part) => !ENCODER_PARTS.includes(part)) ? 'aligner' : 'encoder';
}

export interface ModelInfo extends ModelCard {
  origin: 'bundled' | 'library' | 'catalogue';
  /** Absent until a model of the catalogue is downloaded. */
  path?: string;
  bytes: number;
  /** Only in the catalogue. */
  download?: {
    urls: string[];
    /** Kept for `--json` compatibility. */
    isExact: true;
    /** Bytes left by an interrupted download. */
    downloadedBytes: number;
  };
  parts: string[];
  kind: ModelKind;
  /** Equals `kind === 'aligner'`. Kept for `--json` compatibility. */
  aligns: boolean;
  /** True of one aligner, and of at most one translator and one speech model. */
  inUse: boolean;
  /** Why its file cannot be read. */
  fault?: string;
}

/** The renderer identifies a download job by this title. */
export const getDownloadJobTitle = (name: string): string => `Downloading ${name}`;

export const formatModelSize = ({ bytes }: ModelInfo): string => formatBytes(bytes);
