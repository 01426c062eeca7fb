import { basename } from 'node:path';
import { applyPredictions, toAlignmentCues } from '../../src-shared/cue';
import { insertSpeechDrafts, segmentSpeech } from '../../src-shared/edits/speech-cues';
import { UserError } from '../../src-shared/errors';
import type { JobControl } from '../../src-shared/progress';
import { toExportCues, type Project } from '../../src-shared/project';
import type { QualityRules } from '../../src-shared/quality';
import { mergeRestrictedModels } from '../../src-shared/restricted-use';
import type { SpeechOptions } from '../../src-shared/speech';
import { describeAudioTrack } from '../../src-shared/video-info';
import { loadAligner, resolveAlignMethod } from '../models/library';
import { checkWritable } from '../store/atomic-write';
import { withUnchangedFile } from '../store/file-version';
import { isProjectPath, writeProject } from '../store/projects';
import { openSettings } from '../store/settings';
import { selectAudioTrack } from '../video/audio';
import { openAligner, type AlignOptions } from './align';
import { createProjectForVideo, inspectVideo, type VideoMetadata } from './project';
import { checkSubtitleOutput, exportSubtitles } from './subtitles';
import { getTranscript } from './transcript';

export interface TranscribeFileRequest extends AlignOptions, SpeechOptions {
  video: string;
  /** Subtitles in any format, or a project. */
  output: string;
  overwrite?: boolean;
  /** Leaves the cues on the speech, so the signing is not read. */
  speechTimes?: boolean;
  /** Default: those of the user's settings. */
  qualityRules?: QualityRules;
}

export interface TranscribeFileResult {
  /** Its cues are drafts, with the speech times as their priors. */
  project: Project;
  /** The code of the main spoken language. */
  language: string;
  /** The aligner's license terms, if one was used. */
  terms?: string;
  warnings: string[];
}

/** Throws for a bad output, aligner, video or audio track, so that no download or long job starts in vain. */
export async function checkTranscribeRequest(
  request: TranscribeFileRequest,
  signal?: AbortSignal,
): Promise<VideoMetadata> {
  const { video, output, overwrite } = request;
  await (isProjectPath(output) ? checkWritable(output, { overwrite }) : checkSubtitleOutput(output, overwrite));
  if (!request.speechTimes && (await resolveAlignMethod(request.method, request.model)) !== 'motion')
    await loadAligner(request.model);
  const metadata = await inspectVideo(video, signal);
  selectAudioTrack(video, metadata.info, request.audioTrack);
  return metadata;
}

async function writeTranscribedFile(
  request: TranscribeFileRequest,
  control: JobControl,
): Promise<TranscribeFileResult> {
  const { video, output, overwrite, qualityRules: rules = openSettings().values.quality } = request;
  const metadata = await checkTranscribeRequest(request, control.signal);
  const { info } = metadata;
  const trackName = describeAudioTrack(selectAudioTrack(video, info, request.audioTrack));
  const hasOtherTracks = info.audioTracks.length > 1;

  const { words, language } = await getTranscript(video, { ...request, info }, control);
  if (!language) {
    throw new UserError(`No speech was found in ${basename(video)}${hasOtherTracks ? ` (${trackName})` : ''}.`, {
      hint: hasOtherTracks ? 'Choose another track with --audio-track.' : undefined,
    });
  }
  const transcribed = segmentSpeech(words, { rules, frameMs: 1000 / info.fps, durationMs: info.durationMs });
  let nextId = 0;
  let cues = insertSpeechDrafts([], transcribed, () => nextId++);
  const aligner = request.speechTimes ? undefined : await openAligner(video, { ...request, info }, control);
  const alignment = await aligner?.alignEpisode(toAlignmentCues(cues), { isFromSpeech: true });
  if (alignment) cues = applyPredictions(cues, new Map(alignment.predictions.entries()));

  const warnings =
    hasOtherTracks && request.audioTrack === undefined
      ? [`${basename(video)} has ${info.audioTracks.length} audio tracks. This was transcribed: ${trackName}.`]
      : [];
  const contents = aligner && { method: aligner.method, restrictedModels: mergeRestrictedModels([aligner.modelCard]) };
  const project = { ...(await createProjectForVideo(video, contents, metadata)), cues };
  if (isProjectPath(output)) {
    await writeProject(output, project, { overwrite });
  } else {
    warnings.push(
      ...(await exportSubtitles({ cues: toExportCues(cues, 'include'), output, overwrite, video })).warnings,
    );
  }
  return { project, language, terms: aligner?.modelCard?.terms, warnings };
}

/** Drafts captions from the speech, times them to the signing and writes them. */
export const transcribeFile = (
  request: TranscribeFileRequest,
  control: JobControl = {},
): Promise<TranscribeFileResult> => withUnchangedFile(request.video, () => writeTranscribedFile(request, control));
