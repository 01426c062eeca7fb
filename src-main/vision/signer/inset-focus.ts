import type { PixelBounds } from '../detectors/crop-geometry';
import { getDistance, type Point2D } from '../detectors/region';
import { getNeck } from '../detectors/body';
import type { SignerCandidate } from './multi-person-tracker';

/** An inset interpreter who is established as the signer. Only `bounds` needs decoding while the focus holds. */
export interface InsetFocus {
  candidate: SignerCandidate;
  neck: Point2D;
  bounds: PixelBounds;
}

/** As a fraction of the frame's height. */
const MAX_INSET_SHOULDER_WIDTH = 0.2;
/** In shoulder widths from the neck. */
const REACH = { sideways: 1.8, up: 1.7, down: 1.9 };
const MAX_DRIFT = 0.4;
/** Thresholds of a candidate's signing. `longTerm` takes about three seconds of it. */
const MIN_SIGNING = { longTerm: 0.07, toStart: 0.4, toContinue: 0.15 };
const MAX_RIVAL_FRACTION = 0.6;

/** Returns a focus on `leader` if that person is small, has been signing, and has no rival among `others`. */
export function findInsetFocus(
  leader: SignerCandidate,
  others: SignerCandidate[],
  frameHeight: number,
): InsetFocus | undefined {
  const { body } = leader.person;
  const { shoulderWidth } = body;
  const isEstablished =
    shoulderWidth < MAX_INSET_SHOULDER_WIDTH * frameHeight &&
    leader.longTermSigning >= MIN_SIGNING.longTerm &&
    leader.recentSigning >= MIN_SIGNING.toStart &&
    others.every(({ recentSigning }) => recentSigning < MAX_RIVAL_FRACTION * leader.recentSigning);
  if (!isEstablished) return undefined;
  const neck = getNeck(body);
  const bounds = {
    left: neck.x - REACH.sideways * shoulderWidth,
    right: neck.x + REACH.sideways * shoulderWidth,
    top: neck.y - REACH.up * shoulderWidth,
    bottom: neck.y + REACH.down * shoulderWidth,
  };
  return { candidate: leader, neck, bounds };
}

/** A focus ends when its person is lost, moves or pauses, as the layout may then have changed. */
export const isFocusValid = ({ candidate, neck }: InsetFocus, candidates: SignerCandidate[]): boolean =>
  candidates.includes(candidate) &&
  candidate.recentSigning >= MIN_SIGNING.toContinue &&
  getDistance(neck, getNeck(candidate.person.body)) < MAX_DRIFT * candidate.person.body.shoulderWidth;
