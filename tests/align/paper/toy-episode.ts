import { SeededRandom } from '../../../src-shared/random';
import { shiftSpan } from '../../../src-shared/span';

/** Cues with pauses between them, spoken `lagMs` before they are signed. The first of two features shows signing. */
export function createToyEpisode(seed, { cueCount = 20, lagMs = 1000 } = {}) {
  const random = new SeededRandom(seed);
  let end = 6000;
  const cues = Array.from({ length: cueCount }, () => {
    const start = end + 160 * (4 + random.nextInt(10));
    end = start + 160 * (10 + random.nextInt(25));
    const speech = { start: start + random.nextInt(1200) - 600, end: end + random.nextInt(1200) - 600 };
    const text = `This is the ${random.pick(['red', 'green', 'blue'])} one.`;
    return { text, truth: { start, end }, prior: shiftSpan(speech, -lagMs) };
  });
  const rows = end / 160 + 25.5;
  const isSigning = (row) => cues.some(({ truth }) => truth.start <= 160 * (row + 1) && 160 * (row + 1) < truth.end);
  const data = new Float32Array(2 * Math.floor(rows)).map((_, index) =>
    index % 2 ? 1 : isSigning(index / 2) ? 1 : -1,
  );
  return { video: { durationMs: 160 * rows, features: { data, shape: [data.length / 2, 2] } }, cues };
}

export const removeGroundTruth = ({ video, cues }) => ({
  video,
  cues: cues.map(({ text, prior }) => ({ text, prior })),
});
