import { clamp } from '../../../src-shared/numbers';
import { estimateBodyFromFace, isFaceOfBody } from '../detectors/body';
import { detectFaces, tileImage } from '../detectors/faces';
import type { LandmarkNetworks } from '../detectors/networks';
import { ChangeDetector } from '../detectors/change-detector';
import { findInsetFocus, isFocusValid, type InsetFocus } from './inset-focus';
import { PersonTracker, type TrackingMode } from './person-tracker';
import type { RotatedRegion } from '../detectors/region';
import type { YuvImage } from '../detectors/yuv-crop';

export interface SignerCandidate {
  id: number;
  person: PersonTracker;
  /** Exponential moving averages of the activity of raised hands, with the time constants in TIME_CONSTANTS_MS. */
  recentSigning: number;
  longTermSigning: number;
}

const MAX_PEOPLE = 4;
const TIME_CONSTANTS_MS = { recentSigning: 1500, longTermSigning: 20_000 };
const SIGNING_ACTIVITY = 0.25;
/** In shoulder widths below the neck. Signing is at the chest and face, and a presenter's gestures are mostly lower. */
const SIGNING_DEPTH = { full: 0.5, none: 0.9 };
const MIN_SIGNING_WEIGHT = 0.2;
/** Hands are tracked for those within this of the leader's long-term signing, or with this fraction of the recent. */
const RIVAL_THRESHOLDS = { longTermMargin: 0.02, recentFraction: 0.9 };
/** Intervals between detection passes for new people. */
const SEARCH_INTERVALS_MS = { whileSigning: 8000, whileIdle: 1500, whileEmpty: 400, forSmallPeople: 4000 };
const TILE_FRACTIONS = { normal: 1, small: 0.45 };
/** A hand may occlude the face of a person just lost, so detection runs on every frame for this long. */
const REACQUISITION_MS = 400;

function updateAverages(candidate: SignerCandidate, elapsedMs: number): void {
  const { activity, wristDepth } = candidate.person;
  const { full, none } = SIGNING_DEPTH;
  const signing = activity * clamp((none - wristDepth) / (none - full), MIN_SIGNING_WEIGHT, 1);
  for (const key of ['recentSigning', 'longTermSigning'] as const) {
    candidate[key] += (signing - candidate[key]) * (1 - Math.exp(-elapsedMs / TIME_CONSTANTS_MS[key]));
  }
}

function chooseTrackingMode(candidate: SignerCandidate, leader: SignerCandidate): TrackingMode {
  const { longTermMargin, recentFraction } = RIVAL_THRESHOLDS;
  const isRival =
    candidate.longTermSigning >= leader.longTermSigning - longTermMargin ||
    candidate.recentSigning > Math.max(recentFraction * leader.recentSigning, SIGNING_ACTIVITY / 2);
  return isRival ? 'withHands' : 'bodyOnly';
}

const compareBySigning = (a: SignerCandidate, b: SignerCandidate): number => b.longTermSigning - a.longTermSigning;

/** Tracks every possible signer: body and hands for those who sign most, and only the body for the others. */
export class MultiPersonTracker {
  candidates: SignerCandidate[] = [];
  /** While it is set, no one else is tracked, and `update` reads only its bounds of the image. */
  focus?: InsetFocus;
  private nextId = 0;
  private time = -Infinity;
  private lastSearchTimes = { normal: -Infinity, small: -Infinity };
  private lostAt = -Infinity;
  /** Each tile as it was last searched. */
  private readonly searchedTiles = new Map<string, ChangeDetector>();

  constructor(private readonly networks: LandmarkNetworks) {}

  /** Processes the next frame. A focus can start only with `allowsFocus`. */
  async update(image: YuvImage, time: number, allowsFocus: boolean): Promise<void> {
    const elapsed = time - this.time;
    this.time = time;
    const [leader] = this.candidates.toSorted(compareBySigning);
    const arePresent = await Promise.all(
      this.candidates.map((candidate) => candidate.person.update(image, time, chooseTrackingMode(candidate, leader))),
    );
    if (arePresent.includes(false)) this.searchedTiles.clear();
    this.candidates = this.candidates.filter((_, index) => arePresent[index]);
    if (leader && !this.candidates.includes(leader)) this.lostAt = time;
    for (const candidate of this.candidates) updateAverages(candidate, elapsed);
    if (this.focus) {
      if (!isFocusValid(this.focus, this.candidates)) this.endFocus();
    } else if (this.isSearchDue()) await this.detectPeople(image);
    else if (allowsFocus) this.startFocus(image);
  }

  private startFocus({ height }: YuvImage): void {
    const [leader, ...others] = this.candidates.toSorted(compareBySigning);
    this.focus = leader && findInsetFocus(leader, others, height);
    if (this.focus) this.candidates = [leader];
  }

  /** The next frame is whole, and is searched for the people who were not tracked. */
  private endFocus(): void {
    this.focus = undefined;
    this.searchedTiles.clear();
    this.lastSearchTimes = { normal: -Infinity, small: -Infinity };
  }

  private isAnyoneSigning(): boolean {
    return this.candidates.some(({ recentSigning }) => recentSigning > SIGNING_ACTIVITY);
  }

  private isSearchDue(): boolean {
    if (this.time - this.lostAt < REACQUISITION_MS) return true;
    const { whileSigning, whileIdle, whileEmpty } = SEARCH_INTERVALS_MS;
    const intervalMs = this.candidates.length === 0 ? whileEmpty : this.isAnyoneSigning() ? whileSigning : whileIdle;
    return this.time - this.lastSearchTimes.normal >= intervalMs;
  }

  /** Returns the `tiles` that have changed since their last search, and records them as searched. */
  private selectChangedTiles(image: YuvImage, tiles: RotatedRegion[]): RotatedRegion[] {
    return tiles.filter((tile) => {
      const key = [tile.x, tile.y, tile.sideLength].join();
      if (this.searchedTiles.get(key)?.isUnchanged(image)) return false;
      this.searchedTiles.set(key, new ChangeDetector(image, tile, tile.sideLength));
      return true;
    });
  }

  private async detectPeople(image: YuvImage): Promise<void> {
    const { time, networks } = this;
    const regions = tileImage(image, TILE_FRACTIONS.normal);
    const isIdle = !this.isAnyoneSigning();
    if (time - this.lastSearchTimes.small >= SEARCH_INTERVALS_MS.forSmallPeople * (isIdle ? 1 : 5)) {
      regions.push(...tileImage(image, TILE_FRACTIONS.small));
      this.lastSearchTimes.small = time;
    }
    this.lastSearchTimes.normal = time;

    const faces = await detectFaces(networks.face, image, this.selectChangedTiles(image, regions));
    const untrackedFaces = faces.filter(
      (face) => !this.candidates.some(({ person }) => isFaceOfBody(person.body, face)),
    );
    const newCandidates: SignerCandidate[] = [];
    for (const face of untrackedFaces.slice(0, MAX_PEOPLE)) {
      const body = await estimateBodyFromFace(networks.body, image, face);
      if (!body) continue;
      const person = new PersonTracker(networks, body, time);
      await person.update(image, time, 'withHands');
      newCandidates.push({ id: this.nextId++, person, recentSigning: 0, longTermSigning: 0 });
      this.lostAt = -Infinity;
    }
    const retained = this.candidates.sort(compareBySigning).slice(0, Math.max(2, MAX_PEOPLE - newCandidates.length));
    this.candidates = [...retained, ...newCandidates].slice(0, MAX_PEOPLE);
  }
}
