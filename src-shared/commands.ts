export const MENUS = ['File', 'Edit', 'Text', 'Review', 'Timing', 'Play', 'View', 'Help'] as const;

export type MenuName = (typeof MENUS)[number];

/** A label, then the default keys. `Mod` is Command on a Mac and Ctrl elsewhere. */
type CommandEntry = readonly [label: string, ...keys: string[]];

/** Every action of the window. Each inner object is one section of its menu. */
const SECTIONS = {
  File: [
    {
      open: ['Open…', 'Mod+O'],
      openSample: ['Open the sample', 'Mod+Alt+O'],
      save: ['Save project', 'Mod+S'],
      saveAs: ['Save project as…', 'Mod+Shift+S'],
      close: ['Close project', 'Mod+W'],
    },
    {
      openSubtitles: ['Open subtitles or a script…', 'Mod+Shift+O'],
      pasteScript: ['Paste a script…', 'Mod+Shift+V'],
      chooseTrack: ['Use subtitles from the video…', 'Mod+Alt+T'],
      chooseEncoding: ['Text encoding…', 'Mod+Alt+E'],
      chooseProgrammeStart: ['Programme start (timecode)…', 'Mod+Alt+P'],
      relink: ['Find the video…', 'Mod+Alt+V'],
      toggleConsent: ['Signer agreed to the use of their face', 'Mod+Alt+A'],
    },
    { export: ['Export…', 'Mod+E'], blur: ['Blur faces', 'Mod+Shift+B'] },
    { addModel: ['Add a model…', 'Mod+Shift+M'] },
  ],
  Edit: [
    { undo: ['Undo', 'Mod+Z'], redo: ['Redo', 'Mod+Shift+Z', 'Mod+Y'] },
    {
      editText: ['Edit text', 'T', 'F2'],
      split: ['Split cue', 'S', 'Mod+Enter'],
      merge: ['Merge cues', 'M'],
      insert: ['New cue at playhead', 'C', 'Insert'],
      remove: ['Delete cues', 'Delete', 'Backspace'],
      swap: ['Swap with next cue', 'X'],
    },
    {
      previousCue: ['Previous cue', 'Up', 'Alt+Up'],
      nextCue: ['Next cue', 'Down', 'Alt+Down'],
      extendUp: ['Select previous too', 'Shift+Up'],
      extendDown: ['Select next too', 'Shift+Down'],
      selectAll: ['Select all', 'Mod+A'],
    },
    { find: ['Find', 'Mod+F'], replace: ['Find and replace', 'Mod+R'] },
  ],
  Text: [
    {
      italic: ['Italic', 'Mod+I'],
      bold: ['Bold', 'Mod+B'],
      underline: ['Underline', 'Mod+U'],
      chooseColor: ['Colour', 'Mod+Shift+C'],
    },
    { toggleTop: ['Move to top or bottom', 'Mod+8'], editSpeaker: ['Speaker', 'Mod+Shift+E'] },
    { checkSpelling: ['Spelling…', 'F7'], languages: ['Languages…', 'Mod+G'] },
  ],
  Review: [
    {
      align: ['Align…', 'Mod+L'],
      transcribe: ['Transcribe the speech…', 'Mod+Shift+T'],
      translate: ['Translate…', 'Mod+T'],
      cancelJob: ['Stop the running job', 'Mod+.'],
    },
    {
      nextDoubtful: ['Go to most doubtful cue', 'N', 'F8'],
      accept: ['Accept and move on', 'Enter', 'Alt+Enter'],
      toggleSigned: ['Mark as not signed or signed', 'U'],
      resetToPrediction: ['Reset to prediction', 'P'],
      resetToPrior: ['Reset to prior', 'Shift+P'],
    },
    {
      nextAlternative: ['Next alternative of the draft', 'A'],
      previousAlternative: ['Previous alternative of the draft', 'Shift+A'],
      discardDraft: ['Discard the draft', 'D'],
      translateCues: ['Translate selected cues again', 'Shift+T'],
    },
    {
      nextWarning: ['Go to next warning', 'F4'],
      fixWarnings: ['Fix warnings of selected cues', 'F'],
      qualityRules: ['Quality rules…', 'Shift+F4'],
    },
    {
      searchSign: ['Search for a sign…', 'Mod+Shift+F'],
      signerBox: ["Correct the signer's box", 'B'],
      learn: ['Learn from my edits…', 'Mod+Shift+L'],
      trainAligner: ['Train an aligner…', 'Mod+Alt+G'],
      trainTranslator: ['Train a translator…', 'Mod+Alt+L'],
    },
  ],
  Timing: [
    { setStart: ['Set start at playhead', 'I', 'F11'], setEnd: ['Set end at playhead', 'O', 'F12'] },
    {
      startEarlier: ['Start one frame earlier', 'Q'],
      startLater: ['Start one frame later', 'W'],
      endEarlier: ['End one frame earlier', 'E'],
      endLater: ['End one frame later', 'R'],
      moveEarlier: ['Move one frame earlier', 'Shift+Q'],
      moveLater: ['Move one frame later', 'Shift+W'],
    },
    {
      shift: ['Shift cues…', 'H'],
      ripple: ['Move this and all later cues to playhead', 'Shift+I'],
      toggleSnap: ['Snap to signs and cues', 'G'],
    },
  ],
  Play: [
    {
      playPause: ['Play or pause', 'Space', 'K', 'Ctrl+Space'],
      playCue: ['Play cue', 'F5', 'Shift+Space'],
      toggleLoop: ['Loop cue', 'Shift+L'],
    },
    {
      frameBack: ['One frame back', ','],
      frameForward: ['One frame forward', '.'],
      secondBack: ['One second back', 'Left'],
      secondForward: ['One second forward', 'Right'],
      goToStart: ['Go to start of cue', 'Home'],
      goToEnd: ['Go to end of cue', 'End'],
    },
    { slower: ['Slower', 'J'], faster: ['Faster', 'L'], toggleSound: ['Sound', 'Shift+M'] },
  ],
  View: [
    { showEditor: ['Editor', 'Mod+1'], showFolders: ['Folders', 'Mod+2'], showModels: ['Models', 'Mod+3'] },
    {
      zoomIn: ['Zoom timeline in', '=', '+'],
      zoomOut: ['Zoom timeline out', '-'],
      zoomToCue: ['Zoom timeline to cue', '1'],
      zoomToFit: ['Show whole video', '0'],
    },
    { toggleSignerZoom: ['Zoom to signer', 'Z'], toggleLandmarks: ['Landmarks', 'V'] },
    { nextTimeFormat: ['Show seconds, timecode or frames', 'F6'] },
    { settings: ['Settings…', 'Mod+,'], cache: ['See and clear the cache…', 'Mod+Alt+C'] },
  ],
  Help: [{ commands: ['Commands…', 'Mod+K', 'Mod+Shift+P'], keys: ['Keys…', 'F1'] }],
} as const satisfies Record<MenuName, Record<string, CommandEntry>[]>;

type KeysOfEach<Union> = Union extends unknown ? keyof Union : never;

export type CommandId = KeysOfEach<(typeof SECTIONS)[MenuName][number]>;

export interface Command {
  id: CommandId;
  label: string;
  menu: MenuName;
  section: number;
  defaultKeys: string[];
}

export const COMMANDS: Command[] = MENUS.flatMap((menu) =>
  (SECTIONS[menu] as Record<string, CommandEntry>[]).flatMap((entries, section) =>
    Object.entries(entries).map(([id, [label, ...defaultKeys]]) => ({
      id: id as CommandId,
      label,
      menu,
      section,
      defaultKeys,
    })),
  ),
);

/** User key bindings by command id, where they differ from the defaults. */
export type KeyBindingOverrides = Record<string, string[]>;

/**
 * A user binding takes precedence over another command's default for the same key, such as one added in a later
 * release.
 */
export const getCommandKeys = (command: Command, overrides: KeyBindingOverrides): string[] =>
  overrides[command.id] ??
  command.defaultKeys.filter((key) => !Object.values(overrides).some((userKeys) => userKeys.includes(key)));

/** Makes `key` the command's key, and takes it from any other command. */
export function rebindKey(overrides: KeyBindingOverrides, id: CommandId, key: string): KeyBindingOverrides {
  const conflictingCommands = COMMANDS.filter((command) => getCommandKeys(command, overrides).includes(key));
  const remainingBindings = conflictingCommands.map((conflicting) => [
    conflicting.id,
    getCommandKeys(conflicting, overrides).filter((other) => other !== key),
  ]);
  return { ...overrides, ...Object.fromEntries(remainingBindings), [id]: [key] };
}
