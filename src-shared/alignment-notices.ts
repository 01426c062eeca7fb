import type { CoarseSync, EpisodeAlignment } from './alignment';

const MISMATCH_NOTICE =
  'These subtitles do not seem to belong to this video, so their times were left as they were. Check that you chose the right file.';

const NOT_SPOKEN_NOTICE =
  'The words of this script were not found in the speech, so it was timed by the signing alone.';

const FRAME_RATE_PAIRS = [
  [25, 23.976],
  [25, 24],
  [24, 23.976],
];

function formatMinutes(timeMs: number): string {
  const seconds = Math.max(0, Math.round(timeMs / 1000));
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, '0')}`;
}

function describeScale(scale: number): string {
  const [from, to] = FRAME_RATE_PAIRS.flatMap((pair) => [pair, pair.toReversed()]).reduce((best, pair) =>
    Math.abs(pair[0] / pair[1] - scale) < Math.abs(best[0] / best[1] - scale) ? pair : best,
  );
  return `they drifted as if made for ${from} frames a second and played at ${to}`;
}

function describeSync({ source, scale, segments }: CoarseSync): string {
  const formatSeconds = (offsetMs: number) =>
    source === 'speech'
      ? `${Math.abs(offsetMs / 1000).toFixed(1)} s`
      : `about ${Math.round(Math.abs(offsetMs / 1000))} s`;
  const [{ offsetMs }] = segments;
  const findings = [
    offsetMs !== 0 && `they were ${formatSeconds(offsetMs)} ${offsetMs < 0 ? 'late' : 'early'}`,
    scale !== 1 && describeScale(scale),
    ...segments.slice(1).map((segment, i) => {
      const jumpMs = segment.offsetMs - segments[i].offsetMs;
      const [longer, shorter] = jumpMs < 0 ? ['subtitles have', 'video lacks'] : ['video has', 'subtitles lack'];
      return `at ${formatMinutes(scale * segment.fromMs + segment.offsetMs)} the ${longer} ${formatSeconds(jumpMs)} that the ${shorter}`;
    }),
  ];
  return `The subtitles were first moved to fit the ${source}: ${findings.filter(Boolean).join('; ')}.`;
}

/** What the user is told about an alignment, apart from its cues. */
export const describeAlignment = ({
  sync,
  isMismatch,
  spokenCount,
}: Omit<EpisodeAlignment, 'predictions'>): string[] =>
  isMismatch ? [MISMATCH_NOTICE] : sync ? [describeSync(sync)] : spokenCount === 0 ? [NOT_SPOKEN_NOTICE] : [];
