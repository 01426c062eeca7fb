import { z } from 'zod';
import { SUBTITLE_FORMATS } from './subtitles';

/** The original subtitle file and its read options, so that an export in the same format changes only the times. */
export const subtitleSourceSchema = z.object({
  /** The base name, without a directory. */
  name: z.string(),
  format: z.enum(SUBTITLE_FORMATS),
  /** The file's bytes, in base64. */
  content: z.string(),
  /** EBU STL has none: it names its own character table. */
  encoding: z.string().optional(),
  /** The subtitle timestamp, in milliseconds, that corresponds to the video's first frame. */
  programmeStart: z.number().int().default(0),
  /** The EAF tier that holds the cues. */
  tier: z.string().optional(),
  /** The video's name. An EAF file may link several videos, each with its own offset. */
  videoName: z.string().optional(),
  /** The number of the embedded track, if the cues came from one. */
  track: z.number().int().optional(),
});

export type SubtitleSource = z.infer<typeof subtitleSourceSchema>;
