import { mkdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { BurnInPreview } from '../../src-shared/burn-in';
import { guardDrafts } from '../../src-shared/draft-guard';
import type { JobControl } from '../../src-shared/progress';
import { withTempPath } from '../store/temp-files';
import { chooseFormatForVideo, renderBurnedFrame } from '../video/add-subtitles';
import { probeVideo } from '../video/probe';
import { hasCachedLandmarks } from '../vision/analyse';
import { planBurnIn, resolveBurnInStyle } from './burn-in';
import type { VideoExportRequest } from './subtitled-video';
import { serializeGuardedCues } from './subtitles';

const NOMINAL_OUTPUT = 'preview.mp4';

/** Renders the frame at `timeMs` with the code of the export. It never tracks the signer, and blurs nothing. */
export async function renderBurnInPreview(
  request: Omit<VideoExportRequest, 'output'>,
  timeMs: number,
  control: JobControl = {},
): Promise<BurnInPreview> {
  const { video, source, signerBoxes } = request;
  const info = await probeVideo(video, control.signal);
  const { cues } = guardDrafts({ ...request, output: NOMINAL_OUTPUT, ignoresDraftName: true });
  const isPositionPending =
    resolveBurnInStyle(request)?.position === 'auto' && !(await hasCachedLandmarks(video, { signerBoxes, info }));
  const burnInStyle = isPositionPending ? { ...request.burnInStyle, position: 'bottom' as const } : request.burnInStyle;
  const { videoScale, styleScript } = await planBurnIn({ ...request, cues, burnInStyle }, info, control);

  return withTempPath(tmpdir(), '', async (tempDirectory) => {
    await mkdir(tempDirectory, { mode: 0o700 });
    const subtitles = join(tempDirectory, `subtitles.${chooseFormatForVideo(NOMINAL_OUTPUT, true, source?.format)}`);
    const visibleCues = cues.filter(({ start, end }) => start <= timeMs && timeMs < end);
    const { content } = serializeGuardedCues({ source, cues: visibleCues, output: subtitles, forPlayer: true });
    await writeFile(subtitles, styleScript(content));
    const jpeg = await renderBurnedFrame(
      { video, info, signal: control.signal },
      { path: subtitles, videoScale },
      timeMs,
    );
    return { jpeg, isPositionPending };
  });
}
