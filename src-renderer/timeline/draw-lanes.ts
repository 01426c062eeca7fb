import {
  isUnsigned,
  getCueSpan,
  getPlainText,
  isConfirmed,
  isDraft,
  SPAN_LANES,
  getUserText,
  type Cue,
  type SpanLane,
} from '../../src-shared/cue';
import { isLowConfidenceCue } from '../../src-shared/review';
import type { Span } from '../../src-shared/span';
import type { CanvasPalette } from './palette';
import { timeToX, type DrawContext, type TimeScale } from './draw-context';
import type { TimelineRow, TimelineLayout } from './rows';

/** A span narrower than this is a plain bar. */
const DETAIL_WIDTH = 8;
const MAX_LINKED_CUES = 250;
const MARK_WIDTH = 14;
const ELLIPSIS_WIDTH = 10;

interface SpanStyle {
  fill?: keyof CanvasPalette;
  stroke?: keyof CanvasPalette;
  textColor?: keyof CanvasPalette;
  dashed?: boolean;
  /** A symbol with the same meaning as the colour, for accessibility. */
  mark?: string;
}

const SPAN_STYLES = {
  prior: { fill: 'prior', textColor: 'ink-soft' },
  predicted: { fill: 'accent-soft', stroke: 'accent-mid', textColor: 'ink' },
  lowConfidence: { fill: 'doubt-soft', stroke: 'doubt-mid', textColor: 'ink', mark: '?' },
  draft: { fill: 'accent-soft', stroke: 'accent-mid', textColor: 'ink', dashed: true, mark: '≈' },
  lowConfidenceDraft: { fill: 'doubt-soft', stroke: 'doubt-mid', textColor: 'ink', dashed: true, mark: '?' },
  confirmed: { fill: 'accent', textColor: 'on-accent', mark: '✓' },
  moved: { fill: 'accent-mid', textColor: 'ink' },
  unsigned: { stroke: 'line-strong', textColor: 'ink-soft', dashed: true, mark: '⊘' },
  /** The current span of a cue that was not edited. */
  unedited: { stroke: 'trace', dashed: true },
} satisfies Record<string, SpanStyle>;

function getSpanStyle(cue: Cue, lane: SpanLane): SpanStyle {
  if (lane === 'prior') return SPAN_STYLES.prior;
  if (lane === 'edited' && !cue.edited) return SPAN_STYLES.unedited;
  if (isUnsigned(cue)) return SPAN_STYLES.unsigned;
  if (isDraft(cue)) return isLowConfidenceCue(cue) ? SPAN_STYLES.lowConfidenceDraft : SPAN_STYLES.draft;
  if (lane === 'predicted') return isLowConfidenceCue(cue) ? SPAN_STYLES.lowConfidence : SPAN_STYLES.predicted;
  return isConfirmed(cue) ? SPAN_STYLES.confirmed : SPAN_STYLES.moved;
}

export const getLaneSpan = (cue: Cue, lane: SpanLane): Span | undefined =>
  lane === 'edited' ? getCueSpan(cue) : cue[lane];

const characterWidths = new Map<string, number>();

/**
 * Truncates `text` to `maxWidth` by summing cached character widths, which is accurate enough and much faster than
 * measuring each prefix.
 */
function truncateText(context: CanvasRenderingContext2D, text: string, maxWidth: number): string {
  let [prefix, width, fittingPrefix] = ['', 0, ''];
  for (const character of text.replaceAll('\n', ' ')) {
    if (!characterWidths.has(character)) characterWidths.set(character, context.measureText(character).width);
    width += characterWidths.get(character) as number;
    if (width > maxWidth) return fittingPrefix && `${fittingPrefix.trimEnd()}…`;
    prefix += character;
    if (width <= maxWidth - ELLIPSIS_WIDTH) fittingPrefix = prefix;
  }
  return prefix;
}

function drawLabel(
  { context, colors }: DrawContext,
  text: string,
  style: SpanStyle,
  left: number,
  right: number,
  centerY: number,
) {
  const maxWidth = right - left - 12;
  if (!style.textColor || maxWidth < 6) return;
  context.fillStyle = colors[style.textColor];
  const indent = style.mark ? MARK_WIDTH : 0;
  if (style.mark) context.fillText(style.mark, left + 6, centerY + 1);
  const line = truncateText(context, text, maxWidth - indent);
  // The isolate lays right-to-left text out in its own direction.
  if (line) context.fillText(`\u2068${line}\u2069`, left + 6 + indent, centerY + 1, maxWidth - indent);
}

/** Collects narrow spans by pixel, so that thousands of cues cost no more to paint than the lane is wide. */
class BarBuffer {
  private readonly columns: (keyof CanvasPalette | undefined)[] = [];

  addBar(color: keyof CanvasPalette, left: number, right: number): void {
    for (let x = Math.max(left, 0); x < right; x++)
      if (this.columns[x] !== 'doubt-mid' || color === 'accent') this.columns[x] = color;
  }

  draw({ context, colors }: DrawContext, { top, height }: TimelineRow): void {
    for (let from = 0, x = 1; x <= this.columns.length; x++) {
      const color = this.columns[from];
      if (this.columns[x] === color) continue;
      if (color) {
        context.fillStyle = colors[color];
        context.fillRect(from, top, x - from, height);
      }
      from = x;
    }
  }
}

function drawSpan(
  drawContext: DrawContext,
  scale: TimeScale,
  rows: TimelineLayout,
  cue: Cue,
  lane: SpanLane,
  isSelected: boolean,
  bars: BarBuffer,
): void {
  const { context, colors } = drawContext;
  const span = getLaneSpan(cue, lane);
  if (!span || span.end < scale.start || span.start > scale.end) return;
  const style = getSpanStyle(cue, lane);
  const { top, height } = rows[lane];
  const left = Math.round(Math.max(timeToX(scale, span.start), -8));
  const right = Math.round(Math.min(timeToX(scale, span.end), drawContext.width + 8));
  if (right - left < DETAIL_WIDTH) {
    if (style === SPAN_STYLES.unedited && !isSelected) return;
    return bars.addBar(
      isSelected ? 'accent' : (style.stroke ?? style.fill ?? 'line'),
      left,
      Math.max(left + 1, right - 1),
    );
  }
  context.beginPath();
  context.roundRect(left + 0.5, top + 0.5, right - left - 2, height - 1, 4);
  context.fillStyle = colors[style.fill ?? 'surface'];
  context.fill();
  const stroke = isSelected ? (style === SPAN_STYLES.confirmed ? 'ink' : 'accent') : style.stroke;
  if (stroke) {
    context.strokeStyle = colors[stroke];
    context.lineWidth = isSelected ? 2 : 1;
    context.setLineDash(style.dashed ? [4, 3] : []);
    context.stroke();
  }
  const text = lane === 'prior' && isDraft(cue) ? (getUserText(cue) ?? '') : getPlainText(cue);
  drawLabel(drawContext, text, style, Math.max(left, 0), Math.min(right, drawContext.width), top + height / 2);
}

function drawLinks(
  { context, colors }: DrawContext,
  scale: TimeScale,
  rows: TimelineLayout,
  cue: Cue,
  isSelected: boolean,
): void {
  const lanes = SPAN_LANES.filter((lane) => cue[lane] ?? (isSelected && lane === 'edited'));
  context.fillStyle = colors[isSelected ? 'accent-mid' : 'ground'];
  context.globalAlpha = isSelected ? 0.55 : 1;
  for (let index = 1; index < lanes.length; index++) {
    const [above, below] = [lanes[index - 1], lanes[index]];
    const [from, to] = [getLaneSpan(cue, above), getLaneSpan(cue, below)] as Span[];
    const [top, bottom] = [rows[above].top + rows[above].height, rows[below].top];
    context.beginPath();
    context.moveTo(timeToX(scale, from.start) + 2, top);
    context.lineTo(timeToX(scale, from.end) - 3, top);
    context.lineTo(timeToX(scale, to.end) - 3, bottom);
    context.lineTo(timeToX(scale, to.start) + 2, bottom);
    context.fill();
    if (isSelected) continue;
    context.beginPath();
    context.moveTo(timeToX(scale, from.start) + 2, top);
    context.lineTo(timeToX(scale, to.start) + 2, bottom);
    context.strokeStyle = colors['line-strong'];
    context.stroke();
  }
  context.globalAlpha = 1;
}

export function drawLanes(
  drawContext: DrawContext,
  scale: TimeScale,
  rows: TimelineLayout,
  cues: readonly Cue[],
  selected: ReadonlySet<number>,
): void {
  const isVisible = (span?: Span) => span && span.end >= scale.start && span.start <= scale.end;
  const visible = cues.filter((cue) => isVisible(cue.prior) || isVisible(cue.predicted) || isVisible(cue.edited));
  drawContext.context.lineWidth = 1;
  drawContext.context.font = `12px ${drawContext.colors.font}`;
  const unselectedCues = visible.filter((cue) => !selected.has(cue.id));
  const selectedCues = visible.filter((cue) => selected.has(cue.id));
  if (visible.length <= MAX_LINKED_CUES)
    for (const cue of [...unselectedCues, ...selectedCues])
      drawLinks(drawContext, scale, rows, cue, selected.has(cue.id));
  for (const lane of SPAN_LANES) {
    const bars = new BarBuffer();
    // Selected cues are drawn last, so that they are on top.
    for (const cue of unselectedCues) drawSpan(drawContext, scale, rows, cue, lane, false, bars);
    for (const cue of selectedCues) drawSpan(drawContext, scale, rows, cue, lane, true, bars);
    bars.draw(drawContext, rows[lane]);
  }
}
