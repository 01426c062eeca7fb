import { vi } from 'vitest';
import { settingsSchema } from '../../src-shared/settings';
import { createCue } from '../shared/cues';

/** Stands in for the main process. Every method is a mock that resolves to undefined unless a test says otherwise. */
const methods = {};
export const backend = new Proxy(methods, { get: (_, name) => (methods[name] ??= vi.fn(async () => undefined)) });

vi.doMock('../../src-renderer/backend', () => ({ backend }));
vi.stubGlobal('window', globalThis);

export const { app } = await import('../../src-renderer/shell/app.svelte');
const { Editor } = await import('../../src-renderer/editor/editor.svelte');

export function resetState() {
  for (const name of Object.keys(methods)) methods[name] = undefined;
  Object.assign(app, { settings: settingsSchema.parse({}), errors: [], dialog: undefined, message: '' });
}

/** An editor with one cue of 2 s for each of `texts`, 3 s apart. */
export const createEditor = (texts = ['One', 'Two', 'Three', 'Four'], documentState = {}) =>
  new Editor({
    session: 1,
    videoPath: '/videos/talk.mp4',
    videoIsMissing: false,
    durationMs: 100_000,
    isSample: false,
    documentState: {
      cues: texts.map((text, id) => createCue(id, 3000 * id, 3000 * id + 2000, text)),
      signerBoxes: [],
      ...documentState,
    },
    notices: [],
    saveState: { stage: 'saved' },
  });
