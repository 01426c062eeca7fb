import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { evaluateText } from '../../src-main/jobs/evaluate-text';
import { hasSharedData, createTempDirectory, getSharedPath } from '../support/files';

const PERFECT_SCORES = { bleu: 100, chrf: 100, rougeL: 100 };
const [A, B, C] = ['The rain fell all week.', 'El niño está en la escuela.', 'We went home at six.'];

function writeTempFile(name, content) {
  const path = join(createTempDirectory(), name);
  writeFileSync(path, content);
  return path;
}

const formatSrt = (cues) =>
  cues
    .map(([start, end, text], index) => `${index + 1}\n00:00:0${start},000 --> 00:00:0${end},000\n${text}\n`)
    .join('\n');
const writeSrt = (...cues) => writeTempFile('cues.srt', formatSrt(cues));

test.skipIf(!hasSharedData)("gives SacreBLEU's scores for Uni-Sign's published translations", async () => {
  const score = await evaluateText(
    getSharedPath('golden/bleu-references.txt'),
    getSharedPath('golden/bleu-hypotheses.txt'),
  );
  expect(score.pairs).toBe(2349);
  expect(score.bleu).toBeCloseTo(14.498845533, 8);
  expect(score.chrf).toBeCloseTo(34.610222476, 8);
  expect(score.rougeL).toBeCloseTo(37.5286, 1);
});

test('reads plain text in any encoding, and keeps its empty lines in place', async () => {
  const reference = writeTempFile('truth.txt', `${A}\n\n${B}\n[not scored] Hm.\n`);
  const text = `${A}\r\n\r\n${B}\r\nAnything`;
  for (const encoding of ['utf-8', 'utf-16le']) {
    const predicted = writeTempFile('out.hyp', iconv.encode(text, encoding, { addBOM: true }));
    expect(await evaluateText(reference, predicted), encoding).toMatchObject({ pairs: 3, bleu: 100, chrf: 100 });
  }
  const old = writeTempFile('old.txt', iconv.encode(text, 'cp1252'));
  expect((await evaluateText(reference, old)).warnings).toEqual([expect.stringMatching(/old\.txt is read as/)]);
  expect(await evaluateText(old, old, { encoding: 'cp1252' })).toMatchObject({ chrf: 100, warnings: [] });
});

test("ignores line breaks, a draft's marks and cues that are not scored", async () => {
  const reference = writeSrt([1, 2, A], [2, 3, '[not scored] Hm.'], [3, 4, '[music]'], [4, 5, B]);
  const drafts = formatSrt([
    [1, 2, `[?] ${A.replace(' ', '\n')}`],
    [2, 3, C],
    [3, 4, '[...]'],
    [4, 5, B],
  ]);
  for (const name of ['a.draft.srt', 'subtitles.txt']) {
    expect(await evaluateText(reference, writeTempFile(name, drafts))).toMatchObject({
      ...PERFECT_SCORES,
      pairs: 2,
      pairing: 'in order',
    });
  }
  expect(await evaluateText(reference, writeTempFile('lines.txt', `${A}\n\n\n${B}\n`))).toMatchObject(PERFECT_SCORES);
});

test('pairs cues at other times by time, even where pairing in order scores higher', async () => {
  const reference = writeSrt([0, 2, A], [2, 4, B], [4, 6, C]);
  const moved = writeSrt([2, 4, A], [4, 6, B], [6, 8, C]);
  const byTime = await evaluateText(reference, moved);
  expect(byTime.pairing).toBe('by time');
  expect(byTime.bleu).toBeLessThan(50);
  expect(await evaluateText(reference, moved, { pairing: 'order' })).toMatchObject({
    ...PERFECT_SCORES,
    pairing: 'in order',
  });
  await expect(evaluateText(reference, writeTempFile('a.txt', A), { pairing: 'time' })).rejects.toThrow(
    'a.txt has no times',
  );
  const divided = writeSrt([0, 1, 'The rain'], [1, 2, 'fell all week.'], [2, 6, `${B} ${C}`]);
  expect(await evaluateText(reference, divided)).toMatchObject({ ...PERFECT_SCORES, pairs: 2, pairing: 'by time' });
});

test('a missing caption and an invented one both lower every score', async () => {
  const reference = writeSrt([0, 2, A], [2, 4, B]);
  for (const predicted of [writeSrt([0, 2, A]), writeSrt([0, 2, A], [2, 4, B], [7, 9, C])]) {
    const score = await evaluateText(reference, predicted);
    for (const name in PERFECT_SCORES) expect(score[name], name).toBeLessThan(95);
  }
});

test('rejects files that it cannot score, and names them', async () => {
  const one = writeTempFile('one.txt', A);
  const errorCases = [
    [writeTempFile('two.txt', `${A}\n${B}`), /two\.txt has 2 texts and .*one\.txt has 1\./],
    [writeSrt([0, 1, '[music]']), /cues\.srt has no text to score/],
    [writeTempFile('a.bin', Buffer.from([0, 0, 0, 32, 102, 116, 121, 112, 0, 0, 2, 0, 255])), /a\.bin is neither/],
    [writeTempFile('a.signcue', '{}'), /a\.signcue is neither/],
    [writeTempFile('broken.srt', A), /broken\.srt: it holds no subtitles/],
    [writeTempFile('long.txt', 'a '.repeat(60_000)), /long\.txt has a text of over 100,000/],
    [join(createTempDirectory(), 'gone.txt'), /gone\.txt: there is no such file/],
  ];
  for (const [reference, message] of errorCases) await expect(evaluateText(reference, one)).rejects.toThrow(message);
});
