import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { exportSubtitles, loadSubtitles } from '../../src-main/jobs/subtitles';
import { extractProgrammeCues } from '../../src-main/subtitles/programme';
import { parseSubtitles } from '../../src-main/subtitles/read';
import { serializeSubtitles } from '../../src-main/subtitles/write';
import { createTempDirectory, getSharedPath, readSharedJson } from '../support/files';

export const getFixturePath = (...parts) => resolve(import.meta.dirname, '../fixtures', ...parts);

export const createTextCue = (start, end, text) => ({ start, end, text });

export const addSourceIndexes = (cues) => cues.map((item, sourceIndex) => ({ ...item, sourceIndex }));

export const shiftTextCues = (cues, deltaMs) =>
  cues.map((item) => ({ ...item, start: item.start + deltaMs, end: item.end + deltaMs }));

export function writeFixture(name, content) {
  const path = join(createTempDirectory(), name);
  writeFileSync(path, content);
  return path;
}

/**
 * Parses `content` in memory. In the result, `write(extension, edit)` returns the text of an export and `bytes` its
 * bytes.
 */
export function parseInMemory(content, options = {}) {
  const file = parseSubtitles(Buffer.from(content), { name: 'in.txt', ...options });
  const programme = extractProgrammeCues(file, 0);
  const { warnings, format } = file;
  const warn = (message) => warnings.push(message);
  const bytes = (extension, edit = (cues) => cues) =>
    Buffer.from(
      serializeSubtitles(
        edit(addSourceIndexes(programme.cues)),
        { output: `out.${extension}`, warn },
        { file, programme },
      ),
    );
  return {
    cues: programme.cues.map(({ start, end, text }) => ({ start, end, text })),
    warnings,
    format,
    bytes,
    write: (extension, edit) => bytes(extension, edit).toString(),
  };
}

export const serializeCues = (extension, cues, video?) =>
  Buffer.from(serializeSubtitles(cues, { output: `out.${extension}`, video, warn() {} }));

/** Loads a file and exports it in its own format, with the source stored and restored as a project does. */
export async function retimeFile(path, deltaMs, options = {}) {
  const { source, cues, extension } = await loadSubtitles({ subtitles: path, ...options });
  const output = join(createTempDirectory(), `out.${extension}`);
  await exportSubtitles({
    source: JSON.parse(JSON.stringify(source)),
    cues: shiftTextCues(addSourceIndexes(cues), deltaMs),
    output,
  });
  return { cues, output, bytes: readFileSync(output), source };
}

export const getReportPath = (name) => getSharedPath('cases/reports', name);

export const readExpectedCues = (name) => readSharedJson('cases/reports/expected.json')[name];
