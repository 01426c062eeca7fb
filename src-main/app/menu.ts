import { Menu, type MenuItemConstructorOptions as Item } from 'electron';
import {
  COMMANDS,
  getCommandKeys,
  MENUS,
  type Command,
  type CommandId,
  type KeyBindingOverrides,
} from '../../src-shared/commands';
import type { CommandStates } from '../../src-shared/ipc-api';

const isMac = process.platform === 'darwin';
/** The user may bind any key, but a menu can show only these. */
const ACCELERATOR_PATTERN =
  /(^|\+)([!-~]|F\d\d?|Space|Enter|Insert|Delete|Backspace|(Page)?(Up|Down)|Left|Right|Home|End)$/;
const SEPARATOR: Item = { type: 'separator' };

/** On macOS, their keys reach a text field only through an enabled menu item. */
const TEXT_FIELD_COMMANDS: string[] = isMac ? ['undo', 'redo', 'selectAll'] : [];

const NATIVE_ITEMS: Partial<Record<Command['menu'], Item[]>> = {
  File: isMac ? [] : [SEPARATOR, { role: 'quit' }],
  Edit: [SEPARATOR, { role: 'cut' }, { role: 'copy' }, { role: 'paste' }],
  View: [
    SEPARATOR,
    { role: 'zoomIn', label: 'Larger text' },
    { role: 'zoomOut', label: 'Smaller text' },
    { role: 'resetZoom', label: 'Normal text' },
  ],
  Help: isMac ? [] : [SEPARATOR, { role: 'about' }],
};

const CUE_COMMANDS: CommandId[][] = [
  ['playCue', 'accept', 'toggleSigned'],
  ['translateCues', 'discardDraft'],
  ['split', 'merge', 'swap', 'remove'],
  ['resetToPrediction', 'resetToPrior', 'shift'],
];

/**
 * The native menus. They only display shortcuts: the renderer handles them, because it knows when the user is typing.
 */
export class MenuManager {
  private states: CommandStates = {};

  constructor(
    private keys: KeyBindingOverrides,
    private readonly runCommand: (id: CommandId) => void,
  ) {
    this.buildMenu();
  }

  private createItem(command: Command): Item {
    const key = getCommandKeys(command, this.keys).find((key) => ACCELERATOR_PATTERN.test(key));
    const { enabled = false, checked } = this.states[command.id] ?? {};
    return {
      id: command.id,
      label: command.label,
      type: checked === undefined ? 'normal' : 'checkbox',
      enabled: enabled || TEXT_FIELD_COMMANDS.includes(command.id),
      checked,
      // macOS always registers menu accelerators, so unmodified letters could no longer be typed.
      accelerator:
        isMac && !key?.includes('Mod+') ? undefined : key?.replace('Mod', 'CmdOrCtrl').replace(/\+$/, 'Plus'),
      registerAccelerator: false,
      click: (item) => {
        // Electron has already toggled `checked`, but the user may still cancel the command.
        item.checked = this.states[command.id]?.checked ?? false;
        this.runCommand(command.id);
      },
    };
  }

  private createItems(commands: Command[]): Item[] {
    return commands.flatMap((command, index) => [
      ...(index > 0 && command.section !== commands[index - 1].section ? [SEPARATOR] : []),
      this.createItem(command),
    ]);
  }

  setKeys(keys: KeyBindingOverrides): void {
    if (JSON.stringify(keys) === JSON.stringify(this.keys)) return;
    this.keys = keys;
    this.buildMenu();
  }

  setStates(states: CommandStates): void {
    // The first states determine which items are checkboxes.
    const isFirst = Object.keys(this.states).length === 0;
    this.states = states;
    if (isFirst) return this.buildMenu();
    for (const [id, { enabled, checked = false }] of Object.entries(states))
      Object.assign(Menu.getApplicationMenu()?.getMenuItemById(id) ?? {}, {
        enabled: enabled || TEXT_FIELD_COMMANDS.includes(id),
        checked,
      });
  }

  private buildMenu(): void {
    const menus: Item[] = MENUS.map((name) => ({
      label: name,
      submenu: [
        ...this.createItems(COMMANDS.filter((command) => command.menu === name)),
        ...(NATIVE_ITEMS[name] ?? []),
      ],
    }));
    Menu.setApplicationMenu(
      Menu.buildFromTemplate(isMac ? [{ role: 'appMenu' }, ...menus.toSpliced(-1, 0, { role: 'windowMenu' })] : menus),
    );
  }

  showCueMenu(): void {
    const commands = CUE_COMMANDS.flatMap((ids, section) =>
      COMMANDS.filter(({ id }) => ids.includes(id)).map((command) => ({ ...command, section })),
    );
    Menu.buildFromTemplate(this.createItems(commands)).popup();
  }
}
