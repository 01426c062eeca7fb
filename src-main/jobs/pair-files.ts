// The one pairing of videos, subtitles and projects, for `align`, the batch, training and the window.
import { readdir } from 'node:fs/promises';
import { basename, dirname, extname, join, parse } from 'node:path';
import { isDraftFileName } from '../../src-shared/draft-markers';
import { UserError } from '../../src-shared/errors';
import type { Project } from '../../src-shared/project';
import { getExtension, SUBTITLE_EXTENSIONS } from '../../src-shared/subtitles';
import { VIDEO_EXTENSIONS } from '../../src-shared/video-info';
import { computeSampledFingerprint } from '../store/fingerprint';
import { isProjectPath } from '../store/projects';
import {
  normalizeFileName,
  SCRIPT_LABELS,
  SPEECH_LABELS,
  findSidecarScripts,
  findSidecarSubtitles,
} from '../subtitles/pairing';
import { probeVideo } from '../video/probe';

/** A video and the files that its name pairs it with. All paths have the same directory. */
export interface DiscoveredVideo {
  name: string;
  /** Subtitle files that match the video's name. */
  candidates: string[];
  /** Text and Word files that match the video's name. See `findScriptFiles`. */
  scripts: string[];
  /** `NAME.truth.EXT`. */
  referenceFiles: string[];
  /** `NAME.signcue`. It belongs to the video only if `isProjectOfVideo` holds. */
  projectFile?: string;
  /** Other videos whose output would have the same name. */
  conflictingVideos: string[];
}

export interface DirectoryPairing {
  videos: DiscoveredVideo[];
  /** Subtitles that have no video, and videos that Signcue made. */
  unusedFiles: { name: string; reason: string }[];
}

const getStem = (name: string): string => parse(normalizeFileName(name)).name;
const isVideoName = (name: string): boolean => VIDEO_EXTENSIONS.includes(getExtension(name));
const isSubtitleName = (name: string): boolean => SUBTITLE_EXTENSIONS.includes(getExtension(name));
const listSiblings = (path: string): Promise<string[]> => readdir(dirname(path)).catch(() => []);

export const formatFileNames = (paths: string[]): string => paths.map((path) => basename(path)).join(', ');

/** `a-b.en.srt` can match a video named `a`, `a-b` or `a-b.en`. */
function listPossibleStems(name: string): string[] {
  const normalized = normalizeFileName(name);
  return [...normalized.matchAll(/[._-]/g)].map(({ index }) => normalized.slice(0, index));
}

export function prependDirectory(directory: string, video: DiscoveredVideo): DiscoveredVideo {
  const toPath = (name: string): string => join(directory, name);
  return {
    name: toPath(video.name),
    candidates: video.candidates.map(toPath),
    scripts: video.scripts.map(toPath),
    referenceFiles: video.referenceFiles.map(toPath),
    projectFile: video.projectFile && toPath(video.projectFile),
    conflictingVideos: video.conflictingVideos.map(toPath),
  };
}

function pairByName(directory: string, videoName: string, siblingNames: string[]): DiscoveredVideo {
  const stem = getStem(videoName);
  const sameStemNames = siblingNames.filter((name) => name !== videoName && getStem(name) === stem);
  return prependDirectory(directory, {
    name: videoName,
    candidates: findSidecarSubtitles(videoName, siblingNames),
    scripts: findSidecarScripts(videoName, siblingNames),
    referenceFiles: siblingNames.filter((name) => isSubtitleName(name) && getStem(name) === `${stem}.truth`),
    projectFile: sameStemNames.find(isProjectPath),
    conflictingVideos: sameStemNames.filter(isVideoName),
  });
}

/** Pairs one video that the user named. */
export const pairVideo = async (videoPath: string): Promise<DiscoveredVideo> =>
  pairByName(dirname(videoPath), basename(videoPath), await listSiblings(videoPath));

/** Pairs every input video among `fileNames`, the files of `directory`. */
export function pairDirectory(directory: string, fileNames: string[]): DirectoryPairing {
  const pairing: DirectoryPairing = { videos: [], unusedFiles: [] };
  const addUnused = (name: string, reason: string): void =>
    void pairing.unusedFiles.push({ name: join(directory, name), reason });
  const videoNames = fileNames.filter(isVideoName);
  // Each video sees only the names that begin like its own, or a directory of thousands would take quadratic time.
  const filesByStem = new Map(videoNames.map((name) => [getStem(name), [] as string[]]));
  for (const name of fileNames) {
    const stems = listPossibleStems(name).filter((stem) => filesByStem.has(stem));
    for (const stem of stems) filesByStem.get(stem)?.push(name);
    const isInput = isSubtitleName(name) && !/\.(xml|signed\.\w+)$/i.test(name) && !isDraftFileName(name);
    if (isInput && stems.length === 0) addUnused(name, 'No video has this name.');
  }
  for (const name of videoNames) {
    const stem = getStem(name);
    const hasOriginal = filesByStem.has(parse(stem).name);
    if (stem.endsWith('.blurred')) {
      if (!hasOriginal) addUnused(name, 'It is named as a blurred copy.');
    } else if (/\.(draft|blurred\.signed)$/.test(stem) || (stem.endsWith('.signed') && hasOriginal)) {
      addUnused(name, 'It is named as an exported video.');
    } else {
      pairing.videos.push(pairByName(directory, name, filesByStem.get(stem) ?? []));
    }
  }
  return pairing;
}

/** The path of the only video that the subtitle file pairs with, if there is exactly one. */
export async function findVideoOfSubtitles(subtitlePath: string): Promise<string | undefined> {
  const videoNames = (await listSiblings(subtitlePath)).filter(isVideoName);
  const { videos } = pairDirectory(dirname(subtitlePath), [...videoNames, basename(subtitlePath)]);
  const matches = videos.filter(({ candidates, scripts }) => candidates.length + scripts.length > 0);
  return matches.length === 1 ? matches[0].name : undefined;
}

/** The video's scripts, if it has neither a subtitle file nor a text track. A text file beside those may be mere notes. */
export async function findScriptFiles({ candidates, scripts }: DiscoveredVideo, videoPath: string): Promise<string[]> {
  if (candidates.length > 0 || scripts.length === 0) return [];
  return (await probeVideo(videoPath)).subtitleTracks.some(({ isText, isForced }) => isText && !isForced)
    ? []
    : scripts;
}

/** The video's one subtitle file, in `language` if that is given. Throws where the choice would be a guess. */
export function selectSubtitleFile({ name, candidates }: DiscoveredVideo, language?: string): string | undefined {
  if (candidates.length === 0) return undefined;
  const toDotted = (text: string): string => text.toLowerCase().replaceAll(/[_-]/g, '.');
  const getSuffix = (file: string): string =>
    toDotted(normalizeFileName(file).slice(normalizeFileName(name).lastIndexOf('.')));
  const hasNoLanguage = (file: string): boolean =>
    ['', extname(name), ...[...SPEECH_LABELS, ...SCRIPT_LABELS].map((label) => `.${label}`)].some(
      (infix) => getSuffix(file) === toDotted(infix + extname(file)),
    );
  const matches = candidates.filter(
    (file) => !language || hasNoLanguage(file) || getSuffix(file).includes(`.${toDotted(language)}.`),
  );
  if (matches.length === 1) return matches[0];
  if (matches.length === 0)
    throw new UserError(`${basename(name)} has no subtitle file in ${language}, only ${formatFileNames(candidates)}.`);
  throw new UserError(`Several subtitle files could go with ${basename(name)}: ${formatFileNames(matches)}.`, {
    hint: language ? undefined : 'If they differ in language, choose one with --language.',
  });
}

/** Compares content, since a name or a stored path may since have been given to another video. */
export const isProjectOfVideo = async (project: Project, videoPath: string): Promise<boolean> =>
  project.video.fingerprint === (await computeSampledFingerprint(videoPath));
