// Decides in which frames a face is a signer's. Position proves nothing: the face must match the fixed appearance of a
// person who signs, and that same face track must be seen signing close to that time.
import type { FaceTracks } from '../../../src-shared/faces';
import { lowerBound, sum } from '../../../src-shared/numbers';
import { getSpanDuration, type Span } from '../../../src-shared/span';
import type { LandmarkTrack } from '../../../src-shared/track';
import { matchAppearance } from './appearance-match';
import { fitAppearanceModel } from './appearance-model';
import { buildFaceSequences, type FaceSample } from './face-sequences';
import { getHandActivity, type HandActivity } from './hand-activity';

interface ActivitySample extends FaceSample {
  activity: HandActivity;
}

/**
 * A person signs who reaches every minimum of one row. The fractions are of the time in which the hands move. Over whole
 * videos, signers are high for 0.8 or more of it, and a presenter for about 0.3, but for 0.6 in a burst.
 */
const SIGNING_CRITERIA = [
  { highMs: 1200, highFraction: 0.5, twoHandedFraction: 0.25 },
  { highMs: 8000, highFraction: 0.7, twoHandedFraction: 0 },
];
/** The high activity that anyone but the most active person needs. */
const MIN_LATER_SIGNER_HIGH_MS = 8000;
const MAX_PERSON_COUNT = 16;
/** The hand activity that each run of verified samples needs. */
const MIN_RUN_ACTIVITY_MS = 320;
/** A face is spared for at most this long before or after its hands move. */
const MAX_REST_MS = 5000;

const sumDurations = (samples: Span[]): number => sum(samples.map(getSpanDuration));

const isActive = ({ activity }: ActivitySample): boolean => activity.isActive;

const sumActivity = (samples: ActivitySample[], kind: keyof HandActivity): number =>
  sumDurations(samples.filter(({ activity }) => activity[kind]));

function isSigning(samples: ActivitySample[]): boolean {
  const [activeMs, highMs, twoHandedMs] = (['isActive', 'isHigh', 'isTwoHanded'] as const).map((kind) =>
    sumActivity(samples, kind),
  );
  return SIGNING_CRITERIA.some(
    (min) =>
      highMs >= Math.max(min.highMs, min.highFraction * activeMs) && twoHandedMs >= min.twoHandedFraction * activeMs,
  );
}

/** Groups the active samples by appearance, most frequent first, and gives the verified samples of those who sign. */
function findSignerSamples(sequences: ActivitySample[][], videoSpan: Span): Set<ActivitySample> {
  const signerSamples = new Set<ActivitySample>();
  let unassigned = sequences.flat().filter(isActive);
  for (let personIndex = 0; personIndex < MAX_PERSON_COUNT; personIndex++) {
    const minHighMs = personIndex === 0 ? SIGNING_CRITERIA[0].highMs : MIN_LATER_SIGNER_HIGH_MS;
    if (sumActivity(unassigned, 'isHigh') < minHighMs) break;
    const model = fitAppearanceModel(unassigned.map(({ descriptor }) => descriptor));
    const results = sequences.map((samples) => matchAppearance(model, samples, videoSpan));
    const selectSamples = (key: 'isMatch' | 'isVerified') =>
      sequences.flatMap((samples, index) => samples.filter((_, sampleIndex) => results[index][key][sampleIndex]));

    const matches = new Set(selectSamples('isMatch'));
    const assigned = unassigned.filter((sample) => matches.has(sample));
    if (assigned.length === 0) break;
    unassigned = unassigned.filter((sample) => !matches.has(sample));
    if (sumActivity(assigned, 'isHigh') < minHighMs || !isSigning(assigned)) continue;
    for (const sample of selectSamples('isVerified')) signerSamples.add(sample);
  }
  return signerSamples;
}

/** The runs of consecutive samples that are in `signerSamples` and belong to one track. */
function splitIntoRuns(samples: ActivitySample[], signerSamples: Set<ActivitySample>): ActivitySample[][] {
  const runs: ActivitySample[][] = [];
  samples.forEach((sample, index) => {
    if (!signerSamples.has(sample)) return;
    const previous = samples[index - 1];
    if (signerSamples.has(previous) && previous.face.track === sample.face.track) runs[runs.length - 1].push(sample);
    else runs.push([sample]);
  });
  return runs;
}

function selectNearActivity(run: ActivitySample[]): ActivitySample[] {
  const active = run.filter(isActive);
  if (sumDurations(active) < MIN_RUN_ACTIVITY_MS) return [];
  const activeTimes = active.map(({ start }) => start);
  return run.filter(({ start }) => activeTimes[lowerBound(activeTimes, start - MAX_REST_MS)] <= start + MAX_REST_MS);
}

/** The indices of the face rows that are shown to be a signer's, in ascending order. */
export function findSignerFaceTracks(faces: FaceTracks, signer: LandmarkTrack): number[] {
  const sequences = buildFaceSequences(faces, signer.durationMs)
    .map((samples) =>
      samples.map((sample) => ({ ...sample, activity: getHandActivity(signer, sample.face, sample.start) })),
    )
    .filter((samples) => samples.some(isActive));
  const signerSamples = findSignerSamples(sequences, { start: faces.times[0], end: signer.durationMs });
  return sequences
    .flatMap((samples) => splitIntoRuns(samples, signerSamples))
    .flatMap(selectNearActivity)
    .flatMap(({ rowIndices }) => rowIndices)
    .sort((a, b) => a - b);
}
