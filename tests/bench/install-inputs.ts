// The inputs and the score of install.bench.ts.
import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import JSZip from 'jszip';
import { computeAlignmentCounts, scoreAlignment } from '../../src-main/align/metrics';
import { readCues } from '../support/cues';
import { getSharedPath } from '../support/files';
import { serializeCues, shiftTextCues } from '../subtitles/support';
import { runFfmpegSync } from '../video/support';

const [START_MS, DURATION_MS] = [28_000, 40_000];

const getBroadcastPath = (suffix) => getSharedPath('data/broadcast', `lsp-01.${suffix}`);

/** A script's long lines are split into several cues. This merges `cues` into one for each cue of `truth`. */
function mergeSplitCues(cues, truth) {
  const removeSpaces = (text) => text.replace(/\s/g, '');
  const remaining = [...cues];
  return truth.map(({ text }) => {
    const merged = { ...remaining.shift() };
    while (removeSpaces(merged.text) !== removeSpaces(text)) {
      const next = remaining.shift();
      assert(next, `No cues have the text "${text}".`);
      Object.assign(merged, { end: next.end, text: merged.text + next.text });
    }
    return merged;
  });
}

export const getF1 = async (truth, subtitles) =>
  scoreAlignment([computeAlignmentCounts(truth, mergeSplitCues(await readCues(subtitles), truth))]).f1At50;

function createDocx(paragraphs) {
  const body = paragraphs.map((text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`).join('');
  const namespace = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
  return new JSZip()
    .file('word/document.xml', `<w:document xmlns:w="${namespace}"><w:body>${body}</w:body></w:document>`)
    .generateAsync({ type: 'nodebuffer' });
}

/** Writes broadcast.mp4 with broadcast.srt at the speech times, their text as script.docx, and the shorter clip.mp4. */
export async function writeBroadcastClip(directory) {
  const getPath = (name) => join(directory, name);
  const cut = ['-ss', `${START_MS}ms`, '-t', `${DURATION_MS}ms`, '-i', getBroadcastPath('mp4')];
  runFfmpegSync(...cut, '-preset', 'ultrafast', '-crf', '18', getPath('broadcast.mp4'));
  runFfmpegSync('-ss', '3', '-t', '3', '-i', getPath('broadcast.mp4'), '-preset', 'ultrafast', getPath('clip.mp4'));

  const readShiftedCues = async (suffix) => shiftTextCues(await readCues(getBroadcastPath(suffix)), -START_MS);
  const truth = (await readShiftedCues('truth.srt')).filter(({ end }) => end <= DURATION_MS);
  const speech = (await readShiftedCues('speech.srt')).slice(0, truth.length);
  writeFileSync(getPath('broadcast.srt'), await serializeCues('srt', speech));
  writeFileSync(getPath('script.docx'), await createDocx(speech.map(({ text }) => text.replaceAll('\n', ' '))));
  return { directory, names: readdirSync(directory), truth };
}
