import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { explainFileError, UserError } from '../../src-shared/errors';
import type { AudioTrack, VideoCodingParameters, SubtitleTrack, VideoInfo } from '../../src-shared/video-info';
import { USER_DATA_UNIT_TYPES } from './closed-captions';
import { TRUNCATED_FILE_MESSAGE, getInputArgs, runFfmpeg, TIMESTAMP_RESET_MESSAGE } from './ffmpeg';
import { getPacketListArgs, parsePackets } from './packets';
import { endsOnPacketBoundary } from './transport-stream';

export type { SubtitleTrack, VideoInfo };

const TEXT_CODECS = /^(subrip|srt|ass|ssa|webvtt|mov_text|text|ttml)$/;
const FALLBACK_FPS = 25;

interface StreamDescription {
  index: number;
  language?: string;
  kind: string;
  codec: string;
  summary: string;
  metadata: string;
}

function parseStreams(description: string): StreamDescription[] {
  const pattern = /^ {2,4}Stream #0:(\d+)(?:\[\w+\])?(?:\((.*?)\))?: (\w+): (\w+)(.*)((?:\n {4,}(?!Stream #).*)*)/gm;
  return [...description.matchAll(pattern)].map(([, index, language, kind, codec, summary, metadata]) => ({
    index: Number(index),
    language: language === 'und' ? undefined : language,
    kind,
    codec,
    summary,
    metadata,
  }));
}

const toTrack = (stream: StreamDescription, index: number): AudioTrack => ({
  number: index + 1,
  streamIndex: stream.index,
  codec: stream.codec,
  isDefault: stream.summary.includes('(default)'),
  language: stream.language,
  title: /^ +title +: (.*)/im.exec(stream.metadata)?.[1],
});

const toSubtitleTrack = (stream: StreamDescription, index: number): SubtitleTrack => ({
  ...toTrack(stream, index),
  isText: TEXT_CODECS.test(stream.codec),
  isForced: stream.summary.includes('(forced)'),
});

/** Like browsers, corrects the pixel aspect ratio by upscaling one axis, so that no detail is lost. */
function getDisplaySize(frame: string): { width: number; height: number } {
  const [sarNumerator, sarDenominator, width, height] = (/sar:(\d+)\/(\d+) s:(\d+)x(\d+)/.exec(frame) ?? [])
    .slice(1)
    .map(Number);
  const pixelAspect = sarNumerator / sarDenominator || 1;
  return { width: Math.round(width * Math.max(pixelAspect, 1)), height: Math.round(height / Math.min(pixelAspect, 1)) };
}

function parseCoding(frame: string, log: string, packetList: string): VideoCodingParameters {
  const [, pixelAspect, width, height] = /sar:(\d+\/\d+) s:(\d+)x(\d+)/.exec(frame) ?? [];
  const parseColourTag = (name: string) =>
    new RegExp(`^\\[Parsed_showinfo.* color_${name}:(?!unknown|reserved|gbr)([\\w-]+)`, 'm').exec(log)?.[1];
  return {
    width: Number(width),
    height: Number(height),
    pixelAspect,
    timeBase: /^#tb 0: (\d+\/\d+)/m.exec(packetList)?.[1] ?? '1/90000',
    colour: { space: parseColourTag('space'), primaries: parseColourTag('primaries'), transfer: parseColourTag('trc') },
  };
}

const createTruncatedError = (path: string) => new UserError(`${basename(path)} ${TRUNCATED_FILE_MESSAGE}`);

const parseContainerName = (log: string): string => /^Input #0, (\w+)/m.exec(log)?.[1] ?? '';

async function checkFile(path: string): Promise<void> {
  const file = await stat(path).catch((error) => Promise.reject(explainFileError(error, 'read', path)));
  if (!file.isFile()) throw new UserError(`${path} is not a file.`);
  if (file.size === 0) throw new UserError(`${basename(path)} is empty.`);
}

function checkNotTruncated(path: string, container: string, log: string): void {
  // A recorded broadcast stream can end inside a frame and declares no duration.
  if (container.startsWith('mpeg')) return;
  if (/^\[.*\] (.*: partial file|File ended prematurely|Packet corrupt)/m.test(log)) throw createTruncatedError(path);
}

/** Returns the container timestamp at which the last frame ends. `tail` lists the packets of the last seconds. */
async function findEndTime(
  path: string,
  videoIndex: number,
  tail: string,
  log: string,
  signal?: AbortSignal,
): Promise<number> {
  const container = parseContainerName(log);
  const hasNoIndex = container === 'mxf' && log.includes('broken or empty index');
  let packets = parsePackets(tail);
  // Either the video stream ends well before the audio, or the file is truncated.
  if (packets.length === 0 || hasNoIndex) {
    const args = ['-copyts', ...getInputArgs(path), ...getPacketListArgs(`0:V:${videoIndex}`)];
    const fullScan = await runFfmpeg(args, { video: path, signal, logLevel: 'warning' });
    checkNotTruncated(path, container, fullScan.log);
    packets = parsePackets(fullScan.output.toString());
  }
  const end = packets.reduce((latest, { time, duration }) => Math.max(latest, time + duration), -Infinity);
  const [hours, minutes, seconds] = (/^ {2}Duration: (\d+):(\d+):(\d+)/m.exec(log) ?? []).slice(1).map(Number);
  if (hasNoIndex && end < 1000 * ((hours * 60 + minutes) * 60 + seconds - 1)) throw createTruncatedError(path);
  return end;
}

/**
 * Decodes the first frame and lists the last packets in one ffmpeg run. The container's duration is unreliable: it may
 * include time before the first frame or a longer audio or subtitle track, or be missing.
 */
async function probeVideoStream(path: string, videoIndex: number, signal?: AbortSignal): Promise<VideoInfo> {
  const run = await runFfmpeg(
    [
      ...['-copyts', '-threads', '1', ...getInputArgs(path), '-sseof', '-2', ...getInputArgs(path)],
      ...['-map', `0:V:${videoIndex}`, '-frames:v', '1', '-vf', 'settb=AVTB,showinfo=checksum=0', '-f', 'null', '-'],
      ...getPacketListArgs(`1:V:${videoIndex}`),
    ],
    { video: path, signal, logLevel: 'info' },
  );
  const log = run.log.replaceAll('\r', '');
  const description = log.slice(log.search(/^Input #0/m), log.search(/^Input #1/m));
  const container = parseContainerName(log);
  checkNotTruncated(path, container, log);
  if (container === 'mpegts' && !(await endsOnPacketBoundary(path)))
    throw new UserError(`${basename(path)} ${TRUNCATED_FILE_MESSAGE} If no more was recorded, convert it to MP4.`);

  const streams = parseStreams(description);
  const videoStreams = streams.filter(({ kind, summary }) => kind === 'Video' && !summary.includes('(attached pic)'));
  const defaultIndex = videoStreams.findIndex(({ summary }) => summary.includes('(default)'));
  if (defaultIndex > videoIndex) return probeVideoStream(path, defaultIndex, signal);
  const videoStream = videoStreams.at(videoIndex);
  const audioStream = streams.find(({ kind }) => kind === 'Audio');
  const [frame, firstFrameUs] = /^\[Parsed_showinfo.* n: *0 pts: *(-?\d+).*/m.exec(log) ?? [];
  if (!videoStream || !frame) throw new UserError(`${basename(path)} has no picture that can be decoded.`);

  const firstFrameMs = Number(firstFrameUs) / 1000;
  const fps = Number(/([\d.]+) (?:fps|tbr)/.exec(videoStream.summary)?.[1]) || FALLBACK_FPS;
  const end = await findEndTime(path, videoIndex, run.output.toString(), log, signal);
  if (end < firstFrameMs) {
    throw new UserError(`${basename(path)} ${TIMESTAMP_RESET_MESSAGE}`);
  }
  return {
    durationMs: Math.round(Math.max(end - firstFrameMs, 1000 / fps)),
    ...getDisplaySize(frame),
    fps,
    firstFrameMs,
    containerStartMs: 1000 * Number(/^ {2}Duration: .*, start: (-?[\d.]+)/m.exec(description)?.[1] ?? 0),
    streamIndex: videoStream.index,
    hasOtherVideoStreams: videoStreams.length > 1,
    hasClosedCaptions:
      videoStream.codec in USER_DATA_UNIT_TYPES &&
      (videoStream.summary.includes('Closed Captions') || /^\[Parsed_showinfo.*closed captions/im.test(log)),
    interlaced: / i:[TB] /.test(frame),
    rotated: /rotation of -?[1-9]/.test(videoStream.metadata),
    container,
    codec: videoStream.codec,
    pixelFormat: / fmt:(\w+)/.exec(frame)?.[1] ?? '',
    audioCodec: audioStream?.codec,
    hasAudio: audioStream !== undefined,
    timecode: /^ +timecode +: (\d\d:\d\d:\d\d[:;.]\d+)/im.exec(description)?.[1],
    coding: parseCoding(frame, log, run.output.toString()),
    audioTracks: streams.filter(({ kind }) => kind === 'Audio').map(toTrack),
    subtitleTracks: streams.filter(({ kind }) => kind === 'Subtitle').map(toSubtitleTrack),
  };
}

/** Describes the default video stream, which is the one that players show, or else the first. */
export async function probeVideo(path: string, signal?: AbortSignal): Promise<VideoInfo> {
  await checkFile(path);
  return probeVideoStream(path, 0, signal);
}

/**
 * Throws if decoding stopped at `lastFrameMs`, well before the end, which indicates corruption in the middle of the
 * file.
 */
export function checkFullyDecoded(path: string, info: VideoInfo, lastFrameMs: number): void {
  // A screen recording may hold its last frame for a while.
  if (info.durationMs - lastFrameMs <= Math.max(5000, info.durationMs / 20)) return;
  const [decodedSeconds, totalSeconds] = [lastFrameMs, info.durationMs].map((ms) => Math.round(ms / 1000));
  throw new UserError(
    `${basename(path)} is damaged: only ${decodedSeconds} of its ${totalSeconds} seconds can be read.`,
  );
}
