import { basename } from 'node:path';
import { getConfirmedSpans, toAlignmentCues, getPlainUserText } from '../../../src-shared/cue';
import { UserError } from '../../../src-shared/errors';
import type { JobControl } from '../../../src-shared/progress';
import type { Project } from '../../../src-shared/project';
import type { SignerBox } from '../../../src-shared/track';
import type { LabelledCue } from '../../align/boundaries/labels';
import { isScoredCue } from '../../align/metrics';
import { readProject } from '../../store/projects';
import { trackSigner } from '../align';
import type { AnalyseVideoOptions } from '../../vision/analyse';
import { findVideos } from '../batch/find';
import type { TrackedVideoFile } from '../../align/neural-aligner';
import {
  formatFileNames,
  isProjectOfVideo,
  prependDirectory,
  selectSubtitleFile,
  type DiscoveredVideo,
} from '../pair-files';
import { loadSubtitles, type SubtitleReadOptions } from '../subtitles';

export interface DatasetCue extends LabelledCue {
  /** The signed text, if it differs from `text`. Empty if the text is unchecked. */
  caption?: string;
}

/** A video and its cues, any of which may have ground-truth times. */
export interface TrainingVideo {
  path: string;
  cues: DatasetCue[];
  signerBoxes?: SignerBox[];
}

export interface TrackedTrainingVideo {
  video: TrackedVideoFile;
  cues: DatasetCue[];
}

function toLesson({ video, cues, signerBoxes }: Project): TrainingVideo {
  const groundTruthSpans = getConfirmedSpans(cues);
  const labelled = toAlignmentCues(cues).map(({ prior, signed }, i) => {
    const caption = getPlainUserText(cues[i]) ?? '';
    return { prior, text: caption, signed, truth: groundTruthSpans[i], caption };
  });
  return { path: video.path, cues: labelled, signerBoxes };
}

/** Throws if the file at the project's video path is no longer the video that its cues were timed to. */
export async function loadProjectLabels(path: string): Promise<TrainingVideo> {
  const project = await readProject(path);
  if (await isProjectOfVideo(project, project.video.path)) return toLesson(project);
  throw new UserError(`${path} was made with another video than the one now at ${project.video.path}.`);
}

/** `priors` has one cue for each of `truth`. Without it, the true times stand in for the speech times. */
export function pairWithGroundTruth(groundTruth: Cues, priors: Cues = groundTruth): DatasetCue[] {
  return groundTruth.map((cue, i) => ({
    prior: { start: priors[i].start, end: priors[i].end },
    text: priors[i].text,
    truth: isScoredCue(cue) ? { start: cue.start, end: cue.end } : undefined,
    caption: isScoredCue(cue) ? cue.text : '',
  }));
}

type Cues = Awaited<ReturnType<typeof loadSubtitles>>['cues'];

export interface DatasetOptions extends SubtitleReadOptions {
  /** Chooses among `NAME.en.srt`, `NAME.fr.srt` and so on. */
  language?: string;
  /** For training that needs only captions: beside a truth file, no other subtitles are read. */
  captionsOnly?: boolean;
  /** Receives a message for each file that is ignored. */
  onWarning?: (message: string) => void;
}

async function loadProjectLesson(
  { name: path, projectFile }: DiscoveredVideo,
  { onWarning }: DatasetOptions,
): Promise<TrainingVideo | undefined> {
  if (!projectFile) return undefined;
  const project = await readProject(projectFile);
  if (await isProjectOfVideo(project, path)) return { ...toLesson(project), path };
  onWarning?.(`${projectFile} is not used: it was made with another video than ${basename(path)}.`);
  return undefined;
}

/** `NAME.signcue` with checked cues comes first, then `NAME.truth.EXT`. The video's subtitle file gives the priors. */
async function loadVideoLabels(video: DiscoveredVideo, options: DatasetOptions): Promise<TrainingVideo | undefined> {
  const { name: path, referenceFiles, conflictingVideos } = video;
  const fromProject = await loadProjectLesson(video, options);
  if (fromProject?.cues.some(({ truth }) => truth)) return fromProject;

  if (referenceFiles.length > 1)
    throw new UserError(`${path} has several truth files: ${formatFileNames(referenceFiles)}. Keep one.`);
  const referenceFile = referenceFiles.at(0);
  const priorFile = referenceFile && options.captionsOnly ? undefined : selectSubtitleFile(video, options.language);
  if (conflictingVideos.length > 0 && (referenceFile ?? priorFile))
    throw new UserError(
      `${formatFileNames([path, ...conflictingVideos])} would share one subtitle file. Rename all but one.`,
    );

  const readCues = async (file?: string): Promise<Cues | undefined> =>
    file === undefined ? undefined : (await loadSubtitles({ ...options, video: path, subtitles: file })).cues;
  const [groundTruthSpans, priors] = [await readCues(referenceFile), await readCues(priorFile)];
  if (groundTruthSpans && priors && groundTruthSpans.length !== priors.length) {
    throw new UserError(
      `${referenceFile} has ${groundTruthSpans.length} cues and ${priorFile} has ${priors.length}. They are paired cue by cue, so they need the same number.`,
    );
  }
  if (groundTruthSpans) return { path, cues: pairWithGroundTruth(groundTruthSpans, priors) };
  return priors ? { path, cues: priors.map(({ text, ...prior }) => ({ prior, text })) } : fromProject;
}

/** Lists every video, with its labels if it has subtitles or a project. */
export async function scanTrainingDirectory(
  directory: string,
  options: DatasetOptions = {},
): Promise<{ path: string; labelled?: TrainingVideo }[]> {
  const videos: { path: string; labelled?: TrainingVideo }[] = [];
  for (const found of (await findVideos(directory)).videos) {
    const video = prependDirectory(directory, found);
    videos.push({ path: video.name, labelled: await loadVideoLabels(video, options) });
  }
  return videos;
}

export async function loadDataset(directory: string, options: DatasetOptions = {}): Promise<TrainingVideo[]> {
  const dataset = (await scanTrainingDirectory(directory, options)).flatMap(({ labelled }) => labelled ?? []);
  if (dataset.length === 0)
    throw new UserError(`${directory} has no video with subtitles or a project of the same name.`);
  return dataset;
}

export async function trackDataset(
  dataset: TrainingVideo[],
  { device }: AnalyseVideoOptions,
  control: JobControl,
): Promise<TrackedTrainingVideo[]> {
  const tracked: TrackedTrainingVideo[] = [];
  for (const [index, { path, cues, signerBoxes }] of dataset.entries()) {
    const onProgress: JobControl['onProgress'] = ({ done, total, ...progress }) =>
      control.onProgress?.({ ...progress, done: index + done / total, total: dataset.length });
    tracked.push({
      cues,
      video: { ...(await trackSigner(path, { device, signerBoxes }, { ...control, onProgress })), path },
    });
  }
  return tracked;
}
