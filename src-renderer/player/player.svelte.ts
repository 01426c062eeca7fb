import { FrameIndex } from '../../src-shared/frame-index';
import { clamp } from '../../src-shared/numbers';
import type { Span } from '../../src-shared/span';
import type { VideoInfo } from '../../src-shared/video-info';
import { backend } from '../backend';
import { app } from '../shell/app.svelte';

export const PLAYBACK_SPEEDS = [0.25, 0.5, 0.75, 1, 1.25, 1.5, 2];
const DEFAULT_FPS = 25;
/** A cue is played a little past its end, to show whether the signing goes on. */
const LEAD_OUT_MS = 300;

/** The playhead, and the video element that follows it. Times count from the video's first frame. */
export class Player {
  time = $state(0);
  isPlaying = $state(false);
  speed = $state(1);
  videoInfo = $state.raw<VideoInfo>();
  frameTimes = $state.raw<Float64Array>();
  readonly frames: FrameIndex;
  attachedVideo = $state.raw<{ video: HTMLVideoElement; offsetMs: number }>();
  private getPlayingSpan?: () => Span | undefined;
  private isSeekPending = false;

  constructor(readonly durationMs: number) {
    this.frames = $derived(
      this.frameTimes
        ? new FrameIndex(this.frameTimes, durationMs)
        : FrameIndex.fromFrameRate(1000 / this.frameMs, durationMs),
    );
  }

  get frameMs(): number {
    return 1000 / (this.videoInfo?.fps ?? DEFAULT_FPS);
  }

  async loadFrameTimes(videoInfo: VideoInfo): Promise<void> {
    this.videoInfo = videoInfo;
    this.frameTimes = await backend.getFrameTimes();
    if (!this.isPlaying) this.showFrame();
  }

  /** Returns the function that detaches the element. */
  attachVideo(video: HTMLVideoElement, offsetMs: number): () => void {
    this.attachedVideo = { video, offsetMs };
    const abortController = new AbortController();
    const addListener = (event: string, listener: () => void) =>
      video.addEventListener(event, listener, abortController);
    const onFrame: VideoFrameRequestCallback = (_now, { mediaTime }) => {
      request = video.requestVideoFrameCallback(onFrame);
      if (this.isPlaying && !video.seeking) this.handleTimeUpdate(this.frames.snapToFrame(mediaTime * 1000 - offsetMs));
    };
    let request = video.requestVideoFrameCallback(onFrame);
    addListener('loadedmetadata', () => {
      video.playbackRate = this.speed;
      this.showFrame();
    });
    addListener('seeked', () => this.isSeekPending && this.showFrame());
    addListener('ended', () => this.handleTimeUpdate(this.durationMs));
    return () => {
      abortController.abort();
      video.cancelVideoFrameCallback(request);
      // An element that is only removed goes on reading its file.
      video.removeAttribute('src');
      video.load();
      this.attachedVideo = undefined;
      this.isPlaying = false;
    };
  }

  /** Only one seek is in flight at a time; otherwise no frame would be decoded while scrubbing. */
  private showFrame(): void {
    if (!this.attachedVideo || this.attachedVideo.video.readyState === HTMLMediaElement.HAVE_NOTHING) return;
    const { video, offsetMs } = this.attachedVideo;
    this.isSeekPending = video.seeking && !this.isPlaying;
    if (!this.isSeekPending)
      video.currentTime = (this.frames.getFrameMidpoint(this.frames.findFrame(this.time)) + offsetMs) / 1000;
  }

  private handleTimeUpdate(time: number): void {
    this.time = time;
    const span = this.getPlayingSpan?.();
    if (time < Math.min(span ? span.end + LEAD_OUT_MS : Infinity, this.durationMs)) return;
    if (span && app.settings.loop) this.playSpan(this.getPlayingSpan as () => Span | undefined);
    else this.pause();
  }

  seek(time: number): void {
    this.getPlayingSpan = undefined;
    this.time = clamp(Math.round(time), 0, this.durationMs);
    this.showFrame();
  }

  play(): void {
    if (!this.attachedVideo) return;
    this.isPlaying = true;
    if (this.time >= this.durationMs) this.seek(0);
    // A pause or a seek before the first frame rejects this promise, which is harmless.
    this.attachedVideo.video.play().catch(() => {});
  }

  playSpan(span: () => Span | undefined): void {
    this.seek((span()?.start ?? this.time) - app.settings.leadInMs);
    this.getPlayingSpan = span;
    this.play();
  }

  pause(): void {
    if (!this.isPlaying) return;
    this.isPlaying = false;
    this.attachedVideo?.video.pause();
    this.seek(this.time);
  }

  stepFrames(count: number): void {
    this.pause();
    this.seek(this.frames.stepFrames(this.time, count));
  }

  stepSpeed(delta: number): void {
    this.speed = PLAYBACK_SPEEDS[clamp(PLAYBACK_SPEEDS.indexOf(this.speed) + delta, 0, PLAYBACK_SPEEDS.length - 1)];
  }
}
