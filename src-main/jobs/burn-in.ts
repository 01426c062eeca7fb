import { computeBurnInLayout, DEFAULT_BURN_IN_STYLE, type BurnInStyle } from '../../src-shared/burn-in';
import type { JobControl } from '../../src-shared/progress';
import { computeSignerRegions } from '../../src-shared/signer-regions';
import type { NormalizedBox } from '../../src-shared/track';
import type { VideoInfo } from '../../src-shared/video-info';
import { applyBurnInStyle, mapScriptColors } from '../subtitles/ass-burn-in';
import { isHdr, toVideoColor } from '../video/hdr';
import type { VideoExportRequest } from './subtitled-video';

type BurnInRequest = Pick<VideoExportRequest, 'video' | 'source' | 'cues' | 'burnInStyle' | 'signerBoxes' | 'device'>;

export interface BurnInPlan {
  /** As in `BurnInLayout`. */
  videoScale: number;
  /** Applies the style to the serialized ASS or SSA script. */
  styleScript(script: string | Uint8Array): string | Uint8Array;
}

/** Undefined if the source has styles of its own and the request sets none. */
export function resolveBurnInStyle({ source, burnInStyle = {} }: BurnInRequest): BurnInStyle | undefined {
  const overrides = Object.entries(burnInStyle).filter(([, value]) => value !== undefined);
  if (overrides.length === 0 && (source?.format === 'ass' || source?.format === 'ssa')) return undefined;
  return { ...DEFAULT_BURN_IN_STYLE, ...Object.fromEntries(overrides) };
}

async function findSignerBoxes(request: BurnInRequest, info: VideoInfo, control: JobControl): Promise<NormalizedBox[]> {
  const { video, cues, signerBoxes, device } = request;
  const { track } = await (
    await import('../vision/analyse')
  ).analyseVideo(video, { signerBoxes, device, info }, control);
  return computeSignerRegions(track)
    .filter((region) => cues.some(({ start, end }) => start < region.end && end > region.start))
    .map(({ box }) => box);
}

/** For the position `auto`, this tracks the signer unless the landmarks are cached. */
export async function planBurnIn(request: BurnInRequest, info: VideoInfo, control: JobControl): Promise<BurnInPlan> {
  const style = resolveBurnInStyle(request);
  const convertColors = (script: string | Uint8Array) =>
    isHdr(info) ? mapScriptColors(Buffer.from(script).toString(), (rgb) => toVideoColor(info, rgb)) : script;
  if (!style) return { videoScale: 1, styleScript: convertColors };
  const signerBoxes = style.position === 'auto' ? await findSignerBoxes(request, info, control) : [];
  const texts = request.cues.map(({ text }) => text);
  const layout = computeBurnInLayout(style, info.width / info.height, texts, signerBoxes);
  return {
    videoScale: layout.videoScale,
    styleScript: (script) => convertColors(applyBurnInStyle(Buffer.from(script).toString(), style, layout)),
  };
}
