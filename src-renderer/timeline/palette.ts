import { MediaQuery } from 'svelte/reactivity';

const TOKENS = [
  'font',
  'surface',
  'ground',
  'line',
  'line-strong',
  'ink',
  'ink-soft',
  'accent',
  'on-accent',
  'accent-soft',
  'accent-mid',
  'prior',
  'trace',
  'doubt',
  'doubt-soft',
  'doubt-mid',
] as const;

export type CanvasPalette = Record<(typeof TOKENS)[number], string>;

const dark = new MediaQuery('prefers-color-scheme: dark');
const palettes: Partial<Record<string, CanvasPalette>> = {};

/** Returns the design tokens for canvas drawing. Reactive: callers run again when the theme changes. */
export function getPalette(): CanvasPalette {
  return (palettes[`${dark.current}`] ??= Object.fromEntries(
    TOKENS.map((token) => [token, getComputedStyle(document.documentElement).getPropertyValue(`--${token}`)]),
  ) as CanvasPalette);
}
