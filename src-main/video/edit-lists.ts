// An MP4 or MOV file that was trimmed without re-encoding still holds the trimmed packets. Its edit list hides them.
import { sum } from '../../src-shared/numbers';
import { isDecodableTrack, type VideoInfo } from '../../src-shared/video-info';
import { getInputArgs, runFfmpeg } from './ffmpeg';
import { PACKET_LIST_ARGS, parseAllPackets } from './packets';

/** An edit list also hides an audio encoder's priming samples, which are not part of the recording. */
const MAX_PRIMING_MS = 150;

/** Whether a stream copy would carry trimmed content into the output. */
export interface TrimmedStreams {
  video: boolean;
  audio: boolean;
}

/** Reads all packets of an MP4 or MOV file, without decoding them. */
export async function findTrimmedStreams(path: string, info: VideoInfo, signal?: AbortSignal): Promise<TrimmedStreams> {
  if (info.container !== 'mov') return { video: false, audio: false };
  const audioTracks = info.audioTracks.filter(isDecodableTrack);
  const args = [
    ...['-copyts', ...getInputArgs(path), '-map', `0:${info.streamIndex}`],
    ...audioTracks.flatMap(({ streamIndex }) => ['-map', `0:${streamIndex}`]),
    ...PACKET_LIST_ARGS,
  ];
  const { output } = await runFfmpeg(args, { video: path, signal });
  const trimmedPackets = parseAllPackets(output.toString()).filter(({ isTrimmed }) => isTrimmed);
  const packetsByStream = Map.groupBy(trimmedPackets, ({ streamIndex }) => streamIndex);
  const video = packetsByStream.delete(0);
  const hasTrimmedAudio = [...packetsByStream.values()].some(
    (packets) => sum(packets.map(({ duration }) => duration)) > MAX_PRIMING_MS,
  );
  return { video, audio: video || hasTrimmedAudio };
}

/** Whether the edit list joins several parts of the video stream. Players may apply only the first edit. */
export async function hasSeveralEdits(path: string, info: VideoInfo, signal?: AbortSignal): Promise<boolean> {
  if (info.container !== 'mov') return false;
  const args = ['-nofind_stream_info', ...getInputArgs(path), '-f', 'ffmetadata', 'pipe:1'];
  const { log } = await runFfmpeg(args, { video: path, signal, logLevel: 'debug' });
  // An empty edit, which only delays the stream, has the media time -1.
  const edits = log.match(
    new RegExp(String.raw`Processing st: ${info.streamIndex}, edit list \d+ - media time: \d`, 'g'),
  );
  return (edits?.length ?? 0) > 1;
}
