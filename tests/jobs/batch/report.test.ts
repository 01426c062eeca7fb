import { expect, test } from 'vitest';
import { formatCsvReport, formatJsonReport } from '../../../src-main/jobs/batch/report';

const createAlignedRow = (name, doubtful, confidence, text = 'Hello') => ({
  name,
  step: 'align',
  status: 'aligned',
  checking: { cues: 9, doubtful, worst: { number: 2, start: 61_500, text, confidence }, warnings: [] },
});

test('ranks failures first, then by low-confidence cue count, then by the worst cue', () => {
  const rows = [
    { name: 'f', status: 'kept' },
    createAlignedRow('e', 0, 0.9),
    createAlignedRow('d', 1, 0.4),
    createAlignedRow('c', 1, 0.1),
    { ...createAlignedRow('b', 5, 0.3), status: 'unchanged' },
    { name: 'a', status: 'failed' },
  ];
  expect(JSON.parse(formatJsonReport(rows)).map(({ name }) => name)).toEqual([...'abcdef']);
});

test('ranks a video by all its steps, which stay together', () => {
  const createBlurredRow = (name, doubtful) => ({
    name,
    step: 'blur',
    status: 'blurred',
    checking: { doubtful, warnings: [] },
  });
  const rows = [
    createAlignedRow('c', 2, 0.1),
    createBlurredRow('c', 0),
    createAlignedRow('b', 1, 0.3),
    createBlurredRow('b', 2),
    createAlignedRow('a', 0, 0.9),
    { name: 'a', step: 'blur', status: 'failed' },
  ];
  expect(JSON.parse(formatJsonReport(rows)).map(({ name }) => name)).toEqual([...'aabbcc']);
});

test('escapes spreadsheet formulas in names and cues', () => {
  const [, line] = formatCsvReport([createAlignedRow('=1+1.mp4', 3, 0.25, '-Yes, "you"')]).split('\n');
  expect(line).toBe(`'=1+1.mp4,aligned,9,3,2,00:01:01.500,0.25,"'-Yes, ""you""",,,,align`);
});
