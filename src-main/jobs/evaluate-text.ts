import { parseDraftMarkers } from '../../src-shared/draft-markers';
import { UserError } from '../../src-shared/errors';
import { getExtension, SUBTITLE_EXTENSIONS, type TextCue } from '../../src-shared/subtitles';
import { isScoredCue } from '../align/metrics';
import { isProjectPath } from '../store/projects';
import { decodeBytes, detectEncoding, getEncodingWarnings } from '../subtitles/encoding';
import { detectTextFormat } from '../subtitles/detect-format';
import { checkLimit } from '../subtitles/limits';
import { computeCorpusBleu } from '../translate/metrics/bleu';
import { computeCorpusChrf } from '../translate/metrics/chrf';
import { pairTextsByTime, type TranslationPair } from '../translate/metrics/pair-by-time';
import { computeRougeL } from '../translate/metrics/rouge';
import { loadSubtitles, readSubtitleFile, type SubtitleReadOptions } from './subtitles';

/** The longest common subsequence of two texts takes quadratic time. */
const MAX_TEXT_LENGTH = 100_000;

/** `cues` is undefined for a plain text file. */
interface TextCorpus {
  path: string;
  lines: string[];
  cues?: TextCue[];
  warnings: string[];
}

type Pairing = 'in order' | 'by time';
type PairingOption = 'order' | 'time';

export interface TextEvaluationOptions extends SubtitleReadOptions {
  pairing?: PairingOption;
}

export interface TextEvaluation {
  /** Number of compared pairs. */
  pairs: number;
  pairing: Pairing;
  bleu: number;
  chrf: number;
  rougeL: number;
  warnings: string[];
}

function isSubtitleText(text: string, path: string): boolean {
  try {
    return Boolean(detectTextFormat(text, path));
  } catch {
    return false;
  }
}

async function readTexts(path: string, options: SubtitleReadOptions): Promise<TextCorpus> {
  if (!SUBTITLE_EXTENSIONS.includes(getExtension(path))) {
    const { bytes } = await readSubtitleFile(path);
    const { encoding = detectEncoding(bytes) } = options;
    const text = decodeBytes(bytes, encoding).replace(/^\ufeff/, '');
    if (isProjectPath(path) || text.includes('\0')) throw new UserError(`${path} is neither subtitles nor plain text.`);
    if (!isSubtitleText(text, path)) {
      const lines = text.split(/\r\n?|\n/);
      checkLimit(path, 'lines', lines.length);
      return {
        path,
        lines: lines.at(-1) ? lines : lines.slice(0, -1),
        warnings: options.encoding ? [] : getEncodingWarnings(encoding, path),
      };
    }
  }
  const { cues, warnings } = await loadSubtitles({ ...options, subtitles: path });
  // Replace line breaks with spaces. BLEU's tokeniser would join "well-" to the next line.
  const unwrapped = cues.map((cue) => ({ ...cue, text: cue.text.replaceAll('\n', ' ') }));
  return { path, lines: unwrapped.map(({ text }) => text), cues: unwrapped, warnings };
}

const stripDraftMarks = (text: string) => parseDraftMarkers(text).text;

function pairInOrder(groundTruth: TextCorpus, predicted: TextCorpus): TranslationPair[] {
  const isIncluded = (text: string) => (groundTruth.cues ? isScoredCue({ text }) : !text.includes('[not scored]'));
  return groundTruth.lines
    .map((reference, index) => ({ reference, hypothesis: stripDraftMarks(predicted.lines[index]) }))
    .filter(({ reference }) => isIncluded(reference));
}

const unzipPairs = (pairs: TranslationPair[]): [string[], string[]] => [
  pairs.map(({ hypothesis }) => hypothesis),
  pairs.map(({ reference }) => reference),
];

/** Decided by the files' times alone. A choice by the texts would favor whichever pairing scores higher. */
function getDefaultPairing({ cues: trueCues }: TextCorpus, { cues: predictedCues }: TextCorpus): PairingOption {
  if (!trueCues || !predictedCues) return 'order';
  const hasSameStarts =
    trueCues.length === predictedCues.length && trueCues.every(({ start }, i) => start === predictedCues[i].start);
  return hasSameStarts ? 'order' : 'time';
}

function pairTexts(
  groundTruth: TextCorpus,
  predicted: TextCorpus,
  option: PairingOption,
): { pairing: Pairing; pairs: TranslationPair[] } {
  if (option === 'order') {
    if (groundTruth.lines.length === predicted.lines.length)
      return { pairing: 'in order', pairs: pairInOrder(groundTruth, predicted) };
    throw new UserError(
      `${groundTruth.path} has ${groundTruth.lines.length} texts and ${predicted.path} has ${predicted.lines.length}. They are compared one by one, so they need the same number.`,
    );
  }
  if (!groundTruth.cues || !predicted.cues)
    throw new UserError(
      `${(groundTruth.cues ? predicted : groundTruth).path} has no times, so it cannot be paired by time.`,
    );
  const drafts = predicted.cues.map((cue) => ({ ...cue, text: stripDraftMarks(cue.text) }));
  return { pairing: 'by time', pairs: pairTextsByTime(groundTruth.cues, drafts, isScoredCue) };
}

/** Scores a translation against its reference. Each file holds subtitles, or one text per line. */
export async function evaluateText(
  referencePath: string,
  predictedPath: string,
  options: TextEvaluationOptions = {},
): Promise<TextEvaluation> {
  const groundTruth = await readTexts(referencePath, options);
  const predicted = await readTexts(predictedPath, options);
  const { pairing, pairs } = pairTexts(
    groundTruth,
    predicted,
    options.pairing ?? getDefaultPairing(groundTruth, predicted),
  );
  if (pairs.length === 0)
    throw new UserError(`${referencePath} has no text to score. Cues with [brackets] are left out.`);
  const columns = unzipPairs(pairs);
  [predictedPath, referencePath].forEach((path, column) => {
    if (columns[column].every(({ length }) => length <= MAX_TEXT_LENGTH)) return;
    throw new UserError(
      `${path} has a text of over ${MAX_TEXT_LENGTH.toLocaleString('en')} characters, too long to score.`,
    );
  });
  return {
    pairs: pairs.length,
    pairing,
    bleu: computeCorpusBleu(...columns),
    chrf: computeCorpusChrf(...columns),
    rougeL: computeRougeL(...columns),
    warnings: [...groundTruth.warnings, ...predicted.warnings],
  };
}
