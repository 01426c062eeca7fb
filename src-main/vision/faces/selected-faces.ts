// Applies the user's choice of people to keep or hide. As for the signer, position proves nothing: a face is kept only
// where it matches the appearance of the face that was selected.
import type { FaceSelection, FaceTracks } from '../../../src-shared/faces';
import type { Span } from '../../../src-shared/span';
import { getDistance } from '../detectors/region';
import { matchAppearance } from './appearance-match';
import { fitAppearanceModel, type AppearanceModel } from './appearance-model';
import { buildFaceSequences, type FaceSample } from './face-sequences';

/** The appearance is fitted within these radii of the selected frame, until a fit matches that frame. */
const FIT_RADII_MS = [5000, 1000];

interface SelectedSample {
  sequence: FaceSample[];
  index: number;
}

const fitSamples = (samples: FaceSample[]): AppearanceModel =>
  fitAppearanceModel(samples.map(({ descriptor }) => descriptor));

const isConcurrent = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

/** The face nearest to the selected point at the selected time, if it is within one face width. */
function findSelectedSample(sequences: FaceSample[][], selection: FaceSelection): SelectedSample | undefined {
  return sequences
    .map((sequence) => ({
      sequence,
      index: sequence.findIndex(({ start, end }) => start <= selection.time && selection.time < end),
    }))
    .filter(({ index }) => index >= 0)
    .map((candidate) => {
      const { face } = candidate.sequence[candidate.index];
      return { ...candidate, distance: getDistance(face, selection) / face.width };
    })
    .filter(({ distance }) => distance < 1)
    .sort((a, b) => a.distance - b.distance)[0];
}

/** Undefined if no fit matches the selected sample, as in the middle of a fade. */
function fitSelectedAppearance({ sequence, index }: SelectedSample, videoSpan: Span): AppearanceModel | undefined {
  const selected = sequence[index];
  return FIT_RADII_MS.values()
    .map((radiusMs) =>
      sequence.filter(
        ({ start, face }) => face.track === selected.face.track && Math.abs(start - selected.start) <= radiusMs,
      ),
    )
    .map(fitSamples)
    .find((model) => matchAppearance(model, sequence, videoSpan).isMatch[index]);
}

function findSamplesToKeep(sequences: FaceSample[][], selected: SelectedSample, videoSpan: Span): FaceSample[] {
  const model = fitSelectedAppearance(selected, videoSpan);
  if (!model) return [];
  const candidates = sequences
    .map((sequence) => {
      const { isVerified } = matchAppearance(model, sequence, videoSpan);
      const span = { start: sequence[0].start, end: sequence[sequence.length - 1].end };
      return { sequence, span, verified: sequence.filter((_, index) => isVerified[index]) };
    })
    .filter(({ sequence, verified }) => verified.length > 0 || sequence === selected.sequence);
  // One person cannot be in two positions at once. Of two such matches, only the selected face is certain.
  return candidates
    .filter(
      (candidate) =>
        candidate.sequence === selected.sequence ||
        !candidates.some((other) => other !== candidate && isConcurrent(other.span, candidate.span)),
    )
    .flatMap(({ verified }) => verified);
}

/** The selected face's whole track, and every match that is not on screen together with it. */
function findSamplesToHide(sequences: FaceSample[][], selected: SelectedSample, videoSpan: Span): FaceSample[] {
  const selectedSample = selected.sequence[selected.index];
  const model = fitSelectedAppearance(selected, videoSpan);
  return sequences
    .filter(
      (sequence) => sequence === selected.sequence || !sequence.some((sample) => isConcurrent(sample, selectedSample)),
    )
    .flatMap((sequence) => {
      const isMatch = model ? matchAppearance(model, sequence, videoSpan).isMatch : [];
      return sequence.filter(({ face }, index) => isMatch[index] || face.track === selectedSample.face.track);
    });
}

/** Returns `faces.unblurredTrackIds` after `selections`, of which a later one overrides an earlier one. */
export function applyFaceSelections(faces: FaceTracks, selections: FaceSelection[], durationMs: number): number[] {
  if (selections.length === 0) return faces.unblurredTrackIds;
  const sequences = buildFaceSequences(faces, durationMs);
  const videoSpan = { start: faces.times[0], end: durationMs };
  const unblurredRows = new Set(faces.unblurredTrackIds);
  for (const selection of selections) {
    const selected = findSelectedSample(sequences, selection);
    if (!selected) continue;
    const samples = (selection.isKept ? findSamplesToKeep : findSamplesToHide)(sequences, selected, videoSpan);
    for (const rowIndex of samples.flatMap(({ rowIndices }) => rowIndices))
      unblurredRows[selection.isKept ? 'add' : 'delete'](rowIndex);
  }
  return [...unblurredRows].sort((a, b) => a - b);
}
