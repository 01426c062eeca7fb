import { loadSubtitles } from '../../src-main/jobs/subtitles';

export const readCues = async (subtitles, options = {}) => (await loadSubtitles({ subtitles, ...options })).cues;
