import { parse } from 'node:path';
import { SCRIPT_EXTENSIONS } from '../../src-shared/script';
import { getExtension, SUBTITLE_EXTENSIONS } from '../../src-shared/subtitles';
import { VIDEO_EXTENSIONS } from '../../src-shared/video-info';

const QUALIFIER = /^(?:sdh|cc|hoh|default|auto|orig)$/;
/** Labels of subtitles that are timed to the speech, in order of precedence. */
export const SPEECH_LABELS = ['live', 'speech'];
export const SCRIPT_LABELS = ['script', 'transcript'];
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];

export const normalizeFileName = (name: string): string => name.normalize().toLowerCase();

let isLanguage: ((word: string) => boolean) | undefined;

/** Recognises codes such as `en`, `eng` and `en-GB`, and names such as `English`. */
function createLanguageTest(): (word: string) => boolean {
  const names = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
  const languageNames = new Set(
    LETTERS.flatMap((first) => LETTERS.map((second) => names.of(first + second)?.toLowerCase())),
  );
  return (word) => {
    const code = /^([a-z]{2,3})(?:[-_](?:[a-z]{2}|hans|hant|latn|cyrl|orig|\d{3}))?$/.exec(word)?.[1];
    return languageNames.has(word) || (code !== undefined && names.of(code) !== undefined);
  };
}

/** True if `suffix` consists of languages and qualifiers, plus `label` if one is given. */
function isLanguageSuffix(suffix: string, label?: string): boolean {
  const words = suffix.slice(1).split('.');
  return (
    /^[._-]/.test(suffix) &&
    (label === undefined || words.includes(label)) &&
    words.every((word) => word === label || QUALIFIER.test(word) || (isLanguage ??= createLanguageTest())(word))
  );
}

/**
 * The subtitle files that go with a video, among the names in its folder. More than one is for the user to choose from.
 * `NAME.srt` wins over `NAME.en.srt`, and that over `NAME.live.srt`. Other suffixes, such as `.signed`, `.truth` and
 * `.part2`, never match.
 */
export const findSidecarSubtitles = (videoName: string, siblingNames: string[]): string[] =>
  findSidecarFiles(videoName, siblingNames, SUBTITLE_EXTENSIONS, SPEECH_LABELS);

/** As `findSidecarSubtitles`, for `NAME.docx`, `NAME.en.txt` and `NAME.script.txt`. */
export const findSidecarScripts = (videoName: string, siblingNames: string[]): string[] =>
  findSidecarFiles(videoName, siblingNames, SCRIPT_EXTENSIONS, SCRIPT_LABELS);

function findSidecarFiles(videoName: string, siblingNames: string[], extensions: string[], labels: string[]): string[] {
  const video = parse(normalizeFileName(videoName));
  const related = siblingNames.filter((name) => normalizeFileName(name).startsWith(video.name));
  const getStem = (name: string) => parse(normalizeFileName(name)).name;
  const getSuffix = (name: string) => getStem(name).slice(video.name.length);
  const files = related.filter((name) => extensions.includes(getExtension(name)));
  // `talk-de.srt` belongs to `talk-de.mp4`, if there is one.
  const otherVideos = new Set(related.filter((name) => VIDEO_EXTENSIONS.includes(getExtension(name))).map(getStem));
  // Cameras and editing programs leave XML files of their own beside a video.
  const isNotXml = (name: string) => getExtension(name) !== 'xml';
  const exact = files.filter((name) => getStem(name) === video.name || getStem(name) === video.base);
  const filterBySuffix = (label?: string): string[] =>
    files.filter((name) => isLanguageSuffix(getSuffix(name), label) && !otherVideos.has(getStem(name)));
  const withLanguageSuffix = filterBySuffix();
  const labelled = labels.map((label) => filterBySuffix(label).filter(isNotXml));
  const candidateGroups = [
    exact.filter(isNotXml),
    withLanguageSuffix.filter(isNotXml),
    ...labelled,
    exact,
    withLanguageSuffix,
  ];
  return candidateGroups.find((names) => names.length > 0)?.toSorted() ?? [];
}
