/** The eight colours of teletext, in the order of its codes. WebVTT has them as classes. */
export const BASIC_COLORS = {
  black: '#000000',
  red: '#ff0000',
  lime: '#00ff00',
  yellow: '#ffff00',
  blue: '#0000ff',
  magenta: '#ff00ff',
  cyan: '#00ffff',
  white: '#ffffff',
};

const NAMED_COLORS = new Map(
  Object.entries({
    ...BASIC_COLORS,
    aqua: BASIC_COLORS.cyan,
    fuchsia: BASIC_COLORS.magenta,
    gray: '#808080',
    green: '#008000',
    maroon: '#800000',
    navy: '#000080',
    olive: '#808000',
    orange: '#ffa500',
    purple: '#800080',
    silver: '#c0c0c0',
    teal: '#008080',
  }),
);

const toHexByte = (value: string): string => (Number(value) & 0xff).toString(16).padStart(2, '0');

/** Returns `#rrggbb`. White is the default in every player, so it returns undefined. */
export function parseColor(text: string | undefined): string | undefined {
  if (!text) return undefined;
  const value = text.trim().toLowerCase();
  const digits =
    /^#?([\da-f]{6})(?:[\da-f]{2})?$/.exec(value)?.[1] ??
    /^#([\da-f]{3})$/.exec(value)?.[1].replace(/./g, '$&$&') ??
    /^rgba?\( *(\d+), *(\d+), *(\d+)/.exec(value)?.slice(1).map(toHexByte).join('');
  const color = digits ? `#${digits}` : NAMED_COLORS.get(value);
  return color === BASIC_COLORS.white ? undefined : color;
}
