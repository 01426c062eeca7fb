import { getResourcePath } from '../../src-main/store/paths';
import { createVideo } from '../video/support';

export const SAMPLE = {
  video: getResourcePath('sample', 'sample.mp4'),
  subtitles: getResourcePath('sample', 'sample.srt'),
  truth: getResourcePath('sample', 'sample.truth.srt'),
};

/** Encodes a video from ffmpeg input and filter arguments, and returns its path. */
export const createSilentMp4 = (...args) => createVideo('video.mp4', '-an -pix_fmt yuv420p -preset ultrafast', ...args);
