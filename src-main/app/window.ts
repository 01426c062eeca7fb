import { BrowserWindow, Menu, nativeTheme, screen, session } from 'electron';
import type { Settings } from '../../src-shared/settings';
import { getBuildPath, getResourcePath } from '../store/paths';
import { isAppUrl, PAGE_URL } from './protocol';

type Placement = NonNullable<Settings['window']>;

export const getWindowPlacement = (window: BrowserWindow): Placement => ({
  ...window.getNormalBounds(),
  maximized: window.isMaximized(),
});

/** A saved position is used only if its center is still on a display. */
function getInitialBounds(placement: Placement | undefined): Partial<Placement> {
  if (!placement) return { width: 1360, height: 860 };
  const { x, y, width, height } = screen.getDisplayMatching(placement).workArea;
  const [centerX, centerY] = [placement.x + placement.width / 2, placement.y + placement.height / 2];
  const visible = centerX > x && centerX < x + width && centerY > y && centerY < y + height;
  return visible ? placement : { width: Math.min(placement.width, width), height: Math.min(placement.height, height) };
}

function applySecurityRestrictions(window: BrowserWindow): void {
  window.webContents.on('will-navigate', (event) => event.preventDefault());
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  session.defaultSession.setPermissionRequestHandler((_page, _permission, callback) => callback(false));
  session.defaultSession.webRequest.onBeforeRequest(({ url }, callback) => callback({ cancel: !isAppUrl(url) }));
  // The spell checker would download its dictionaries.
  session.defaultSession.setSpellCheckerEnabled(false);
  session.defaultSession.setSpellCheckerLanguages([]);
}

export function createWindow(placement: Placement | undefined): BrowserWindow {
  const window = new BrowserWindow({
    ...getInitialBounds(placement),
    minWidth: 960,
    minHeight: 640,
    title: 'Signcue',
    icon: getResourcePath('icons', 'icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#14161a' : '#f3f4f6',
    webPreferences: {
      preload: getBuildPath('preload', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (placement?.maximized) window.maximize();
  applySecurityRestrictions(window);
  window.webContents.on('context-menu', (_event, { isEditable }) => {
    if (isEditable) Menu.buildFromTemplate([{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }]).popup({ window });
  });
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit' || reason === 'launch-failed') return;
    // Reloading synchronously in this event crashes the main process.
    setTimeout(() => window.isDestroyed() || window.webContents.reload());
  });
  void window.loadURL(PAGE_URL);
  return window;
}
