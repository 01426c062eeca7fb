import type { VideoInfo } from '../../src-shared/video-info';
import { getToneMapFilters } from './hdr';

export interface FrameSize {
  width: number;
  height: number;
}

const hasOddLength = ({ width, height }: FrameSize): boolean => width % 2 === 1 || height % 2 === 1;

/** A frame whose display aspect ratio is within this fraction of the first frame's fills the output. */
const ASPECT_TOLERANCE = 0.01;

/**
 * Filters that scale the first frame, and every frame of its dimensions, to `width` by `height`. Where the stream changes
 * dimensions, a frame keeps its display aspect ratio and is centred on black. The geometry depends on the frame alone, so
 * positions found after a seek hold for a pass from the start.
 */
export function createScaleFilters(info: VideoInfo, { width, height }: FrameSize, ...scaleOptions: string[]): string[] {
  const aspectRatio = `(dar*${info.height}/${info.width})`;
  const hasFirstDimensions = `eq(iw,${info.coding.width})*eq(ih,${info.coding.height})`;
  const fillsOutput = `${hasFirstDimensions}+lt(abs(${aspectRatio}-1),${ASPECT_TOLERANCE})`;
  const fitLength = (length: number, factor: string) =>
    `'if(${fillsOutput},${length},min(${length},2*ceil(${length}*${factor}/2)))'`;
  const lengths = [fitLength(width, aspectRatio), fitLength(height, `1/${aspectRatio}`)];
  return [
    `scale=${[...lengths, 'eval=frame', ...scaleOptions].join(':')}`,
    // With subsampled chroma, `pad` would round an odd length down.
    ...(hasOddLength({ width, height }) ? ['format=yuv444p16le|rgb24'] : []),
    `pad=${width}:${height}:(ow-iw)/2:(oh-ih)/2:eval=frame`,
  ];
}

/**
 * Filters for a deinterlaced picture in square pixels, at `size`. They keep every frame and
 * its time. ffmpeg turns the picture upright by itself, before any filter.
 */
export const getGeometryFilters = (info: VideoInfo, size: FrameSize): string[] => [
  ...(info.interlaced ? ['yadif=mode=send_frame'] : []),
  ...createScaleFilters(info, size),
  'setsar=1',
];

/** As `getGeometryFilters`, and HDR is tone-mapped to SDR. */
export const getScaleFilters = (info: VideoInfo, size: FrameSize = info): string[] => [
  ...getGeometryFilters(info, size),
  ...getToneMapFilters(info, hasOddLength(size) ? 'yuv444p' : 'yuv420p'),
];

/** JPEG has no colour tags: decoders assume the BT.601 matrix and the full range. */
export const JPEG_FILTERS = ['scale=out_color_matrix=bt601:out_range=pc', 'format=yuvj420p'];
