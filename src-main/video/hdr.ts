// HDR video (PQ and HLG), as ITU-R BT.2100 defines it. ffmpeg's `zscale` is missing from some builds and is slower, so
// tone mapping uses lookup tables, which every build has.
import { getExtension } from '../../src-shared/subtitles';
import type { VideoInfo } from '../../src-shared/video-info';

/** The luminance of diffuse white and of graphics, from ITU-R BT.2408. */
const REFERENCE_WHITE_NITS = 203;
const SDR_GAMMA = 2.4;
const PQ = { peakNits: 10_000, m1: 2610 / 16384, m2: 2523 / 32, c1: 107 / 128, c2: 2413 / 128, c3: 2392 / 128 };
const HLG = { peakNits: 1000, gamma: 1.2, a: 0.17883277, b: 0.28466892, c: 0.55991073 };

/** Rows of the matrices between linear RGB in the two sets of primaries, from ITU-R BT.2407 and BT.2087. */
const BT2020_TO_BT709 = [
  [1.6605, -0.5876, -0.0728],
  [-0.1246, 1.1329, -0.0083],
  [-0.0182, -0.1006, 1.1187],
];
const BT709_TO_BT2020 = [
  [0.6274, 0.3293, 0.0433],
  [0.0691, 0.9195, 0.0114],
  [0.0164, 0.088, 0.8956],
];

interface TransferFunction {
  /** An ffmpeg expression for the luminance in nits of `signal`, an expression in [0, 1]. */
  formatNits(signal: string): string;
  /** The inverse of `formatNits`. */
  toSignal(nits: number): number;
}

/** By ffmpeg's name. HLG's system gamma is applied to each channel. */
const TRANSFER_FUNCTIONS: Record<string, TransferFunction | undefined> = {
  smpte2084: {
    formatNits(signal) {
      const power = `pow(${signal},1/${PQ.m2})`;
      return `${PQ.peakNits}*pow(max(${power}-${PQ.c1},0)/(${PQ.c2}-${PQ.c3}*${power}),1/${PQ.m1})`;
    },
    toSignal(nits) {
      const power = (nits / PQ.peakNits) ** PQ.m1;
      return ((PQ.c1 + PQ.c2 * power) / (1 + PQ.c3 * power)) ** PQ.m2;
    },
  },
  'arib-std-b67': {
    formatNits(signal) {
      const sceneLight = `if(lt(${signal},0.5),pow(${signal},2)/3,(exp((${signal}-${HLG.c})/${HLG.a})+${HLG.b})/12)`;
      return `${HLG.peakNits}*pow(${sceneLight},${HLG.gamma})`;
    },
    toSignal(nits) {
      const sceneLight = (nits / HLG.peakNits) ** (1 / HLG.gamma);
      return sceneLight < 1 / 12 ? Math.sqrt(3 * sceneLight) : HLG.a * Math.log(12 * sceneLight - HLG.b) + HLG.c;
    },
  },
};

const getTransferFunction = ({ coding }: VideoInfo): TransferFunction | undefined =>
  TRANSFER_FUNCTIONS[coding.colour.transfer ?? ''];

const hasBt2020Primaries = ({ coding }: VideoInfo): boolean => coding.colour.primaries !== 'bt709';

export const isHdr = (info: VideoInfo): boolean => getTransferFunction(info) !== undefined;

const formatLookupFilter = (expression: string): string =>
  `lutrgb=${['r', 'g', 'b'].map((channel) => `${channel}='${expression}'`).join(':')}`;

/**
 * Filters that convert HDR frames to 8-bit BT.709, or none for SDR video. Luminance up to half of reference white is
 * unchanged, and the rest is compressed without clipping. They cost time per pixel, so they follow any downscaling.
 */
export function getToneMapFilters(info: VideoInfo, pixelFormat: 'yuv420p' | 'yuv444p' = 'yuv420p'): string[] {
  const transfer = getTransferFunction(info);
  if (!transfer) return [];
  const luminance = `st(0,${transfer.formatNits('(val/maxval)')}/${REFERENCE_WHITE_NITS})`;
  const gamutFilter = `colorchannelmixer=${BT2020_TO_BT709.map((row) => row.join(':')).join(':0:')}`;
  return [
    'format=gbrp16le',
    formatLookupFilter(`${luminance};maxval*if(lt(ld(0),0.5),ld(0),1-0.25/ld(0))`),
    ...(hasBt2020Primaries(info) ? [gamutFilter] : []),
    formatLookupFilter(`maxval*pow(val/maxval,1/${SDR_GAMMA})`),
    'scale=out_color_matrix=bt709:out_range=tv',
    `format=${pixelFormat}`,
    'setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709',
    // An encoder would write this metadata into the SDR stream.
    ...['MASTERING_DISPLAY_METADATA', 'CONTENT_LIGHT_LEVEL'].map((type) => `sidedata=delete:${type}`),
  ];
}

/**
 * Converts an SDR colour to the signal of the video, so that white is reference white and not the display's peak.
 * `rgb` and the result are in [0, 255].
 */
export function toVideoColor(info: VideoInfo, rgb: number[]): number[] {
  const transfer = getTransferFunction(info);
  if (!transfer) return rgb;
  const nits = rgb.map((value) => REFERENCE_WHITE_NITS * (value / 255) ** SDR_GAMMA);
  const videoNits = hasBt2020Primaries(info)
    ? BT709_TO_BT2020.map((row) => row.reduce((total, weight, index) => total + weight * nits[index], 0))
    : nits;
  return videoNits.map((value) => Math.round(255 * transfer.toSignal(value)));
}

/** True if an encoded copy at `output` is HDR. M4V holds only H.264, which players decode at 8 bits. */
export const retainsHdr = (info: VideoInfo, output: string): boolean => isHdr(info) && getExtension(output) !== 'm4v';

export const getHevcArgs = (output: string): string[] => [
  ...['-c:v', 'libx265', '-preset', 'superfast', '-crf', '20', '-x265-params', 'log-level=error'],
  ...(/^(mp4|mov)$/.test(getExtension(output)) ? ['-tag:v', 'hvc1'] : []),
];
