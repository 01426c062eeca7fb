import { basename } from 'node:path';
import type { MediaApi } from '../../src-shared/ipc-api';
import type { JobControl } from '../../src-shared/progress';
import type { PlaybackSource } from '../jobs/playback';
import type { AppContext } from './app-context';
import { registerMediaFile } from './protocol';
import type { Workspace } from './workspace';

export function createMediaHandlers(context: AppContext, workspace: Workspace): MediaApi {
  const { sharedWorker, jobs } = context;

  /** Returns undefined before playback is prepared and after the project is closed. */
  async function runWithPlayable<Result>(read: (playable: PlaybackSource, control: JobControl) => Promise<Result>) {
    const session = workspace.current;
    return (
      session?.playable &&
      session.ignoreErrorIfClosed(read(session.playable, { signal: session.abortController.signal }))
    );
  }

  return {
    async preparePlayback(forceCopy) {
      const { session } = workspace;
      const isFirst = !session.playable;
      if (isFirst || forceCopy) {
        const prepare = (control: JobControl) =>
          sharedWorker.run('preparePlayback', [session.video, forceCopy], control);
        session.playable = await jobs.runJob('Opening the video', prepare, session.abortController.signal);
      }
      if (!session.playable) return undefined;
      const { path, offsetMs, info, sampledFingerprint } = session.playable;
      if (isFirst && sampledFingerprint !== session.file.project.video.fingerprint)
        void context.renderer?.showError(
          `${basename(session.video)} has changed since this project was made, so the times may not fit. Choose File, Find the video.`,
        );
      return { url: registerMediaFile(path, session.abortController.signal), offsetMs, info };
    },
    getFrameTimes: () => runWithPlayable((playable, control) => sharedWorker.run('getFrameTimes', [playable], control)),
    getWaveform: () => runWithPlayable((playable, control) => sharedWorker.run('getWaveform', [playable], control)),
    getThumbnails: async (requests) =>
      (await runWithPlayable((playable, control) =>
        sharedWorker.run('getThumbnails', [playable, requests], control),
      )) ?? [],
  };
}
