import type { Span } from '../../src-shared/span';

export const SAMPLE_DURATION_MS = 45_000;

export interface SampleLine {
  text: string;
  spoken: Span;
  signed: Span;
}

const toSpan = ([start, end]: number[]): Span => ({ start: Math.round(start * 1000), end: Math.round(end * 1000) });
const createLine = (text: string, spoken: number[], signed: number[]): SampleLine => ({
  text,
  spoken: toSpan(spoken),
  signed: toSpan(signed),
});

/** Never signed: the figure rests while it plays. */
export const MUSIC_LINE = createLine('[music]', [19.6, 22.6], [21.6, 24.6]);

export const SAMPLE_LINES = [
  createLine('Welcome to Signcue.', [0.6, 2.4], [2.0, 4.2]),
  createLine('This figure is only a drawing.', [3.4, 5.8], [5.3, 8.2]),
  createLine('Subtitles follow the voice.', [7.0, 9.2], [9.3, 11.9]),
  createLine('The signing comes later.', [9.4, 11.4], [12.0, 14.5]),
  createLine('Signcue watches the hands,', [13.0, 15.3], [15.8, 18.2]),
  createLine('and moves each cue to its signs.', [15.3, 18.0], [18.2, 21.0]),
  MUSIC_LINE,
  createLine('Check the doubtful cues first.', [23.4, 25.8], [25.2, 28.1]),
  createLine('Drag an edge to fix a cue.', [28.0, 30.2], [29.2, 31.9]),
  createLine('Then export your subtitles.', [31.2, 33.2], [33.0, 35.6]),
  createLine('Your video stays on your computer.', [34.2, 36.9], [36.7, 39.9]),
  createLine('Now try your own video.', [38.4, 40.4], [41.0, 43.6]),
];

export const SIGNED_LINES = SAMPLE_LINES.filter((line) => line !== MUSIC_LINE);
