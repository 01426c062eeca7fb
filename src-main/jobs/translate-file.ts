import { basename, format, parse } from 'node:path';
import {
  getCueSpan,
  getCueText,
  getDraftConfidence,
  isLowConfidenceDraft,
  isDraft,
  type Cue,
} from '../../src-shared/cue';
import { createDraftApplier, createDraftScope } from '../../src-shared/edits/apply-drafts';
import { UserError } from '../../src-shared/errors';
import type { JobControl } from '../../src-shared/progress';
import { toExportCues, getSpottedGlosses, type Project } from '../../src-shared/project';
import type { QualityRules } from '../../src-shared/quality';
import type { Span } from '../../src-shared/span';
import { withUnchangedFile } from '../store/file-version';
import { isProjectPath, writeProject } from '../store/projects';
import { openSettings } from '../store/settings';
import { checkWritable } from '../store/atomic-write';
import { inspectVideo, createProjectForVideo } from './project';
import { checkSubtitleOutput, exportSubtitles, type LoadedSubtitles } from './subtitles';
import { CaptionDrafter, type CaptionDraftOptions } from './translate';
import { dedupeLicenseTerms } from '../../src-shared/models';
import { mergeRestrictedModels } from '../../src-shared/restricted-use';

export interface TranslateFileRequest extends CaptionDraftOptions {
  video: string;
  /** The spans to translate. Defaults to the detected phrases. */
  subtitles?: LoadedSubtitles;
  /** Subtitles in any format, or a project. */
  output: string;
  overwrite?: boolean;
  /** They shape the text into cues. Default: those of the user's settings. */
  qualityRules?: QualityRules;
}

/** One cue of the `--json` output. */
export interface DraftedCue extends Span {
  /** The draft, without marks. Empty if there is none. */
  text: string;
  confidence?: number;
  doubtful: boolean;
  alternatives: string[];
  hints: string[];
  resting: boolean;
  /** The text of the input subtitles. */
  existing?: string;
}

export interface TranslateFileResult {
  cues: DraftedCue[];
  /** The cues as an editor project. */
  project: Project;
  lowConfidenceCount: number;
  device: string;
  /** Licence terms of the models used. */
  terms: string[];
  warnings: string[];
}

/** Returns `NAME.draft.EXT` next to the video. */
export function getDraftPath(video: string, extension: string): string {
  const { dir, name } = parse(video);
  return format({ dir, name, ext: `.draft.${extension}` });
}

function toDraftedCue(cue: Cue, resting: boolean): DraftedCue {
  const { start, end } = getCueSpan(cue);
  return {
    start,
    end,
    text: isDraft(cue) && !resting ? getCueText(cue) : '',
    confidence: getDraftConfidence(cue),
    doubtful: isLowConfidenceDraft(cue),
    alternatives: cue.translation?.choices.slice(1) ?? [],
    hints: getSpottedGlosses(cue),
    resting,
    existing: cue.text.prior,
  };
}

/** A draft file must contain no other text, which could be mistaken for a draft. */
const stripNonDraftText = (cue: Cue, isIdle: boolean): Cue =>
  isIdle ? { ...cue, text: { prior: '' } } : isDraft(cue) ? cue : { ...cue, text: { draft: '' } };

async function writeTranslatedFile(
  request: TranslateFileRequest,
  control: JobControl = {},
): Promise<TranslateFileResult> {
  const { video, subtitles, output, overwrite, translator, qualityRules = openSettings().values.quality } = request;
  if (subtitles?.cues.length === 0) throw new UserError(`${subtitles.source.name} has no cues.`);
  await (isProjectPath(output) ? checkWritable(output, { overwrite }) : checkSubtitleOutput(output, overwrite));
  const videoMetadata = await inspectVideo(video, control.signal);
  if (subtitles?.cues.every(({ start }) => start >= videoMetadata.info.durationMs)) {
    throw new UserError(
      `${subtitles.source.name} begins after the end of ${basename(video)}. Do they belong together?`,
    );
  }

  const project = await createProjectForVideo(video, { subtitles }, videoMetadata);
  const scope = subtitles ? createDraftScope(project.cues) : { taken: [] };
  const { method, aligner, signLanguage, device, signerBoxes } = request;
  const drafterOptions = { method, aligner, translator, signLanguage, device, signerBoxes, info: videoMetadata.info };
  const drafter = await CaptionDrafter.open(video, drafterOptions, control);
  const drafts = await Array.fromAsync(drafter.generateDrafts(scope, control));
  let nextId = project.cues.length;
  const cues = createDraftApplier(drafts, qualityRules, () => nextId++)(project.cues);
  const idleCueIds = new Set(drafts.filter((drafted) => drafted.isIdle).map(({ id }) => id));

  const warnings =
    cues.length === 0
      ? [`No one signs in ${basename(video)}, so there are no cues. The face, shoulders and hands must be in view.`]
      : [];
  if (idleCueIds.size > 0) warnings.push(`No one signs during ${idleCueIds.size} of the cues, so those have no draft.`);
  const usedModels = drafter.getUsedModels(scope);
  const restrictedModels = usedModels.length > 0 ? mergeRestrictedModels(usedModels) : undefined;
  const drafted = { ...project, cues, restrictedModels, signerBoxes: signerBoxes ?? [] };
  if (isProjectPath(output)) {
    await writeProject(output, drafted, { overwrite });
  } else {
    const written = translator ? cues.map((cue) => stripNonDraftText(cue, idleCueIds.has(cue.id))) : cues;
    const exportRequest = { source: project.source, cues: toExportCues(written, 'include'), output, overwrite, video };
    warnings.push(...(await exportSubtitles(exportRequest)).warnings);
  }
  return {
    cues: cues.map((cue) => toDraftedCue(cue, idleCueIds.has(cue.id))),
    project: drafted,
    lowConfidenceCount: cues.filter(isLowConfidenceDraft).length,
    device: drafter.device,
    terms: dedupeLicenseTerms(usedModels.map(({ terms }) => terms)),
    warnings,
  };
}

/** Drafts captions and writes them to `output`. Validates the request before decoding the video. */
export const translateFile = (request: TranslateFileRequest, control: JobControl = {}): Promise<TranslateFileResult> =>
  withUnchangedFile(request.video, () => writeTranslatedFile(request, control));
