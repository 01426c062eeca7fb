import { ipcRenderer, webUtils } from 'electron';
import { BRIDGE_CHANNEL, DROP_CHANNEL } from '../../src-shared/channels';

// The renderer receives one message port and no other API.
window.addEventListener('DOMContentLoaded', () => {
  const { port1, port2 } = new MessageChannel();
  ipcRenderer.postMessage(BRIDGE_CHANNEL, null, [port1]);
  window.postMessage(BRIDGE_CHANNEL, '*', [port2]);
});

// Dropped paths are sent from the preload script, so the renderer cannot request arbitrary files.
window.addEventListener('drop', (event) => {
  const paths = [...(event.dataTransfer?.files ?? [])].map((file) => webUtils.getPathForFile(file)).filter(Boolean);
  if (paths.length > 0) ipcRenderer.send(DROP_CHANNEL, paths);
});
