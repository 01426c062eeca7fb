/** By position, as on a number pad. */
export const POSITIONS: Record<number, { symbol: string; label: string }> = {
  1: { symbol: '↙', label: 'Bottom left' },
  2: { symbol: '↓', label: 'Bottom' },
  3: { symbol: '↘', label: 'Bottom right' },
  4: { symbol: '←', label: 'Middle left' },
  5: { symbol: '•', label: 'Middle' },
  6: { symbol: '→', label: 'Middle right' },
  7: { symbol: '↖', label: 'Top left' },
  8: { symbol: '↑', label: 'Top' },
  9: { symbol: '↗', label: 'Top right' },
};
