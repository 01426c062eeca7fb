import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { dependencies } from '../../package.json';
import { createThirdPartyNotices } from '../../scripts/notices';
import { copyOnnxRuntime } from '../../scripts/onnx-runtime';
import { selectPackagedFfmpeg } from '../../scripts/package/ffmpeg';
import { checkNativeImports } from '../../scripts/package/native-imports';
import { copyVisualCppRuntime, findVisualCppRuntime } from '../../scripts/package/visual-cpp-runtime';
import { createTempDirectory } from '../support/files';

const BINARIES = 'node_modules/onnxruntime-node/bin/napi-v6';
const RUNTIME_DLLS = ['msvcp140', 'msvcp140_1', 'msvcp140_atomic_wait', 'vcruntime140', 'vcruntime140_1'].map(
  (name) => `${name}.dll`,
);

afterEach(() => vi.unstubAllEnvs());

function createApp(platform, arch) {
  const app = createTempDirectory();
  copyOnnxRuntime(app, [platform, arch]);
  return { app, binaries: join(app, BINARIES, platform, arch) };
}

describe('native imports', () => {
  test.each([
    ['linux', 'x64', 'libonnxruntime.so.1'],
    ['darwin', 'arm64', 'libonnxruntime.1.dylib'],
  ])('ONNX Runtime for %s %s is complete, and is refused without %s', (platform, arch, library) => {
    const { app, binaries } = createApp(platform, arch);
    expect(readdirSync(join(app, BINARIES))).toEqual([platform]);
    expect(readdirSync(binaries).toSorted()).toEqual([library, 'onnxruntime_binding.node']);
    checkNativeImports(app);
    rmSync(join(binaries, library));
    expect(() => checkNativeImports(app)).toThrow(new RegExp(`onnxruntime_binding.node imports (@rpath/)?${library}$`));
  });

  test("ONNX Runtime for Windows is refused until it has the newest Visual Studio's runtime", () => {
    const { app, binaries } = createApp('win32', 'x64');
    expect(() => checkNativeImports(app)).toThrow(
      'onnxruntime.dll imports MSVCP140.dll, MSVCP140_1.dll, MSVCP140_ATOMIC_WAIT.dll, VCRUNTIME140_1.dll, VCRUNTIME140.dll\n',
    );
    const programFiles = createTempDirectory();
    expect(() => findVisualCppRuntime([programFiles], 'x64')).toThrow('Visual C++ runtime is missing');
    for (const [release, version] of [
      ['2022', '14.9.1'],
      ['18', '14.51.2'],
    ]) {
      const directory = join(
        programFiles,
        'Microsoft Visual Studio',
        release,
        'Community/VC/Redist/MSVC',
        version,
        'x64/Microsoft.VC145.CRT',
      );
      mkdirSync(directory, { recursive: true });
      for (const name of [...RUNTIME_DLLS, 'concrt140.dll']) writeFileSync(join(directory, name), version);
    }
    copyVisualCppRuntime(findVisualCppRuntime([programFiles], 'x64'), app);
    checkNativeImports(app);
    for (const name of RUNTIME_DLLS) expect(readFileSync(join(binaries, name), 'utf8')).toBe('14.51.2');
    expect(existsSync(join(binaries, 'concrt140.dll'))).toBe(false);

    rmSync(join(binaries, 'DirectML.dll'));
    expect(() => checkNativeImports(app), 'a delay-loaded import').toThrow('onnxruntime.dll imports DirectML.dll');
  });

  test('a library for a newer macOS than the app declares is refused', () => {
    const app = createTempDirectory();
    const path = join(app, 'binding.node');
    cpSync(join(BINARIES, 'darwin/arm64/onnxruntime_binding.node'), path);
    const bytes = readFileSync(path);
    const buildVersionCommand = Buffer.from('320000002000000001000000', 'hex');
    bytes.writeUInt16LE(15, bytes.indexOf(buildVersionCommand) + 14);
    writeFileSync(path, bytes);
    expect(() => checkNativeImports(app)).toThrow('binding.node needs macOS 15.0, not 14.0');
  });
});

// The stubs are shell scripts.
describe.skipIf(process.platform === 'win32')('the packaged ffmpeg', () => {
  function createFfmpegStub(configuration) {
    const path = join(createTempDirectory(), 'ffmpeg');
    writeFileSync(path, `#!/bin/sh\necho 'configuration: ${configuration}'`, { mode: 0o755 });
    return path;
  }

  test("is npm's if that may be redistributed", () => {
    vi.stubEnv('SIGNCUE_FFMPEG', undefined);
    const ffmpeg = createFfmpegStub('--enable-gpl');
    expect(selectPackagedFfmpeg(ffmpeg, () => undefined)).toBe(ffmpeg);
  });

  test("is conda-forge's if npm's is nonfree", () => {
    vi.stubEnv('SIGNCUE_FFMPEG', undefined);
    const [nonfree, free] = ['--enable-gpl --enable-nonfree', '--enable-gpl'].map(createFfmpegStub);
    expect(selectPackagedFfmpeg(nonfree, () => free)).toBe(free);
    expect(() => selectPackagedFfmpeg(nonfree, () => undefined)).toThrow('Install micromamba');
  });

  test('is refused if SIGNCUE_FFMPEG names a nonfree or missing one', () => {
    vi.stubEnv('SIGNCUE_FFMPEG', createFfmpegStub('--enable-nonfree'));
    expect(() => selectPackagedFfmpeg()).toThrow('may not be redistributed');
    vi.stubEnv('SIGNCUE_FFMPEG', 'no-such-ffmpeg');
    expect(() => selectPackagedFfmpeg()).toThrow('no-such-ffmpeg does not run');
  });
});

test('the notices cover each dependency and the copy of ONNX Runtime, and no build tool', () => {
  const notices = createThirdPartyNotices();
  for (const name of [...Object.keys(dependencies), 'onnxruntime-node', 'adm-zip', 'svelte'])
    expect(notices).toMatch(new RegExp(`^${name} \\d`, 'm'));
  expect(notices).toContain('MOZILLA PUBLIC LICENSE');
  expect(notices).not.toMatch(/^vitest \d/m);
});
