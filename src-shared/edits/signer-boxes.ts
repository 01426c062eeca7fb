import type { Span } from '../span';
import type { NormalizedBox, SignerBox } from '../track';

/**
 * Assigns `box` to an interval, trimming the boxes that overlap it. Without `box`, the interval reverts to automatic
 * tracking.
 */
export function setSignerBox(boxes: readonly SignerBox[], { start, end }: Span, box?: NormalizedBox): SignerBox[] {
  const before = boxes.map((other) => ({ ...other, end: Math.min(other.end, start) }));
  const after = boxes.map((other) => ({ ...other, start: Math.max(other.start, end) }));
  return [...before, ...(box ? [{ start, end, box }] : []), ...after].filter(
    (signerBox) => signerBox.end > signerBox.start,
  );
}
