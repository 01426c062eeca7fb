import { UserError } from '../../../src-shared/errors';
import type { QualityRules } from '../../../src-shared/quality';
import { UNSUPPORTED_SCRIPT_EXTENSIONS, type Script } from '../../../src-shared/script';
import { getExtension } from '../../../src-shared/subtitles';
import { computeContentFingerprint } from '../../store/fingerprint';
import { hasSubtitleSyntax } from '../detect-format';
import { decodeBytes, detectEncoding } from '../encoding';
import { checkLimit } from '../limits';
import { readDocxLines } from './docx';
import { cleanScriptLines, type ScriptLine } from './lines';
import { splitScriptLine } from './split';

export interface ScriptParseOptions {
  /** The file name, for messages. */
  name: string;
  encoding?: string;
  /** Without them, no line is split or wrapped. */
  rules?: QualityRules;
}

export type ParsedScript = Script & { warnings: string[] };

/** RTF, PDF, and the container of `.doc` files and of password-protected `.docx` files. */
const UNSUPPORTED_SIGNATURES = ['{\\rtf', '%PDF-', '\xd0\xcf\x11\xe0'];
const LINE_BREAK = /[\n\v\f\r\x85\u2028\u2029]/;

/** Returns undefined for timed subtitles. */
async function readLines(
  bytes: Buffer,
  { name, encoding }: ScriptParseOptions,
  warn: (message: string) => void,
): Promise<ScriptLine[] | undefined> {
  const signature = bytes.toString('latin1', 0, 8);
  if (
    UNSUPPORTED_SCRIPT_EXTENSIONS.includes(getExtension(name)) ||
    UNSUPPORTED_SIGNATURES.some((prefix) => signature.startsWith(prefix))
  )
    throw new UserError(`Cannot read ${name}: a script must be plain text, or a .docx file without a password.`, {
      hint: 'Open it and save a copy as .docx or .txt.',
    });
  if (getExtension(name) === 'docx' || signature.startsWith('PK\x03\x04')) return readDocxLines(bytes, name, warn);

  const usedEncoding = encoding ?? detectEncoding(bytes);
  const text = decodeBytes(bytes, usedEncoding);
  if (hasSubtitleSyntax(text, name)) return undefined;
  if (text.includes('\0')) throw new UserError(`Cannot read ${name}: it is not text.`);
  if (!encoding && !usedEncoding.startsWith('utf'))
    warn(`read as ${usedEncoding}. If letters look wrong, save the file as UTF-8`);
  if (text.includes('\ufffd')) warn(`a character is damaged, or is not in ${usedEncoding}`);
  return text.split(LINE_BREAK).map((line) => ({ text: line }));
}

/** Reads plain text or a Word document. Returns undefined if `bytes` are timed subtitles, as a `.txt` file may be. */
export async function parseScript(bytes: Buffer, options: ScriptParseOptions): Promise<ParsedScript | undefined> {
  const { name, rules } = options;
  const warnings = new Set<string>();
  const warn = (message: string): void => void warnings.add(`${name}: ${message}.`);
  const lines = await readLines(bytes, options, warn);
  if (!lines) return undefined;
  checkLimit(name, 'lines', lines.length);
  const cues = cleanScriptLines(lines, warn).flatMap((line) => splitScriptLine(line, rules));
  if (cues.length === 0) throw new UserError(`Cannot read ${name}: it holds no text.`);
  checkLimit(name, 'cues', cues.length);
  return { name, fingerprint: computeContentFingerprint(bytes), cues, warnings: [...warnings] };
}
