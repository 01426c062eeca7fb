import { stringify } from 'csv-stringify/sync';
import type { TextCue } from '../../src-shared/subtitles';

/** The byte order mark makes Excel read UTF-8. A text that a spreadsheet would run as a formula gets an apostrophe. */
export const writeCsv = (cues: TextCue[]): string =>
  stringify(
    cues.map((cue) => [cue.start, cue.end, cue.text]),
    { header: true, columns: ['start', 'end', 'text'], bom: true, escape_formulas: true },
  );

export const writeJson = (cues: TextCue[]): string =>
  `${JSON.stringify(
    cues.map((cue) => ({ start: cue.start, end: cue.end, text: cue.text })),
    null,
    2,
  )}\n`;
