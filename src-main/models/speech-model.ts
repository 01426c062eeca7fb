import { UserError } from '../../src-shared/errors';
import { DEFAULT_SPEECH_MODEL } from '../../src-shared/models';
import { getLanguageName } from '../../src-shared/languages';
import { type SpeechOptions } from '../../src-shared/speech';
import { VOICE_DETECTOR_FILE, type SpeechModel } from '../encoders/whisper/checkpoint';
import { canTranslate, whisperConfigSchema, type WhisperConfig } from '../encoders/whisper/config';
import { readManifest, readModel } from '../nn/model-file';
import { decodeFileFromTensor } from '../nn/stored-tensor';
import { findSpeechModel } from './library';

/** Returns the path of the requested speech model, or else of the one in use. Throws if there is none. */
export async function requireSpeechModel(nameOrPath?: string): Promise<string> {
  const path = await findSpeechModel(nameOrPath);
  if (path) return path;
  throw new UserError('No speech model is installed.', {
    hint: `Download one with: signcue models add ${DEFAULT_SPEECH_MODEL}`,
  });
}

function parseWhisperConfig(config: unknown, path: string): WhisperConfig {
  const { data, error } = whisperConfigSchema.safeParse(config);
  if (data) return data;
  throw new UserError(`${path} is damaged, or was made by a newer version of Signcue.`, { cause: error });
}

export async function loadSpeechModel(path: string): Promise<SpeechModel> {
  const { config, weights } = (await readModel(path)).parts.whisper;
  return {
    whisper: { config: parseWhisperConfig(config, path), weights },
    voiceDetector: decodeFileFromTensor(weights[VOICE_DETECTOR_FILE]),
  };
}

/** `language` is a code such as `es`, `spa` or `pt-BR`, or an English name. */
function findLanguageCode({ languageIds }: WhisperConfig, language: string): string {
  const codes = Object.keys(languageIds);
  const prefix = language.trim().split(/[-_]/)[0];
  const name = /^[a-z]{2,3}$/i.test(prefix) ? getLanguageName(prefix) : '';
  const names = [language.trim().toLowerCase(), name.toLowerCase()];
  const code = codes.find((candidate) => names.includes(getLanguageName(candidate).toLowerCase()));
  if (code) return code;
  throw new UserError(`The speech model does not know the language "${language}".`, {
    hint: `It knows: ${codes.sort().join(', ')}.`,
  });
}

/** Returns the model's task and its code for `language`. Throws if the model lacks either. */
export async function resolveSpeechTask(
  modelPath: string,
  { language, toEnglish }: SpeechOptions,
): Promise<{ task: 'transcribe' | 'translate'; language?: string }> {
  const { name, parts } = await readManifest(modelPath);
  const config = parseWhisperConfig(parts.whisper, modelPath);
  if (toEnglish && !canTranslate(config)) {
    throw new UserError(`${name} cannot translate into English. Choose ${DEFAULT_SPEECH_MODEL} for that.`);
  }
  return { task: toEnglish ? 'translate' : 'transcribe', language: language && findLanguageCode(config, language) };
}
