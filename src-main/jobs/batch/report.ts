import { stringify } from 'csv-stringify/sync';
import { describeSubtitles, getRowNotes, rankRows, type BatchRow } from '../../../src-shared/batch';
import { formatTimestamp } from '../../subtitles/timestamps';

const COLUMNS = [
  'name',
  'status',
  'cues',
  'doubtful',
  'worst_cue',
  'worst_start',
  'worst_confidence',
  'worst_text',
  'subtitles',
  'output',
  'notes',
  'step',
];

export function formatCsvReport(rows: BatchRow[]): string {
  const records = rankRows(rows).map((row) => {
    const { cues, doubtful, worst } = row.checking ?? {};
    const worstCue = [worst?.number, worst && formatTimestamp(worst.start), worst?.confidence, worst?.text];
    return [
      row.name,
      row.status,
      cues,
      doubtful,
      ...worstCue,
      describeSubtitles(row),
      row.output,
      getRowNotes(row),
      row.step,
    ];
  });
  return stringify(records, { header: true, columns: COLUMNS, bom: true, escape_formulas: true });
}

/** Scripts depend on these keys, so each is written out. Keys whose value is undefined are omitted. */
function toRowJson(row: BatchRow): object {
  const summary = row.checking;
  const worstCue = summary?.worst;
  return {
    name: row.name,
    step: row.step,
    status: row.status,
    subtitles: row.subtitles,
    track: row.track,
    output: row.output,
    reason: row.reason,
    hint: row.hint,
    checking: summary && {
      cues: summary.cues,
      checked: summary.checked,
      doubtful: summary.doubtful,
      mismatch: summary.mismatch,
      worst: worstCue && {
        number: worstCue.number,
        start: worstCue.start,
        text: worstCue.text,
        confidence: worstCue.confidence,
      },
      warnings: summary.warnings,
    },
  };
}

export const formatJsonReport = (rows: BatchRow[]): string =>
  `${JSON.stringify(rankRows(rows).map(toRowJson), null, 2)}\n`;
