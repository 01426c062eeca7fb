// Each feature, as a command and as steps in the window. `cached` lists the cache directories that it starts with.
import { join } from 'node:path';

const ALL_CACHES = ['landmarks', 'evidence'];

const waitForMessage = ({ page }, text) => page.locator('#message', { hasText: text }).waitFor();
const submitDialog = ({ page }) => page.getByRole('dialog').locator('button.primary:enabled').click();

const align = {
  command: ({ video, subtitles, out }) => ['align', video, subtitles, '-o', out('srt')],
  opens: ({ video, subtitles }) => [video, subtitles],
  async steps(window) {
    await window.clickMenuItem('align');
    await submitDialog(window);
    await waitForMessage(window, 'Aligned');
  },
};

const translate = {
  command: ({ video, out }) => ['translate', video, '-o', out('srt')],
  opens: ({ bare }) => [bare],
  async steps(window) {
    await window.clickMenuItem('translate');
    await submitDialog(window);
    await waitForMessage(window, /^(Translated|Found) /);
  },
};

const createExportFeature = (extension, make, ...flags) => ({
  command: ({ project, out }) => ['convert', project, '-o', out(extension), ...flags],
  opens: ({ project }) => [project],
  steps: (window, { out }) => window.exportTo(out(extension), { make }),
});

export const TIMED_FEATURES = {
  'open until realigning is ready': {
    cached: ALL_CACHES,
    async steps(window, { project }) {
      await window.dropFiles(project);
      await window.page.locator('[aria-label=Landmarks]:enabled').waitFor();
      await window.page.getByText('Getting ready').waitFor({ state: 'detached' });
    },
  },
  'align, first time': { ...align, isCostly: true },
  'align, landmarks cached': { ...align, cached: ['landmarks'] },
  'align again': { ...align, cached: ALL_CACHES },
  spot: {
    cached: ALL_CACHES,
    command: ({ video }) => ['spot', video, 'you'],
    opens: ({ project }) => [project],
    async steps(window) {
      await window.clickMenuItem('searchSign');
      await window.page.getByLabel('Word', { exact: true }).fill('you');
      await submitDialog(window);
      await window.page.getByLabel('Signs found', { exact: true }).or(window.page.getByText('was not found')).waitFor();
    },
  },
  'translate, no translator': { ...translate, cached: ALL_CACHES },
  'translate, a small translator': { ...translate, cached: ALL_CACHES, hasTranslator: true, isCostly: true },
  blur: {
    isCostly: true,
    command: ({ video, out }) => ['blur', video, '-o', out('mp4')],
    opens: ({ bare }) => [bare],
    async steps(window, { out }) {
      await window.stubDialogs(out('mp4'));
      await window.clickMenuItem('blur');
      await window.button('Save a blurred copy…').click();
      await waitForMessage(window, 'out.mp4');
    },
  },
  'convert or export subtitles': createExportFeature('vtt'),
  'export a video with a track': createExportFeature('mp4', /subtitle track/),
  'export a video, burned in': { ...createExportFeature('mp4', /burned in/, '--burn'), isCostly: true },
  eval: { command: ({ subtitles }) => ['eval', subtitles, subtitles] },
  'batch of one, aligned before': {
    cached: ALL_CACHES,
    command: ({ folder, home }) => ['batch', folder, '-o', join(home, 'batch')],
    async steps(window, { folder, home }) {
      await window.clickMenuItem('showFolders');
      await window.stubDialogs(folder);
      await window.button('Choose a folder').click();
      await window.stubDialogs(join(home, 'batch'));
      await window.button('Somewhere else').click();
      await window.button('Beside the videos').waitFor();
      await window.button('Align 1 video').click();
      await window.page.locator('#folder-summary', { hasText: '1 aligned' }).waitFor();
    },
  },
};
