import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import axe from 'axe-core';
import { _electron } from 'playwright-core';

const ROOT = resolve(import.meta.dirname, '../..');

const WATCH_FOR_COMMAND = `{
  const data = Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data');
  window.commandRan = new Promise((resolve) =>
    Object.defineProperty(MessageEvent.prototype, 'data', {
      get() {
        const message = data.get.call(this);
        if (message?.m === 'runCommand') {
          Object.defineProperty(MessageEvent.prototype, 'data', data);
          setTimeout(resolve);
        }
        return message;
      },
    }),
  );
  undefined;
}`;

/** Most tests choose Align themselves or need no tracking, so the app starts none unless the settings say so. */
function disableAlignOnOpen(home) {
  const path = join(home, 'settings.json');
  const settings = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
  mkdirSync(home, { recursive: true });
  writeFileSync(path, JSON.stringify({ alignsOnOpen: false, ...settings }));
}

/**
 * Starts the built app, or a packaged `program`. Native dialogs cannot be automated, so `stubDialogs` sets their
 * results. With `alignsOnOpen`, the settings are left as a user has them.
 */
export async function launchApp(
  files = [],
  { home = process.env.SIGNCUE_HOME, flags = [], program, cwd, env, alignsOnOpen = false } = {},
) {
  if (!alignsOnOpen) disableAlignOnOpen(home);
  const rootFlags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const app = await _electron.launch({
    executablePath: program,
    cwd,
    args: [...(program ? [] : [ROOT]), ...rootFlags, ...flags, ...files],
    env: { ...process.env, SIGNCUE_HOME: home, ...env },
    chromiumSandbox: rootFlags.length === 0,
    colorScheme: null,
  });
  const page = await app.firstWindow();
  page.setDefaultTimeout(30_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.stack));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));

  const window = {
    app,
    page,
    errors,
    rows: page.locator('#cue-list [role=option]'),
    currentRow: page.locator('#cue-list [aria-selected=true]'),
    button: (name) => page.getByRole('button', { name, exact: true }),
    dialogButton: (name) => page.getByRole('dialog').getByRole('button', { name, exact: true }),

    /**
     * Runs a function in the main process, in its own event loop turn. `app.evaluate` alone interrupts whatever is
     * running, and fails if a garbage collection happens before that ends.
     */
    evaluateInMain: (run, argument) =>
      app.evaluate(
        (electron, [source, argument]) => new Promise(setImmediate).then(() => eval(source)(electron, argument)),
        [String(run), argument],
      ),

    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },

    stubDialogs: (paths, button = 1) =>
      window.evaluateInMain(
        ({ dialog }, [paths, response]) => {
          dialog.showOpenDialog = async () => ({ canceled: false, filePaths: paths });
          dialog.showSaveDialog = async () => ({ canceled: false, filePath: paths[0] });
          dialog.showMessageBox = async () => ({ response });
        },
        [[paths].flat(), button],
      ),

    /** Resolves once the renderer has run the command. Key presses use another channel, and could overtake it. */
    async clickMenuItem(id) {
      // A locator would wait for ever after a navigation that the app refused.
      await page.waitForFunction(() => document.querySelector('header'));
      await page.evaluate(WATCH_FOR_COMMAND);
      await window.evaluateInMain(({ Menu }, id) => void Menu.getApplicationMenu().getMenuItemById(id).click(), id);
      await page.evaluate('commandRan');
    },

    /** Returns the axe-core violations in the current page. */
    async getAxeViolations() {
      if (!(await page.evaluate('Boolean(window.axe)'))) await page.evaluate(axe.source);
      const { violations } = await page.evaluate('axe.run({ preload: false })');
      return violations.flatMap(({ id, impact, nodes }) => nodes.map(({ html }) => `${impact} ${id}: ${html}`));
    },

    /** Returns a function that dispatches native drag events carrying `files`. */
    async startFileDrag(...files) {
      const devtools = await page.context().newCDPSession(page);
      const data = { items: [], files, dragOperationsMask: 1 };
      return async (...steps) => {
        for (const type of steps) await devtools.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
      };
    },

    dropFiles: (...files) => window.startFileDrag(...files).then((drag) => drag('dragEnter', 'dragOver', 'drop')),

    waitForVideoFrame: () =>
      page.waitForFunction(() => {
        const video = document.querySelector('video');
        return video?.readyState >= 2 && video.videoWidth > 0 && !video.seeking;
      }),

    async align(method = 'Motion') {
      const done = page.locator('#message', { hasText: 'Aligned' });
      await done.waitFor({ state: 'hidden' });
      await window.button('Align').click();
      await page.getByRole('radio', { name: new RegExp(`^${method}`) }).check();
      await page
        .getByRole('dialog')
        .getByRole('button', { name: /align$/i })
        .click();
      await done.waitFor({ timeout: 100_000 });
    },

    /** Waits until the app reports that everything is saved, then reads the cues from `path`. */
    async readSavedCues(path) {
      await page.waitForTimeout(100);
      await page.locator('#save-state[data-stage=saved]').waitFor();
      return JSON.parse(readFileSync(path, 'utf8')).cues;
    },

    async saveAs(path) {
      await window.stubDialogs(path);
      await window.press('ControlOrMeta+Shift+S');
      await page.locator('#save-state', { hasText: `Saved in ${basename(path)}` }).waitFor();
    },

    async exportTo(path, { make, format } = {}) {
      await window.stubDialogs(path);
      await window.button('Export').click();
      if (make) await page.getByRole('radio', { name: make }).check();
      if (format) await page.getByLabel('Format').selectOption(format);
      await window.dialogButton('Export…').click();
      await page.locator('#message', { hasText: `Exported to ${path}` }).waitFor();
    },

    /** Returns the page coordinates of `time` in the timeline's `lane`. */
    async getTimelinePoint(time, lane) {
      const timeline = page.locator('#timeline');
      const [area, row] = [await timeline.boundingBox(), await page.locator(`[data-row=${lane}]`).boundingBox()];
      const { start, length } = await timeline.evaluate(({ dataset }) => ({ ...dataset }));
      return [area.x + (area.width * (time - Number(start))) / Number(length), row.y + row.height / 2];
    },

    async drag(from, to, lane = 'edited') {
      await page.mouse.move(...(await window.getTimelinePoint(from, lane)));
      await page.mouse.down();
      await page.mouse.move(...(await window.getTimelinePoint(to, lane)), { steps: 5 });
      await page.mouse.up();
    },

    /** Ends every process of the app at once, as a power cut would. */
    async kill() {
      const pids = await window.evaluateInMain(({ app }) => app.getAppMetrics().map(({ pid }) => pid));
      const closed = app.waitForEvent('close');
      for (const pid of pids) process.kill(pid, 'SIGKILL');
      await closed;
    },

    /** Fails if the page logged an error. */
    async close() {
      await window.stubDialogs([]);
      await app.close();
      if (errors.length > 0) throw new Error(errors.join('\n'));
    },
  };
  return window;
}
