import { UserError } from '../../src-shared/errors';

const LIMITS = {
  megabytes: 128,
  cues: 500_000,
  lines: 4_000_000,
  'characters in one cue': 1_000_000,
  'XML elements': 3_000_000,
  'levels of XML nesting': 100,
};

export function checkLimit(name: string, limitName: keyof typeof LIMITS, count: number): void {
  if (count <= LIMITS[limitName]) return;
  throw new UserError(
    `${name} has more than ${LIMITS[limitName].toLocaleString('en')} ${limitName}, which is Signcue's limit.`,
  );
}
