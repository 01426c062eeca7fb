import type { JobControl } from '../../src-shared/progress';
import type { SpeechOptions, Transcript } from '../../src-shared/speech';

export const getTranscript = async (control: JobControl, video: string, options: SpeechOptions): Promise<Transcript> =>
  (await import('../jobs/transcript')).getTranscript(video, options, control);
