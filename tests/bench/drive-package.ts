// `drive-package.ts PROGRAM DIRECTORY` uses a packaged app's window on the files that install-inputs.ts writes.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchPackagedApp } from './packaged-app';
import { TIMED_FEATURES } from './timing-features';

const [program, directory] = process.argv.slice(2);
const getPath = (name) => join(directory, name);

const window = await launchPackagedApp(program, [getPath('broadcast.mp4'), getPath('broadcast.srt')]);
async function openVideo(stem, ...otherFiles) {
  await window.dropFiles(getPath(`${stem}.mp4`), ...otherFiles.map(getPath));
  await window.page.getByRole('heading', { name: stem, exact: true }).waitFor();
}

try {
  await TIMED_FEATURES['align again'].steps(window);
  await window.exportTo(getPath('aligned.srt'));

  copyFileSync(getPath('broadcast.mp4'), getPath('scripted.mp4'));
  await openVideo('scripted', 'script.docx');
  await window.align('Best');
  await window.exportTo(getPath('timed.srt'), { format: 'srt' });

  await openVideo('clip');
  await TIMED_FEATURES['translate, no translator'].steps(window);
  await TIMED_FEATURES.blur.steps(window, { out: (suffix) => getPath(`out.${suffix}`) });
} finally {
  await window.close();
}
