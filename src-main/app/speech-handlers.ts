import { UserError } from '../../src-shared/errors';
import type { SpeechApi } from '../../src-shared/speech';
import type { AppContext } from './app-context';
import { runInDedicatedProcess } from './job-process';
import type { Workspace } from './workspace';

export const createSpeechHandlers = ({ sharedWorker, jobs }: AppContext, workspace: Workspace): SpeechApi => ({
  async getTranscript({ speechModel, audioTrack, language, toEnglish }) {
    const { video, abortController } = workspace.session;
    // The job also accepts a path as a model name, and the renderer must not be able to pass paths.
    if (
      speechModel !== undefined &&
      !(await sharedWorker.run('listModels', [])).some(({ name }) => name === speechModel)
    ) {
      throw new UserError(`There is no speech model named ${speechModel}.`);
    }
    const options = { speechModel, audioTrack, language, toEnglish };
    return jobs.runJob(
      'Transcribing',
      (control) => runInDedicatedProcess('getTranscript', [video, options], control),
      abortController.signal,
    );
  },
});
