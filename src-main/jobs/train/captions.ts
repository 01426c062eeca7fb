import { LOW_CONFIDENCE_THRESHOLD, type CueToAlign } from '../../../src-shared/alignment';
import { hasDraftMark } from '../../../src-shared/draft-markers';
import type { JobControl } from '../../../src-shared/progress';
import { getSpanDuration, type Span } from '../../../src-shared/span';
import { isSigned, stripSoundLabels } from '../../../src-shared/unsigned';
import type { TrackedVideoFile } from '../../align/neural-aligner';
import { probeVideo } from '../../video/probe';
import { openAligner } from '../align';
import type { AnalyseVideoOptions } from '../../vision/analyse';
import { MAX_ENCODED_SPAN_MS, type EncoderVideo } from '../../features/visual-encoder';
import { trackDataset, type TrainingVideo } from './dataset';

export interface TrainingCaption extends Span {
  /** On one line, without labels such as `[music]`. */
  text: string;
}

export interface CaptionedVideo {
  video: TrackedVideoFile & EncoderVideo;
  /** In time order. */
  captions: TrainingCaption[];
  /** Number of captions timed by the aligner. */
  alignedCount: number;
}

const MIN_CAPTION_MS = 300;
const MIN_SIGNER_FRACTION = 0.5;
/** A misaligned caption is a wrong label, but a low-confidence alignment is still more often right than wrong. */
const MIN_CONFIDENCE = LOW_CONFIDENCE_THRESHOLD / 2;

/** Each cue's ground-truth span, or else its predicted span if the confidence is at least MIN_CONFIDENCE. */
async function getSignedSpans(
  { path, cues, signerBoxes }: TrainingVideo,
  { device }: AnalyseVideoOptions,
  control: JobControl,
) {
  if (cues.every(({ truth, caption }) => truth || caption === '')) return cues.map(({ truth }) => truth);
  const toAlign = cues.map((cue): CueToAlign => ({ ...cue, fixed: cue.truth }));
  const predictions = await (await openAligner(path, { device, signerBoxes }, control)).alignCues(toAlign);
  return predictions.map((span, i) => cues[i].truth ?? ((span.confidence ?? 0) < MIN_CONFIDENCE ? undefined : span));
}

/** Each video's checked text, with the times at which it is signed. */
export async function buildCaptionedVideos(
  dataset: TrainingVideo[],
  options: AnalyseVideoOptions,
  control: JobControl = {},
): Promise<CaptionedVideo[]> {
  const captioned: CaptionedVideo[] = [];
  for (const [index, { video, cues }] of (await trackDataset(dataset, options, control)).entries()) {
    control.onProgress?.({ stage: 'Pairing the captions with the signing', done: index, total: dataset.length });
    const spans = await getSignedSpans(dataset[index], options, { signal: control.signal });
    const usable = cues.flatMap(({ text: priorText, caption = priorText, signed, truth }, i) => {
      const [span, text] = [spans[i], stripSoundLabels(caption).replace(/\s+/g, ' ')];
      if (!span || !text || hasDraftMark(caption) || !isSigned({ text: caption, signed })) return [];
      if (getSpanDuration(span) < MIN_CAPTION_MS || getSpanDuration(span) > MAX_ENCODED_SPAN_MS) return [];
      if (video.getSignerCoverage(span) < MIN_SIGNER_FRACTION) return [];
      return [{ caption: { start: span.start, end: span.end, text }, isAligned: !truth }];
    });
    captioned.push({
      video: { ...video, info: await probeVideo(video.path, control.signal) },
      captions: usable.map(({ caption }) => caption).sort((a, b) => a.start - b.start),
      alignedCount: usable.filter(({ isAligned }) => isAligned).length,
    });
  }
  return captioned;
}
