import { join } from 'node:path';
import type { Configuration, FileAssociation } from 'electron-builder';
import { copyOnnxRuntime } from '../onnx-runtime';
import { copyFfmpeg } from './ffmpeg';
import { checkNativeImports, MIN_MACOS_VERSION } from './native-imports';
import { copyVisualCppRuntime, findVisualCppRuntime } from './visual-cpp-runtime';

// Not on Windows, where the installer would replace the user's default program for these files.
const SUBTITLE_ASSOCIATIONS: FileAssociation[] = [
  { ext: 'srt', name: 'SubRip subtitles', mimeType: 'application/x-subrip', role: 'Editor', rank: 'Alternate' },
  { ext: 'vtt', name: 'WebVTT subtitles', mimeType: 'text/vtt', role: 'Editor', rank: 'Alternate' },
];

const BASE_CONFIG: Configuration = {
  appId: 'org.signcue.Signcue',
  artifactName: '${productName}-${version}-${os}-${arch}.${ext}',
  directories: { buildResources: 'resources/icons' },
  icon: 'resources/icons/icon.png',
  // ffmpeg and ONNX Runtime open their files themselves, and cannot look inside an archive.
  asar: false,
  npmRebuild: false,
  publish: null,
  files: [
    'LICENSE',
    'out/{main,preload,renderer,models}/**',
    'out/THIRD-PARTY-NOTICES.txt',
    'resources/**',
    // Its binary can be a nonfree build.
    '!node_modules/ffmpeg-static/**',
  ],
  fileAssociations: [
    { ext: 'signcue', name: 'Signcue project', mimeType: 'application/x-signcue', role: 'Editor', rank: 'Owner' },
  ],
  linux: { target: ['AppImage', 'tar.gz'], category: 'AudioVideo', fileAssociations: SUBTITLE_ASSOCIATIONS },
  // Ad-hoc signature: Apple silicon does not run unsigned code.
  mac: {
    target: 'dmg',
    category: 'public.app-category.video',
    minimumSystemVersion: MIN_MACOS_VERSION,
    identity: '-',
    hardenedRuntime: false,
    fileAssociations: SUBTITLE_ASSOCIATIONS,
  },
  win: { target: 'nsis' },
  nsis: { oneClick: false, perMachine: true },
};

function addNativeFiles(appDirectory: string, ffmpeg: string): void {
  copyOnnxRuntime(join(appDirectory, 'out'), [process.platform, process.arch]);
  copyFfmpeg(ffmpeg, appDirectory);
  if (process.platform === 'win32') {
    const programDirectories = ['ProgramFiles', 'ProgramFiles(x86)'].flatMap((name) => process.env[name] ?? []);
    copyVisualCppRuntime(findVisualCppRuntime(programDirectories, process.arch), appDirectory);
  }
  checkNativeImports(appDirectory);
}

/** A package is built on the system and processor that it is for, where `ffmpeg` runs. */
export function createBuilderConfig(ffmpeg: string): Configuration {
  return {
    ...BASE_CONFIG,
    // This runs before signing.
    afterPack: ({ appOutDir, packager }) => addNativeFiles(join(packager.getResourcesDir(appOutDir), 'app'), ffmpeg),
  };
}
