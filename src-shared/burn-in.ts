import type { NormalizedBox } from './track';

export const BURN_IN_SIZES = ['small', 'medium', 'large'] as const;
export const BURN_IN_POSITIONS = ['auto', 'bottom', 'top', 'below'] as const;
export const BURN_IN_BACKGROUNDS = ['outline', 'translucent', 'solid'] as const;

export interface BurnInStyle {
  size: (typeof BURN_IN_SIZES)[number];
  /** `auto` avoids the signer. `below` scales the frame down, and draws the captions in a black band under it. */
  position: (typeof BURN_IN_POSITIONS)[number];
  background: (typeof BURN_IN_BACKGROUNDS)[number];
}

export const DEFAULT_BURN_IN_STYLE: BurnInStyle = { size: 'medium', position: 'auto', background: 'outline' };

/** Lengths are fractions of the frame's width or height. */
export interface BurnInLayout {
  lineHeight: number;
  isTop: boolean;
  leftMargin: number;
  rightMargin: number;
  verticalMargin: number;
  /** Below 1, the video is scaled down to leave a band at the bottom. */
  videoScale: number;
}

const LINE_HEIGHTS = { small: 12 / 288, medium: 16 / 288, large: 21 / 288 };
const SIDE_MARGIN = 10 / 384;
const VERTICAL_MARGIN = 10 / 288;
/** The mean advance of a Latin character, in line heights. An East Asian one takes twice that. */
const CHARACTER_WIDTH = 0.5;
const WIDE_CHARACTERS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;
/** The narrowest free area, as a fraction of the frame's width, that takes captions beside the signer. */
const MIN_FREE_WIDTH = 0.5;
const MAX_BAND_HEIGHT = 0.4;

/** Estimates the most lines that any of `texts` takes when it is wrapped to `width` line heights. */
function estimateMaxLineCount(texts: string[], width: number): number {
  const countWrappedLines = (line: string): number =>
    Math.max(1, Math.ceil((line.replace(WIDE_CHARACTERS, '__').length * CHARACTER_WIDTH) / width));
  const countLines = (text: string): number =>
    text.split('\n').reduce((total, line) => total + countWrappedLines(line), 0);
  return texts.reduce((max, text) => Math.max(max, countLines(text)), 1);
}

/**
 * One layout for the whole video, so that the captions do not jump. With `auto` it is the first of these that is clear
 * of `signerBoxes`: the bottom, the bottom beside the signer, and a band below the video.
 */
export function computeBurnInLayout(
  { size, position }: BurnInStyle,
  aspect: number,
  texts: string[],
  signerBoxes: NormalizedBox[],
): BurnInLayout {
  const lineHeight = LINE_HEIGHTS[size] * Math.min(1, aspect);
  const textHeight = lineHeight * estimateMaxLineCount(texts, ((1 - 2 * SIDE_MARGIN) * aspect) / lineHeight);
  const layout = {
    lineHeight,
    isTop: position === 'top',
    leftMargin: SIDE_MARGIN,
    rightMargin: SIDE_MARGIN,
    verticalMargin: VERTICAL_MARGIN,
    videoScale: 1,
  };
  if (position === 'bottom' || position === 'top') return layout;
  if (position === 'auto') {
    if (signerBoxes.every(({ y, height }) => y + height <= 1 - VERTICAL_MARGIN - textHeight)) return layout;
    const freeLeft = signerBoxes.reduce((min, { x }) => Math.min(min, x), 1);
    const freeRight = signerBoxes.reduce((min, { x, width }) => Math.min(min, 1 - x - width), 1);
    if (freeLeft >= MIN_FREE_WIDTH) return { ...layout, rightMargin: 1 - freeLeft + SIDE_MARGIN };
    if (freeRight >= MIN_FREE_WIDTH) return { ...layout, leftMargin: 1 - freeRight + SIDE_MARGIN };
  }
  return { ...layout, videoScale: 1 - Math.min(textHeight + 1.5 * VERTICAL_MARGIN, MAX_BAND_HEIGHT) };
}

export interface BurnInPreview {
  jpeg: Uint8Array<ArrayBuffer>;
  /** The signer has not been tracked yet, so the export may choose another position. */
  isPositionPending: boolean;
}
