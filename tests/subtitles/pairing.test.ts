import { expect, test } from 'vitest';
import { findSidecarSubtitles } from '../../src-main/subtitles/pairing';

test.each([
  ['TALK.SRT other.srt', 'TALK.SRT'],
  ['talk.mp4.vtt', 'talk.mp4.vtt'],
  ['talk.en-GB.srt', 'talk.en-GB.srt'],
  ['talk_eng.sdh.srt', 'talk_eng.sdh.srt'],
  ['talk.English.srt', 'talk.English.srt'],
  ['talk.srt talk.en.srt talk.xml', 'talk.srt'],
  ['talk.en.srt talk.de.srt', 'talk.de.srt talk.en.srt'],
  ['talk.srt talk.eaf', 'talk.eaf talk.srt'],
  ['talk.signed.srt talk.en.signed.srt talk.truth.srt talk.draft.srt talk.old.srt talk.2.srt talks.srt', ''],
  ['talk-de.mp4 talk-de.srt', ''],
  ['talk.de.mkv talk.de.srt', ''],
  ['talk.live.srt talk.speech.srt talk.truth.srt talk.xml', 'talk.live.srt'],
  ['talk.en.live.srt talk.part2.live.srt', 'talk.en.live.srt'],
  ['talk.live.srt talk.en.srt', 'talk.en.srt'],
])('beside talk.mp4, %s gives "%s"', (names, expected) => {
  expect(findSidecarSubtitles('talk.mp4', ['talk.mp4', ...names.split(' ')]).join(' ')).toBe(expected);
});

test('file names match in any Unicode normalisation form', () => {
  expect(findSidecarSubtitles('café.mov', ['cafe\u0301.srt'])).toEqual(['cafe\u0301.srt']);
});
