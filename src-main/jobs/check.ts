import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { buildChecklist, type ChecklistCategory, type ChecklistItem } from '../../src-shared/checklist';
import { UserError } from '../../src-shared/errors';
import { createProject, type Project } from '../../src-shared/project';
import type { QualityRules } from '../../src-shared/quality';
import { findWaitingCues } from '../../src-shared/review';
import { getExtension } from '../../src-shared/subtitles';
import { VIDEO_EXTENSIONS } from '../../src-shared/video-info';
import { isProjectPath, readProject } from '../store/projects';
import { openSettings } from '../store/settings';
import { probeVideo } from '../video/probe';
import { loadSubtitles, type SubtitleReadOptions } from './subtitles';

const DEFAULT_FRAME_RATE = 25;

export interface CheckRequest extends SubtitleReadOptions {
  /** A project, a subtitle file, or a video with a subtitle track. */
  input: string;
  /** Default: those of the user's settings. */
  rules?: QualityRules;
  /** For the minimum gap. Default: that of the video, or DEFAULT_FRAME_RATE without one. */
  frameRate?: number;
  ignoredCategories?: ChecklistCategory[];
}

export interface CheckResult {
  cueCount: number;
  items: ChecklistItem[];
  warnings: string[];
}

async function readCheckInput(request: CheckRequest): Promise<{ project: Project; warnings: string[] }> {
  const { input, encoding, tier, track, programmeStart } = request;
  if (isProjectPath(input)) return { project: await readProject(input), warnings: [] };
  const isVideo = VIDEO_EXTENSIONS.includes(getExtension(input));
  const subtitles = await loadSubtitles({
    encoding,
    tier,
    track,
    programmeStart,
    ...(isVideo ? { video: input, onlyTracks: true } : { subtitles: input }),
  });
  const video = { path: isVideo ? input : '', fingerprint: '', durationMs: Infinity };
  return { project: createProject(video, { subtitles }), warnings: subtitles.warnings };
}

/** Lists what is left to do in `input`. Only a project records which cues are unchecked. */
export async function checkFile(request: CheckRequest): Promise<CheckResult> {
  const { input, rules = openSettings().values.quality, ignoredCategories = [] } = request;
  const { project, warnings } = await readCheckInput(request);
  const { cues, video } = project;
  if (cues.length === 0) throw new UserError(`${basename(input)} has no cues.`);
  const needsProbe = rules.gapFrames > 0 && existsSync(video.path);
  const frameRate = request.frameRate ?? (needsProbe ? (await probeVideo(video.path)).fps : DEFAULT_FRAME_RATE);
  const excluded = new Set([...ignoredCategories, ...(isProjectPath(input) ? [] : ['unchecked'])]);
  const items = buildChecklist(
    cues,
    { rules, frameMs: 1000 / frameRate, durationMs: video.durationMs },
    findWaitingCues(project),
  );
  return { cueCount: cues.length, items: items.filter(({ category }) => !excluded.has(category)), warnings };
}
