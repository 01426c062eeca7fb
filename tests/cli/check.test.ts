import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { createSrt, writeFiles } from '../support/batch';
import { runCli } from '../support/cli';

const directory = writeFiles({
  'clean.srt': createSrt('Hello.', 'Goodbye.'),
  'talk.draft.srt': createSrt('Perhaps.'),
  'nested.srt': '1\n00:00:01,000 --> 00:00:09,000\nOuter\n\n2\n00:00:02,000 --> 00:00:04,000\nInner\n',
});
const checkFile = (name, ...flags) => runCli(['check', resolve(directory, name), ...flags]);
const getCounts = (name, ...flags) => JSON.parse(checkFile(name, '--json', ...flags).stdout).counts;

test('a clean file exits with 0, and one with problems lists them and exits with 1', () => {
  expect(checkFile('clean.srt')).toMatchObject({ status: 0, stdout: 'No problems in 2 cues.\n' });
  const { status, stdout } = checkFile('nested.srt', '--json');
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toEqual({
    file: join(directory, 'nested.srt'),
    ok: false,
    cues: 2,
    counts: { draft: 0, overlap: 2, doubtful: 0, quality: 0, unchecked: 0 },
    problems: [
      {
        category: 'overlap',
        rule: 'overlap',
        cue: 1,
        start: 1000,
        end: 9000,
        text: 'Outer',
        message: 'Overlaps the next cue',
      },
      {
        category: 'overlap',
        rule: 'overlap',
        cue: 2,
        start: 2000,
        end: 4000,
        text: 'Inner',
        message: 'Overlaps the previous cue',
      },
    ],
    warnings: [],
  });
});

test('drafts count in a subtitle file, and unchecked cues in a project', () => {
  expect(getCounts('talk.draft.srt').draft).toBe(1);
  const project = resolve(import.meta.dirname, '../fixtures/releases/0.1.0/videos/edited.signcue');
  expect(getCounts(project).unchecked).toBeGreaterThan(0);
});

test('--rules and --ignore choose what counts, and an unknown value is wrong usage', () => {
  expect(getCounts('nested.srt', '--rules', 'netflix', '--ignore', 'overlap')).toMatchObject({
    overlap: 0,
    quality: 1,
  });
  expect(checkFile('clean.srt', '--rules', 'bbc')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Signing'),
  });
});
