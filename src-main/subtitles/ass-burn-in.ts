import type { BurnInLayout, BurnInStyle } from '../../src-shared/burn-in';

/** What libass assumes for a script that names no resolution. */
const DEFAULT_RESOLUTION = { X: 384, Y: 288 };
/** Border style 4 draws a box. The first byte of `color` is its transparency. */
const BACKGROUNDS: Record<BurnInStyle['background'], { borderStyle: number; color: string; width: number }> = {
  outline: { borderStyle: 1, color: '&H00000000', width: 1 / 16 },
  translucent: { borderStyle: 4, color: '&H60000000', width: 1 / 8 },
  solid: { borderStyle: 4, color: '&H00000000', width: 1 / 8 },
};

/** `column` is in lower case, and undefined for a field that the Format line does not name. */
function mapStyleFields(
  script: string,
  mapField: (column: string | undefined, field: string) => string | number,
): string {
  let columns: string[] = [];
  return script.replace(/^(Format|Style)\s*:(.*)$/gim, (line, key: string, list: string) => {
    const fields = list.split(',').map((field) => field.trim());
    if (key.toLowerCase() === 'style')
      return `Style: ${fields.map((field, index) => mapField(columns[index], field)).join(',')}`;
    columns = fields.map((name) => name.toLowerCase());
    return line;
  });
}

/** Sets the size, position and background of every style in an ASS or SSA `script`. Overrides in its cues stay. */
export function applyBurnInStyle(script: string, { background }: BurnInStyle, layout: BurnInLayout): string {
  const [width, height] = (['X', 'Y'] as const).map(
    (axis) => Number(new RegExp(`^PlayRes${axis}\\s*:\\s*(\\d+)`, 'im').exec(script)?.[1]) || DEFAULT_RESOLUTION[axis],
  );
  const topAlignment = /^\s*\[V4 Styles\]/im.test(script) ? 6 : 8;
  const { borderStyle, color, width: borderWidth } = BACKGROUNDS[background];
  const fontSize = layout.lineHeight * height;
  const values: Record<string, string | number> = {
    fontsize: fontSize.toFixed(2),
    borderstyle: borderStyle,
    outline: (borderWidth * fontSize).toFixed(2),
    shadow: 0,
    // With border style 4, libass fills one box around all lines with the back colour, and still draws an outline.
    outlinecolour: borderStyle === 4 ? '&HFF000000' : color,
    backcolour: color,
    alignment: layout.isTop ? topAlignment : 2,
    marginl: Math.round(layout.leftMargin * width),
    marginr: Math.round(layout.rightMargin * width),
    marginv: Math.round(layout.verticalMargin * height),
  };
  return mapStyleFields(script, (column, field) => values[column ?? ''] ?? field);
}

/** Replaces the colours of the styles and override tags in an ASS or SSA `script`. `mapColor` takes RGB in [0, 255]. */
export function mapScriptColors(script: string, mapColor: (rgb: number[]) => number[]): string {
  // A colour is the integer 0xAABBGGRR. SSA writes it in decimal.
  const mapValue = (value: number): string => {
    const rgb = mapColor([0, 8, 16].map((shift) => (value >>> shift) & 0xff));
    const digits = Buffer.from([value >>> 24, ...rgb.toReversed()]).toString('hex');
    return `&H${digits.toUpperCase()}`;
  };
  const parseValue = (field: string) => (/^&H/i.test(field) ? parseInt(field.slice(2), 16) : Number(field));
  return mapStyleFields(script, (column, field) =>
    column?.endsWith('colour') ? mapValue(parseValue(field)) : field,
  ).replace(/\{[^{}\n]*\}/g, (block) =>
    block.replace(/(\\[1-4]?c)&H([\da-f]+)/gi, (_, tag, digits) => `${tag}${mapValue(parseInt(digits, 16))}`),
  );
}
