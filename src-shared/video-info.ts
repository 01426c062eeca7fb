export interface SubtitleTrack {
  /** Counts the video's subtitle tracks from 1. */
  number: number;
  streamIndex: number;
  codec: string;
  /** False for bitmap subtitles, as on DVDs. */
  isText: boolean;
  isDefault: boolean;
  /** It holds only the lines in a foreign language. */
  isForced: boolean;
  language?: string;
  title?: string;
}

export interface AudioTrack {
  /** Counts the video's audio tracks from 1. */
  number: number;
  streamIndex: number;
  codec: string;
  isDefault: boolean;
  language?: string;
  title?: string;
}

/** Phones add spatial audio tracks, which ffmpeg can neither decode nor copy. */
export const isDecodableTrack = ({ codec }: AudioTrack): boolean => !/^(none|apple_apac)$/.test(codec);

export const getDefaultAudioTrack = (tracks: AudioTrack[]): AudioTrack | undefined =>
  tracks.find((track) => track.isDefault && isDecodableTrack(track)) ?? tracks.at(0);

export const describeAudioTrack = ({ number, language, title }: AudioTrack): string =>
  [`Track ${number}`, language, title].filter(Boolean).join(', ');

/** Coding parameters of the upright video stream, which a re-encoded copy preserves. */
export interface VideoCodingParameters {
  width: number;
  height: number;
  /** As fractions, such as `64/45` and `1/12800`. */
  pixelAspect: string;
  timeBase: string;
  /** ffmpeg's names, where the video gives them. */
  colour: { space?: string; primaries?: string; transfer?: string };
}

export interface VideoInfo {
  /** From the first frame to the end of the last. */
  durationMs: number;
  /** Upright, in square pixels. */
  width: number;
  height: number;
  /** The average, where the rate varies. */
  fps: number;
  /** The first frame's container timestamp, which ffmpeg keeps under `-copyts`. Not rounded. */
  firstFrameMs: number;
  /** The earliest time of any stream. ffmpeg counts `-ss` from here, and all times unless it has `-copyts`. */
  containerStartMs: number;
  /** For `-map 0:N`. */
  streamIndex: number;
  /** The file has further video streams, which are not read. */
  hasOtherVideoStreams: boolean;
  /** The video stream carries CEA-608 data, which is not one of `subtitleTracks`. */
  hasClosedCaptions: boolean;
  interlaced: boolean;
  /** The stream has rotation metadata. */
  rotated: boolean;
  /** ffmpeg's names, such as `mov`, `h264`, `yuv420p` and `aac`. */
  container: string;
  codec: string;
  pixelFormat: string;
  audioCodec?: string;
  hasAudio: boolean;
  /** The first frame's, such as `10:00:00:00`. */
  timecode?: string;
  coding: VideoCodingParameters;
  audioTracks: AudioTrack[];
  subtitleTracks: SubtitleTrack[];
}

/** For file dialogs and directory scans. A video with any other extension opens too. */
export const VIDEO_EXTENSIONS = [
  ...['mp4', 'm4v', 'mov', 'mkv', 'webm', 'avi', 'mxf', 'ts', 'm2t', 'm2ts', 'mts', 'mpg', 'mpeg', 'vob'],
  ...['wmv', 'asf', 'flv', 'f4v', 'ogv', '3gp', 'dv', 'gxf', 'wtv'],
];

/** The containers to which subtitles can be added. */
export const VIDEO_EXPORT_EXTENSIONS = ['mp4', 'm4v', 'mov', 'mkv', 'webm'];
