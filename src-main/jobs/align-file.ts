import { basename, format, parse } from 'node:path';
import {
  isLowConfidenceSpan,
  type AlignMethod,
  type EpisodeAlignment,
  type EpisodeOptions,
} from '../../src-shared/alignment';
import { describeAlignment } from '../../src-shared/alignment-notices';
import { toAlignmentCues } from '../../src-shared/cue';
import { isDraftFileName } from '../../src-shared/draft-markers';
import { UserError } from '../../src-shared/errors';
import { median } from '../../src-shared/numbers';
import type { JobControl } from '../../src-shared/progress';
import { createScriptCues, toProjectContents } from '../../src-shared/project';
import { mergeRestrictedModels } from '../../src-shared/restricted-use';
import { isScript } from '../../src-shared/script';
import { isBeyondVideo } from '../align/sentences';
import { MAX_OFFSET_MS } from '../align/sync/offset-search';
import { withUnchangedFile } from '../store/file-version';
import { isProjectPath, writeProject } from '../store/projects';
import { checkWritable } from '../store/atomic-write';
import { openAligner, type AlignOptions } from './align';
import { inspectVideo, createProjectForVideo } from './project';
import type { LoadedCaptions } from './script';
import { checkSubtitleOutput, exportSubtitles } from './subtitles';

export interface AlignFileRequest extends AlignOptions, EpisodeOptions {
  video: string;
  subtitles: LoadedCaptions;
  /** Subtitles in any format, or a project. */
  output: string;
  overwrite?: boolean;
}

export interface AlignFileResult extends EpisodeAlignment {
  /** Median shift of the cue starts. Undefined for a script. */
  lagMs?: number;
  lowConfidenceCount: number;
  device: string;
  /** The method that was used, which is `motion` if paid work excludes every model. */
  method: AlignMethod;
  /** Licence terms of the model, if one was used. */
  terms?: string;
  warnings: string[];
}

/** Returns `NAME.signed.EXT` next to the video, or `NAME.signed.draft.EXT` for drafts. */
export function getSignedPath(video: string, captions: LoadedCaptions): string {
  const { dir, name } = parse(video);
  if (isScript(captions)) return format({ dir, name, ext: '.signed.srt' });
  const { source, extension } = captions;
  return format({ dir, name, ext: `.signed${isDraftFileName(source.name) ? '.draft' : ''}.${extension}` });
}

async function writeAlignedFile(request: AlignFileRequest, control: JobControl = {}): Promise<AlignFileResult> {
  const { video, subtitles, output, overwrite } = request;
  const [source, sourceName] = isScript(subtitles)
    ? [undefined, subtitles.name]
    : [subtitles.source, subtitles.source.name];
  if (subtitles.cues.length === 0) throw new UserError(`${sourceName} has no cues.`);
  await (isProjectPath(output) ? checkWritable(output, { overwrite }) : checkSubtitleOutput(output, overwrite));

  const videoMetadata = await inspectVideo(video, control.signal);
  const { durationMs } = videoMetadata.info;
  const cues = isScript(subtitles)
    ? toAlignmentCues(createScriptCues(subtitles.cues, durationMs))
    : subtitles.cues.map(({ text, ...prior }) => ({ prior, text }));
  if (cues.every((cue) => isBeyondVideo(cue, durationMs + MAX_OFFSET_MS))) {
    throw new UserError(
      `Every cue of ${sourceName} comes after the end of ${basename(video)}. Do they belong together?`,
    );
  }

  const texts = cues.map(({ text }) => text);
  const aligner = await openAligner(video, { ...request, ...videoMetadata, isScript: !source, texts }, control);
  const { predictions, sync, isMismatch, spokenCount } = await aligner.alignEpisode(cues, {
    ignoreMismatch: request.ignoreMismatch,
  });
  const warnings = describeAlignment({ sync, isMismatch, spokenCount }).map((notice) => `${sourceName}: ${notice}`);
  const beyondEndCount = predictions.filter((prior) => isBeyondVideo({ prior }, durationMs)).length;
  if (beyondEndCount > 0 && !isMismatch)
    warnings.push(`${sourceName} goes on after the end of the video. Cues that stay there: ${beyondEndCount}.`);
  const { method, modelCard } = aligner;
  const restrictedModels = modelCard && mergeRestrictedModels([modelCard]);
  if (isProjectPath(output)) {
    await writeProject(
      output,
      await createProjectForVideo(
        video,
        { ...toProjectContents(subtitles), predictions, method, restrictedModels },
        videoMetadata,
      ),
      {
        overwrite,
      },
    );
  } else {
    const retimed = predictions.map(({ start, end }, i) => ({
      text: cues[i].text,
      start,
      end,
      predicted: { start, end },
      ...(source && { prior: cues[i].prior, sourceIndex: i }),
    }));
    const exported = await exportSubtitles({ source, cues: retimed, output, overwrite, video });
    warnings.push(...exported.warnings);
  }
  return {
    predictions,
    sync,
    isMismatch,
    spokenCount,
    lagMs: source && Math.round(median(predictions.map(({ start }, index) => start - cues[index].prior.start))),
    lowConfidenceCount: predictions.filter(isLowConfidenceSpan).length,
    device: aligner.device,
    method,
    terms: modelCard?.terms,
    warnings,
  };
}

/** Retimes subtitles and writes them to `output`. Validates the request before decoding the video. */
export const alignFile = (request: AlignFileRequest, control: JobControl = {}): Promise<AlignFileResult> =>
  withUnchangedFile(request.video, () => writeAlignedFile(request, control));
