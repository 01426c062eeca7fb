import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { UserError } from '../../src-shared/errors';
import { parseInMemory, writeFixture } from './support';

const TIMING = '00:00:01,000 --> 00:00:02,000\n';
const UTF8 = { encoding: 'utf-8' };

test('a file past the size limit is refused before it is read', async () => {
  const subtitles = writeFixture('huge.srt', TIMING);
  truncateSync(subtitles, 2 ** 27 + 1);
  await expect(loadSubtitles({ subtitles })).rejects.toThrow('huge.srt has more than 128 megabytes');
});

test.each([
  ['500,000 cues', () => TIMING.repeat(500_001)],
  ['4,000,000 lines', () => TIMING + '\n'.repeat(4_000_000)],
  ['1,000,000 characters in one cue', () => TIMING + 'a'.repeat(1_000_001)],
  ['100 levels of XML nesting', () => `<tt>${'<div>'.repeat(100_000)}`],
])('more than %s are refused', (limit, text) =>
  expect(() => parseInMemory(text(), UTF8)).toThrow(`has more than ${limit}`),
);

// A regular expression with quadratic backtracking would time out on any of these.
test.each([' ', '\r', '<', '<v ', '{', '{\\', '&', '&#1', '1', '1:', '-', '\\', ',', '[', '::cue(.a){', '<i>a</i>b'])(
  'a long run of %j is read and written in one pass',
  (fragment) => {
    const run = fragment.repeat(300_000 / fragment.length);
    const files = [
      `${TIMING}a${run}b\n${run}b`,
      `WEBVTT\n\n${TIMING.trim()} ${run}b\n<c.${run}>b`,
      `[Events]\n${run}b\nDialogue: 0,0:00:01.00,0:00:02.00,,,0,0,0,,a${run}b`,
      `<tt><body><p begin="1s" end="2s" ${fragment === ' ' ? run : ''} style="${run}">a${run}b</p></body></tt>`,
    ];
    for (const text of files) {
      try {
        const file = parseInMemory(text, UTF8);
        expect(file.cues).toHaveLength(1);
        for (const format of [file.format, 'sbv']) file.bytes(format, (cues) => [{ ...cues[0], end: 3000 }]);
      } catch (error) {
        expect(error).toBeInstanceOf(UserError);
      }
    }
  },
);
