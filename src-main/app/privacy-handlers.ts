import type { CacheScope } from '../../src-shared/cache';
import type { FaceSelection } from '../../src-shared/faces';
import type { PrivacyApi } from '../../src-shared/privacy-api';
import type { JobControl } from '../../src-shared/progress';
import { getExtension } from '../../src-shared/subtitles';
import { clearCache, listCache, type CacheFilter } from '../store/cache-contents';
import { VARIABLE_RATE_CONTAINERS } from '../video/copy-tracks';
import { showSaveDialog } from './dialogs';
import type { AppContext } from './app-context';
import { runInDedicatedProcess } from './job-process';
import type { Workspace } from './workspace';

export function createPrivacyHandlers(context: AppContext, workspace: Workspace): PrivacyApi {
  const getFaceOptions = (keepSigner: boolean, faceSelections: FaceSelection[]) => ({
    keepSigner,
    faceSelections,
    device: context.settings.values.device,
    signerBoxes: workspace.session.file.project.signerBoxes,
  });
  const selectScope = (scope: CacheScope): CacheFilter => ({
    video: scope === 'open' ? workspace.session.video : undefined,
    missing: scope === 'missing',
  });

  return {
    findFaces(keepSigner, faceSelections) {
      const { video, file, abortController } = workspace.session;
      const options = getFaceOptions(keepSigner, faceSelections);
      const find = (control: JobControl) =>
        runInDedicatedProcess('findFaces', [video, file.project.video.durationMs, options], control);
      return context.jobs.runJob('Finding faces', find, abortController.signal);
    },
    wasBlurred: async () => context.sharedWorker.run('wasBlurred', [workspace.session.video]),
    async writeBlurredCopy(keepSigner, audio, faceSelections) {
      const { session } = workspace;
      const { video } = session;
      const request = {
        ...getFaceOptions(keepSigner, faceSelections),
        video,
        audio,
        blurBoxes: session.file.project.blurBoxes,
      };
      const extension = getExtension(await context.sharedWorker.run('getBlurredPath', [video]));
      const filter = {
        name: 'Videos',
        extensions: [...new Set([extension, ...Object.keys(VARIABLE_RATE_CONTAINERS)])],
      };
      const suggestedPath = session.suggestPath(`.blurred.${extension}`);
      const target = await showSaveDialog(context.window, 'Save the blurred copy', filter, suggestedPath);
      if (!target) return undefined;
      await workspace.blurBoxSync.waitForWrites();
      return context.jobs.runJob('Blurring', (control) =>
        runInDedicatedProcess('blurVideo', [{ ...request, output: target.path, overwrite: target.overwrite }], control),
      );
    },
    listCache: (scope) => listCache(selectScope(scope)),
    async clearCache(scope, kind) {
      await clearCache({ ...selectScope(scope), kind, except: workspace.current?.playable?.path });
    },
  };
}
