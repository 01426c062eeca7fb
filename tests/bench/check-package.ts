// `check-package.ts PROGRAM` checks an installed desktop app on any system: it aligns the sample, checks its spelling,
// and burns its subtitles in, which needs the packaged ffmpeg to find a font.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { copySample } from '../e2e/support';
import { readCues } from '../support/cues';
import { SAMPLE } from '../support/videos';
import { runFfmpegSync } from '../video/support';
import { getF1 } from './install-inputs';
import { launchPackagedApp } from './packaged-app';

const { directory, video, subtitles } = copySample();
const [aligned, burned] = ['aligned.srt', 'burned.mp4'].map((name) => join(directory, name));
const misspell = (text) => text.replace('drawing', 'drawng');
writeFileSync(subtitles, misspell(readFileSync(subtitles, 'utf8')));

const window = await launchPackagedApp(resolve(process.argv[2]), [video, subtitles]);
try {
  await window.page.locator('.misspelled', { hasText: 'drawng' }).first().waitFor();
  // This add-on's binary is in an optional package for each system, and only a download loads it.
  await window.evaluateInMain(({ app }) => {
    const require = process.getBuiltinModule('node:module').createRequire(`${app.getAppPath()}/package.json`);
    new (require('@vscode/os-proxy-resolver').ProxyResolver)();
  });
  await window.align('Best');
  await window.exportTo(aligned);
  await window.exportTo(burned, { make: /burned in/ });
} finally {
  await window.close();
}

const truth = (await readCues(SAMPLE.truth)).map((cue) => ({ ...cue, text: misspell(cue.text) }));
const [before, after] = [await getF1(truth, subtitles), await getF1(truth, aligned)];
console.log(`The sample's F1@.50 goes from ${before.toFixed(1)} to ${after.toFixed(1)}.`);
assert(after > before);

const [, { start, end }] = await readCues(aligned);
const [original, captioned] = [video, burned].map((path) =>
  runFfmpegSync('-ss', `${(start + end) >> 1}ms`, '-i', path, ...'-frames 1 -f rawvideo -pix_fmt gray -'.split(' ')),
);
const changedPixelCount = captioned.filter((luma, index) => Math.abs(luma - original[index]) > 80).length;
assert(changedPixelCount > 200, `The burned-in caption changed only ${changedPixelCount} pixels.`);
