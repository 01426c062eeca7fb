import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { decodeBytes } from '../../src-main/subtitles/encoding';
import { subtitleSourceSchema } from '../../src-shared/subtitle-source';
import { hasSharedData, readSharedJson, getSharedPath } from '../support/files';
import { getFixturePath, shiftTextCues, retimeFile } from './support';

const readJson = (name) => JSON.parse(readFileSync(getFixturePath('subtitles', name), 'utf8'));
const notes = readJson('sources.json');

async function expectLosslessRetime(path, options = {}) {
  expect((await retimeFile(path, 0, options)).bytes.equals(readFileSync(path))).toBe(true);
  const { cues, output, bytes, source } = await retimeFile(path, 2000, options);
  expect(subtitleSourceSchema.parse(source)).toEqual(source);
  expect((await loadSubtitles({ subtitles: output, ...options })).cues).toEqual(shiftTextCues(cues, 2000));
  return (
    source.encoding && {
      before: decodeBytes(readFileSync(path), source.encoding),
      after: decodeBytes(bytes, source.encoding),
    }
  );
}

describe.each(Object.entries(readJson('expected.json')))('%s', (name, expected) => {
  const path = getFixturePath('subtitles', name);

  test('is parsed as expected', async () => {
    if (expected.error) await expect(loadSubtitles({ subtitles: path })).rejects.toThrow(expected.error);
    else expect((await loadSubtitles({ subtitles: path })).cues).toEqual(expected);
  });

  if (expected.error) return;
  test('changes only in its times when retimed', async () => {
    const texts = await expectLosslessRetime(path);
    if (!texts) return;
    const maskTimestamps = (text) => text.replace(/(\d+:)+\d+([.,]\d+)?|TIME_VALUE="\d+"/g, 'TIME');
    expect(maskTimestamps(texts.after)).toBe(maskTimestamps(texts.before));
    for (const fragment of notes[name].mustSurviveRetime ?? []) expect(texts.after).toContain(fragment);
  });
});

/**
 * A browser drops these cues although their times are unambiguous. The value is the number of extra cues that Signcue
 * keeps.
 */
const LENIENTLY_PARSED_CUE_COUNTS = {
  'timings-60.vtt': 4, // 00:00:60.000
  'timings-too-long.vtt': 1, // 00:00:00.0000
  'timings-too-short.vtt': 11, // 00:0:00.000, 00:00:00.0, 00:00:00
  'timings-garbage.vtt': 2, // 00:00:01.000x
};

/**
 * The reference results join two words separated by more than one space or control code. Teletext displays a gap there.
 */
const EXPECTED_TEXT_OVERRIDES = {
  'requirement-0062-002_modified.stl': 'Some text Some text',
  'requirement-0074-001.stl': '^ ! " § % & / ( ) = ? * \'\n< > ° ; : -',
  'requirement-0086-001.stl': 'Test Text Test Text Test Text',
  'requirement-0087-001.stl': 'Test Text Test Text Test Text',
};

/** One byte in 25 is zero, which the detector takes for UTF-16. */
const ENCODINGS = { 'nulls.vtt': 'utf-8' };

describe.skipIf(!hasSharedData)('public test files', () => {
  const directories = hasSharedData ? ['wpt-webvtt', 'ttconv-text', 'ttconv-stl', 'irt-stl', 'pysubs2'] : [];
  const files = directories.flatMap((directory) =>
    Object.entries(readSharedJson('cases/public', directory, 'expected.json')).map((entry) => [directory, ...entry]),
  );

  test.each(files)('%s/%s', async (directory, name, expected) => {
    const options = { encoding: ENCODINGS[name] };
    const path = getSharedPath('cases/public', directory, name);
    if (expected.error) return expect(loadSubtitles({ subtitles: path })).rejects.toThrow(expected.error);
    const { cues } = await loadSubtitles({ subtitles: path, ...options });
    const isExtra = ({ text }) => name in LENIENTLY_PARSED_CUE_COUNTS && text === 'invalid';
    expect(cues.filter(isExtra)).toHaveLength(LENIENTLY_PARSED_CUE_COUNTS[name] ?? 0);
    expect(cues.filter((cue) => !isExtra(cue))).toEqual(
      expected.map(({ start, end, text }) => ({ start, end, text: EXPECTED_TEXT_OVERRIDES[name] ?? text.trim() })),
    );
    if (cues.every(({ end }) => end < 86_000_000)) await expectLosslessRetime(path, options);
  });

  test('every tier of the ELAN sample is read, and a retime moves its dependent tiers too', async () => {
    const path = getSharedPath('cases/public/pympi/sample_3.0.eaf');
    const { tiers } = readSharedJson('cases/public/pympi/expected.json')['sample_3.0.eaf'];
    const { output } = await retimeFile(path, 2000);
    for (const [tier, { alignable, referring, first = [] }] of Object.entries(tiers)) {
      const { cues, warnings } = await loadSubtitles({ subtitles: path, tier });
      expect({ count: cues.length, warnings }).toEqual({ count: alignable + referring, warnings: [] });
      expect(cues.slice(0, first.length)).toEqual(first);
      expect((await loadSubtitles({ subtitles: output, tier })).cues).toEqual(
        shiftTextCues(cues, tier === 'gestures' ? 0 : 2000),
      );
    }
  });
});
