import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { createTempDirectory } from '../support/files';

function writeSrt(...cues) {
  const path = join(createTempDirectory(), 'cues.srt');
  const blocks = cues.map(
    ([start, end, text], index) => `${index + 1}\n00:00:0${start},000 --> 00:00:0${end},000\n${text}\n`,
  );
  writeFileSync(path, blocks.join('\n'));
  return path;
}

test('scores two files, as text and as JSON', () => {
  const files = [
    writeSrt([1, 3, 'One'], [3, 4, '[music]'], [5, 7, 'Two']),
    writeSrt([1, 3, 'One'], [3, 4, '[music]'], [6, 8, 'Two']),
  ];
  expect(runCli(['eval', ...files]).stdout).toMatch(/F1@.25 +100.00\nF1@.50 +50.00\n/);
  expect(JSON.parse(runCli(['eval', ...files, '--json']).stdout)).toMatchObject({
    cues: 2,
    untouched: 50,
    missed: [3],
  });
});

test('rejects files that cannot be paired, and a reference with nothing to score', () => {
  const music = writeSrt([1, 2, '[music]']);
  const mismatched = runCli(['eval', writeSrt([1, 2, 'One'], [2, 3, 'Two']), music]);
  expect(mismatched).toMatchObject({ status: 1, stderr: expect.stringContaining('has 2 cues and') });
  expect(runCli(['eval', music, music])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no cue to score'),
  });
});

test('scores a translation with --text', () => {
  const files = [writeSrt([1, 3, 'The rain fell all week.']), writeSrt([1, 2, 'The rain fell'], [2, 3, 'all day.'])];
  expect(runCli(['eval', ...files, '--text']).stdout).toMatch(
    /1, paired by time\nBLEU +53.73\nchrF .*\nROUGE-L +80.00/,
  );
  expect(JSON.parse(runCli(['eval', ...files, '--text', '--json']).stdout)).toMatchObject({ pairs: 1, rougeL: 80 });
});
