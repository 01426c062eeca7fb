import { basename } from 'node:path';
import type { ConsentApi } from '../../src-shared/ipc-api';
import { hasConsent, setConsent } from '../store/consent';
import { showConfirmDialog } from './dialogs';
import type { AppContext } from './app-context';
import type { Workspace } from './workspace';

const CONSENT_DETAIL =
  "Models that learn from the picture will see the signer's face in this video. Other faces, and other videos, stay blurred.";

export const createConsentHandlers = ({ window }: AppContext, workspace: Workspace): ConsentApi => ({
  hasConsent: async () => (workspace.current ? hasConsent(workspace.current.video) : false),
  async setConsent(consented) {
    const { video } = workspace.session;
    const question = `Has the signer of ${basename(video)} agreed to the use of their face?`;
    if (!consented || (await showConfirmDialog(window, question, CONSENT_DETAIL, 'They agreed')))
      await setConsent(video, consented);
    return hasConsent(video);
  },
});
