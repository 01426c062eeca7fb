// Collects the licences of everything that Signcue ships.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, normalize } from 'node:path';
import { listOnnxRuntimePackages } from './onnx-runtime';

/** Development packages whose code or models end up in the build. */
const BUILT_IN =
  /^node_modules\/(@mediapipe\/.*|@lucide\/svelte|svelte|clsx|esm-env|virtua|@fontsource-variable\/inter)$/;

const INTRODUCTION = `Signcue's own code is under the MIT licence (see LICENSE). It ships with the following.

The default model has terms of its own, which its card in resources/models gives.

The networks that track the signer and find faces are Google's MediaPipe models (Apache-2.0), changed by conversion to ONNX.

The word counts behind the hints are those of SUBTLEX-US (Brysbaert and New, 2009).

Spelling is checked by Hunspell, compiled to WebAssembly in the package hunspell-wasm. Its source is at
https://github.com/hunspell/hunspell. Each dictionary's licence is below.

No translator or speech model is included. Each model that you download has terms of its own, which Signcue shows first.

The desktop app includes Electron (MIT). Its licence and LICENSES.chromium.html come with it.

The desktop app runs FFmpeg as a separate program, under the GPL. FFMPEG-NOTICES.txt in the app names the build and its
libraries. FFmpeg's source is at https://ffmpeg.org/releases/.

The desktop app for Windows includes Microsoft's Visual C++ runtime, as Visual Studio's licence terms allow.

ONNX Runtime is copyright Microsoft Corporation (MIT). The notices of the libraries inside it are at
https://github.com/microsoft/onnxruntime/blob/main/ThirdPartyNotices.txt.
`;

const readText = (...parts: string[]): string => readFileSync(join(...parts), 'utf8');

export const formatNotices = (notices: string[]): string => notices.join(`\n${'-'.repeat(80)}\n\n`);

function createNotice(directory: string): string {
  const { name, version, license } = JSON.parse(readText(directory, 'package.json')) as Record<string, string>;
  const texts = readdirSync(directory)
    .filter((file) => /^(licen[cs]e|copying|(thirdparty)?notice)/i.test(file))
    .map((file) => readText(directory, file));
  return [`${name} ${version}: ${license ?? 'see below'}`, ...texts].join('\n\n');
}

export function createThirdPartyNotices(): string {
  const { packages } = JSON.parse(readText('package-lock.json')) as { packages: Record<string, { dev?: boolean }> };
  const onnxRuntimePackages = listOnnxRuntimePackages();
  const isShipped = (directory: string): boolean =>
    !packages[directory].dev || BUILT_IN.test(directory) || onnxRuntimePackages.includes(normalize(directory));
  const shipped = Object.keys(packages).filter((directory) => existsSync(directory) && isShipped(directory));
  // The MediaPipe packages name this licence without holding its text.
  const apache = readText('node_modules/typescript/LICENSE.txt');
  return formatNotices([INTRODUCTION, ...shipped.map(createNotice), apache]);
}
