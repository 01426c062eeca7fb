import { expect, test } from 'vitest';
import { serializeCues, createTextCue, shiftTextCues, parseInMemory } from './support';

const formatSlot = ([id, time]) =>
  `<TIME_SLOT TIME_SLOT_ID="${id}"${time === undefined ? '' : ` TIME_VALUE="${time}"`}/>`;
const formatAnnotation = (kind, attributes, text) =>
  `<ANNOTATION><${kind}_ANNOTATION ${attributes}><ANNOTATION_VALUE>${text}</ANNOTATION_VALUE></${kind}_ANNOTATION></ANNOTATION>`;
const formatAlignedAnnotation = (id, from, to, text) =>
  formatAnnotation('ALIGNABLE', `ANNOTATION_ID="${id}" TIME_SLOT_REF1="${from}" TIME_SLOT_REF2="${to}"`, text);
const formatRefAnnotation = (id, parent, text) =>
  formatAnnotation('REF', `ANNOTATION_ID="${id}" ANNOTATION_REF="${parent}"`, text);

const EAF_DOCUMENT = `<ANNOTATION_DOCUMENT><HEADER>
<MEDIA_DESCRIPTOR MEDIA_URL="file:///front.mp4"/><MEDIA_DESCRIPTOR MEDIA_URL="file:///side.mp4" TIME_ORIGIN="500"/></HEADER>
<TIME_ORDER>${Object.entries({ ts1: 1000, ts2: undefined, ts3: 3000, ts4: 5000 }).map(formatSlot).join('')}</TIME_ORDER>
<TIER TIER_ID="Signs">${formatAlignedAnnotation('a1', 'ts1', 'ts3', 'FOX RUN')}${formatAlignedAnnotation('a2', 'ts3', 'ts4', 'CROW')}</TIER>
<TIER TIER_ID="Glosses" PARENT_REF="Signs">${formatAlignedAnnotation('a3', 'ts1', 'ts2', 'FOX')}${formatAlignedAnnotation('a4', 'ts2', 'ts3', 'RUN')}</TIER>
<TIER TIER_ID="Translation" PARENT_REF="Signs">${formatRefAnnotation('a5', 'a1', 'A fox ran.')}${formatRefAnnotation('a6', 'a2', 'A crow.')}</TIER>
<TIER TIER_ID="Gaze">${formatAlignedAnnotation('a7', 'ts3', 'ts4', 'up')}</TIER>
</ANNOTATION_DOCUMENT>`;
const SENTENCES = [createTextCue(1000, 3000, 'A fox ran.'), createTextCue(3000, 5000, 'A crow.')];
const readTierCues = (text, tier) => parseInMemory(text, { tier }).cues;

test("tiers without time slots inherit their parents' times", () => {
  expect(parseInMemory(EAF_DOCUMENT).cues).toEqual(SENTENCES);
  expect(readTierCues(EAF_DOCUMENT, 'Glosses')).toEqual([
    createTextCue(1000, 2000, 'FOX'),
    createTextCue(2000, 3000, 'RUN'),
  ]);
});

test('the offset is that of the video in use', () => {
  expect(parseInMemory(EAF_DOCUMENT, { videoName: 'side.mp4' }).cues).toEqual(shiftTextCues(SENTENCES, 500));
});

test('where no tier is the obvious one, the user is asked', () => {
  expect(() => parseInMemory(EAF_DOCUMENT.replace('Translation', 'Notes'))).toThrow(
    'several tiers: Signs (2); Glosses (2); Notes (2); Gaze (1).',
  );
  expect(() => parseInMemory(EAF_DOCUMENT, { tier: 'Mouth' })).toThrow('has no tier "Mouth"');
});

test('a retime duplicates shared slots, moves dependent tiers and leaves the others', () => {
  const written = parseInMemory(EAF_DOCUMENT).write('eaf', ([fox, crow]) => [
    { ...fox, start: 2000, end: 6000 },
    { ...crow, start: 7000, end: 8000 },
  ]);
  expect(parseInMemory(written).cues).toEqual([
    createTextCue(2000, 6000, 'A fox ran.'),
    createTextCue(7000, 8000, 'A crow.'),
  ]);
  expect(readTierCues(written, 'Glosses')).toEqual([
    createTextCue(2000, 4000, 'FOX'),
    createTextCue(4000, 6000, 'RUN'),
  ]);
  expect(readTierCues(written, 'Gaze')).toEqual([createTextCue(3000, 5000, 'up')]);
  expect(written.match(/<TIER /g)).toHaveLength(4);
});

test('cues that the tier cannot hold go on new tiers, and no annotation is lost', () => {
  const written = parseInMemory(EAF_DOCUMENT).write('eaf', ([fox]) => [fox, createTextCue(2500, 4000, 'New')]);
  expect(parseInMemory(written).cues).toEqual([SENTENCES[0], createTextCue(2500, 4000, 'New')]);
  expect(readTierCues(written, 'Translation')).toEqual(SENTENCES);
  const ids = [...written.matchAll(/(?:ANNOTATION|TIME_SLOT)_ID="(.*?)"/g)].map((match) => match[1]);
  expect(new Set(ids).size).toBe(ids.length);
});

test('an export has the three tiers and links the video', () => {
  const cues = [
    { ...createTextCue(3000, 4000, 'a < b'), prior: { start: 0, end: 1000 }, predicted: { start: 2000, end: 3500 } },
  ];
  const written = serializeCues('eaf', cues, 'clips/café & co.mp4').toString();
  expect(['prior', 'predicted', 'edited'].flatMap((tier) => readTierCues(written, tier))).toEqual([
    createTextCue(0, 1000, 'a < b'),
    createTextCue(2000, 3500, 'a < b'),
    createTextCue(3000, 4000, 'a < b'),
  ]);
  expect(written).toContain('MIME_TYPE="video/mp4" RELATIVE_MEDIA_URL="./clips/café &amp; co.mp4"');
});
