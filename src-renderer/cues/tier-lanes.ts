export const TIER_LANE_HEIGHT = 20;

/** Half of a fourth lane shows that there are more to scroll to. */
const MAX_VISIBLE_LANES = 3.5;

export const getTierLanesHeight = (tierCount: number): number =>
  TIER_LANE_HEIGHT * Math.min(tierCount, MAX_VISIBLE_LANES);
