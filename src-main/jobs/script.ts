import { basename } from 'node:path';
import { DEFAULT_SPEECH_MODEL } from '../../src-shared/models';
import type { JobControl } from '../../src-shared/progress';
import type { QualityRules } from '../../src-shared/quality';
import { isScriptName } from '../../src-shared/script';
import { AmbiguousInputError } from '../../src-shared/subtitles';
import type { SpeechMatcher } from '../align/script/speech-priors';
import { findSpeechModel } from '../models/library';
import { parseScript, type ParsedScript } from '../subtitles/script/read';
import { probeVideo } from '../video/probe';
import { findScriptFiles, pairVideo } from './pair-files';
import { loadSubtitles, readSubtitleFile, type LoadedSubtitles, type SubtitleLoadRequest } from './subtitles';
import type { TranscriptOptions } from './transcript';

export interface ScriptOptions {
  /** False keeps each line of a script as one cue. */
  split?: boolean;
  /** They split long lines. Default: those of the user's settings. */
  qualityRules?: QualityRules;
}

export interface ScriptLoadRequest extends SubtitleLoadRequest, ScriptOptions {
  video: string;
  speechModel?: string;
}

export type LoadedCaptions = LoadedSubtitles | ParsedScript;

export const getSplitRules = async ({
  split = true,
  qualityRules,
}: ScriptOptions): Promise<QualityRules | undefined> =>
  split ? (qualityRules ?? (await import('../store/settings')).openSettings().values.quality) : undefined;

/** Returns undefined if `bytes` are timed subtitles. */
async function loadScript(name: string, bytes: Buffer, request: ScriptLoadRequest): Promise<ParsedScript | undefined> {
  const { video, encoding, speechModel, signal } = request;
  const script = await parseScript(bytes, { name, encoding, rules: await getSplitRules(request) });
  if (script && !(await findSpeechModel(speechModel)) && (await probeVideo(video, signal)).audioTracks.length > 0) {
    script.warnings.push(
      `No speech model is installed, so the script is timed by the signing alone. If ${basename(video)} has speech, ` +
        `download ${DEFAULT_SPEECH_MODEL} for a better result: in Models, or with “signcue models add ${DEFAULT_SPEECH_MODEL}”.`,
    );
  }
  return script;
}

async function findScript(video: string): Promise<string | undefined> {
  const paths = await findScriptFiles(await pairVideo(video), video);
  if (paths.length <= 1) return paths[0];
  const choices = paths.map((path) => ({ value: path, label: basename(path) }));
  throw new AmbiguousInputError(`Several scripts lie beside ${basename(video)}:`, 'subtitles', choices);
}

/** Loads the named file as a script or as subtitles. Without a name, a script is the last choice. */
export async function loadCaptions(request: ScriptLoadRequest): Promise<LoadedCaptions> {
  const path = request.subtitles ?? (request.track === undefined ? await findScript(request.video) : undefined);
  const file = path !== undefined && isScriptName(path) ? await readSubtitleFile(path) : undefined;
  return (file && (await loadScript(file.name, file.bytes, request))) ?? loadSubtitles({ ...request, subtitles: path });
}

/** Loads `text` as a script, or as subtitles if it has their times. */
export async function loadPastedText(text: string, request: ScriptLoadRequest): Promise<LoadedCaptions> {
  const [name, bytes, encoding] = ['Pasted text', Buffer.from(text), 'utf-8'];
  const script = await loadScript(name, bytes, { ...request, encoding });
  // The same text with another `split` is another project.
  if (script) return { ...script, fingerprint: `${script.fingerprint}-${script.cues.length}` };
  const source = { name, format: 'srt', content: bytes.toString('base64'), encoding, programmeStart: 0 } as const;
  return loadSubtitles({ ...request, source });
}

/** Transcribes the video, or reads its cached transcript. Returns undefined without audio, speech or a speech model. */
export async function openSpeechMatcher(
  video: string,
  options: TranscriptOptions,
  control: JobControl,
): Promise<SpeechMatcher | undefined> {
  const info = options.info ?? (await probeVideo(video, control.signal));
  if (info.audioTracks.length === 0 || !(await findSpeechModel(options.speechModel))) return undefined;
  const [{ getTranscript }, { matchSentencesToWords }] = await Promise.all([
    import('./transcript'),
    import('../speech/match-sentences'),
  ]);
  const { speechModel, audioTrack, device } = options;
  const { words } = await getTranscript(video, { info, speechModel, audioTrack, device }, control);
  return words.length > 0 ? (texts) => matchSentencesToWords(texts, words) : undefined;
}
