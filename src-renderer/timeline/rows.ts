import { SPAN_LANES, type SpanLane } from '../../src-shared/cue';
import { clamp } from '../../src-shared/numbers';
import { AUTO_TIMELINE_HEIGHT } from '../../src-shared/settings';

export interface TimelineRow {
  top: number;
  height: number;
}

export type TimelineLayout = Record<'ruler' | 'signer' | 'hands' | 'sound' | SpanLane, TimelineRow>;

const RULER_HEIGHT = 18;
/** Below this `height` the thumbnails are left out, so that the lanes stay readable. */
const MIN_HEIGHT_FOR_THUMBNAILS = 175;

/** The user's `storedHeight` or, until they resize the timeline, a quarter of `windowHeight`. */
export const getTimelineHeight = (storedHeight: number, windowHeight: number): number =>
  storedHeight === AUTO_TIMELINE_HEIGHT ? clamp(Math.round(0.25 * windowHeight) - 8, 160, 260) : storedHeight;

/** Divides `height` among the rows by weight. The gap above each lane holds the lines that link a cue's spans. */
export function computeTimelineLayout(height: number, hasAudio: boolean): TimelineLayout {
  const weights = {
    signer: [0, height < MIN_HEIGHT_FOR_THUMBNAILS ? 0 : 42],
    hands: [2, 42],
    sound: hasAudio ? [2, 16] : [0, 0],
    prior: [3, 20],
    predicted: [8, 22],
    edited: [6, 22],
  };
  const unit =
    Math.max(0, height - RULER_HEIGHT - 4) /
    Object.values(weights).reduce((total, [gap, weight]) => total + gap + weight, 0);
  const rows = { ruler: { top: 0, height: RULER_HEIGHT } } as TimelineLayout;
  let bottom = RULER_HEIGHT;
  for (const [name, [gap, weight]] of Object.entries(weights)) {
    const row = { top: Math.round(bottom + gap * unit), height: Math.round(weight * unit) };
    rows[name as keyof TimelineLayout] = row;
    bottom = row.top + row.height;
  }
  return rows;
}

export const findLane = (rows: TimelineLayout, y: number): SpanLane | undefined =>
  SPAN_LANES.find((lane) => y >= rows[lane].top - 3 && y <= rows[lane].top + rows[lane].height + 3);
