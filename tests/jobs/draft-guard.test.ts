import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { convertFile } from '../../src-main/jobs/convert';
import { createProjectForVideo } from '../../src-main/jobs/project';
import { exportSubtitles, loadSubtitles } from '../../src-main/jobs/subtitles';
import { writeProject } from '../../src-main/store/projects';
import { isDraft } from '../../src-shared/cue';
import { serializeCues, createTextCue, getFixturePath, addSourceIndexes, writeFixture } from '../subtitles/support';
import { createTempDirectory } from '../support/files';

const VIDEO = getFixturePath('video/no-audio.mp4');
const DRAFT_TEXTS = ['Fluent', '[?] Doubtful', '[...]', '[ASL signs seen: BOOK, READ]'];
const MARKED_TEXTS = ['[?] Fluent', '[?] Doubtful', '', ''];

const createCues = (texts) => texts.map((text, index) => createTextCue(100 * index, 100 * index + 80, text));
const writeSrt = (name, texts) => writeFixture(name, serializeCues('srt', createCues(texts)));
const getOutputPath = (name) => join(createTempDirectory(), name);
const readTexts = async (request) => (await loadSubtitles(request)).cues.map(({ text }) => text);

async function writeProjectWithTexts(texts) {
  const cues = texts.map((text, id) => ({ id, edited: { start: 100 * id, end: 100 * id + 80 }, text }));
  const path = getOutputPath('talk.signcue');
  await writeProject(path, { ...(await createProjectForVideo(VIDEO)), cues });
  return path;
}

test.each(['final.srt', 'final.json', 'final.mkv'])('drafts and placeholders are refused as %s', async (name) => {
  const output = getOutputPath(name);
  const inputs = [
    writeSrt('talk.draft.srt', ['Fluent']),
    await writeProjectWithTexts([{ edited: 'A' }, { draft: '' }]),
  ];
  for (const input of inputs) {
    await expect(convertFile({ input, output, video: VIDEO })).rejects.toThrow('drafts that no one has checked (1)');
  }
  expect(existsSync(output)).toBe(false);
});

test('a draft name keeps drafts and placeholders as they are', async () => {
  const { output, warnings } = await convertFile({
    input: writeSrt('talk.draft.srt', DRAFT_TEXTS),
    output: getOutputPath('talk.draft.vtt'),
  });
  expect([await readTexts({ subtitles: output }), warnings]).toEqual([DRAFT_TEXTS, []]);
});

test('under another name every draft is marked in its text, and opens as a draft', async () => {
  const { source, cues } = await loadSubtitles({ subtitles: writeSrt('talk.draft.srt', DRAFT_TEXTS) });
  const output = getOutputPath('final.srt');
  const { warnings } = await exportSubtitles({ source, cues: addSourceIndexes(cues), output });
  expect(await readTexts({ subtitles: output })).toEqual(MARKED_TEXTS);
  expect(warnings).toEqual([expect.stringMatching(/begins with \[\?\].*no text \(2\)/)]);
  const project = await createProjectForVideo(VIDEO, { subtitles: await loadSubtitles({ subtitles: output }) });
  expect(project.cues.map(isDraft)).toEqual([true, true, false, false]);
});

test("a video's track has the marks and no placeholder, whatever its name", async () => {
  const input = writeSrt('talk.draft.srt', DRAFT_TEXTS);
  const { output } = await convertFile({ input, video: VIDEO, output: getOutputPath('talk.draft.mkv') });
  expect(await readTexts({ video: output })).toEqual(MARKED_TEXTS.slice(0, 2));
});

test('omit leaves only checked text, and fails if there is none', async () => {
  const request = { output: getOutputPath('final.srt'), drafts: 'omit', overwrite: true };
  await expect(convertFile({ ...request, input: writeSrt('talk.draft.srt', DRAFT_TEXTS) })).rejects.toThrow(
    'every cue is an unchecked draft',
  );
  const result = await convertFile({ ...request, input: writeSrt('renamed.srt', ['Typed', ...DRAFT_TEXTS.slice(1)]) });
  expect([result.cues, await readTexts({ subtitles: result.output })]).toEqual([1, ['Typed']]);
});
