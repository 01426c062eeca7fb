import { createBirpc } from 'birpc';
import { BRIDGE_CHANNEL } from '../src-shared/channels';
import type { BackendApi, FrontendApi } from '../src-shared/ipc-api';

const port = new Promise<MessagePort>((resolve) =>
  window.addEventListener('message', ({ source, data, ports }) => {
    if (source === window && data === BRIDGE_CHANNEL) resolve(ports[0]);
  }),
);
const frontend = {} as FrontendApi;

/** RPC proxy for the main process: the renderer's only access to the system. */
export const backend: BackendApi = createBirpc<BackendApi, FrontendApi>(frontend, {
  post: (message) => port.then((openPort) => openPort.postMessage(message)),
  on: (listener) => port.then((openPort) => (openPort.onmessage = ({ data }) => listener(data))),
  timeout: -1,
});

export const registerFrontendHandlers = (handlers: FrontendApi): void => void Object.assign(frontend, handlers);
