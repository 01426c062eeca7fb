/** Replaces control characters with spaces. In a file name they could break a line or inject terminal escapes. */
export const stripControlCharacters = (text: string): string => text.replaceAll(/\p{Cc}/gu, ' ');

/** Pads the cells so that the columns align. */
export function formatTable(rows: string[][]): string {
  const cells = rows.map((row) => row.map(stripControlCharacters));
  const widths = cells[0].map((_, column) =>
    cells.reduce((maxWidth, row) => Math.max(maxWidth, row[column].length), 0),
  );
  const formatRow = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column])).join('  ');
  return cells.map((row) => `${formatRow(row).trimEnd()}\n`).join('');
}
