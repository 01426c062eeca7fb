// Selects the ffmpeg of the desktop app, and copies it with its libraries and their licences.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, globSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { BUNDLED_FFMPEG_PATH, findNpmFfmpeg } from '../../src-main/video/ffmpeg-path';
import { UserError } from '../../src-shared/errors';
import { formatNotices } from '../notices';
import { installCondaFfmpeg } from '../setup/ffmpeg';
import { canRunProgram } from '../setup/programs';
import { copyImportedLibraries } from './native-imports';

interface CondaRecord {
  name: string;
  version: string;
  build: string;
  license?: string;
  /** Relative to the environment. */
  files: string[];
  link: { source: string };
}

const getFfmpegOutput = (ffmpeg: string, option: string): string =>
  execFileSync(ffmpeg, [option], { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] });

const isRedistributable = (ffmpeg: string): boolean =>
  !getFfmpegOutput(ffmpeg, '-version').includes('--enable-nonfree');

/** Returns SIGNCUE_FFMPEG, or else npm's ffmpeg if it may be redistributed, or else conda-forge's. */
export function selectPackagedFfmpeg(npmFfmpeg = findNpmFfmpeg(), installFfmpeg = installCondaFfmpeg): string {
  const requested = process.env.SIGNCUE_FFMPEG;
  if (!requested && npmFfmpeg && existsSync(npmFfmpeg) && isRedistributable(npmFfmpeg)) return npmFfmpeg;
  const ffmpeg = requested ? resolve(requested) : installFfmpeg();
  if (!ffmpeg) {
    throw new UserError(
      "Cannot package: npm's ffmpeg is missing or nonfree, and conda-forge's could not be installed. " +
        'Install micromamba, or set SIGNCUE_FFMPEG to the path of a static GPL build.',
    );
  }
  if (!canRunProgram(ffmpeg, '-version')) throw new UserError(`Cannot package: ${ffmpeg} does not run.`);
  if (!isRedistributable(ffmpeg))
    throw new UserError(`Cannot package: ${ffmpeg} was built with --enable-nonfree, so it may not be redistributed.`);
  return ffmpeg;
}

/** Returns a notice for each package of the conda environment `prefix` that owns one of `paths`. */
function createCondaNotices(prefix: string, paths: string[]): string[] {
  const readText = (path: string): string => readFileSync(path, 'utf8');
  return globSync('conda-meta/*.json', { cwd: prefix })
    .map((file) => JSON.parse(readText(join(prefix, file))) as CondaRecord)
    .filter(({ files }) => files.some((file) => paths.includes(join(prefix, file))))
    .map(({ name, version, build, license, link }) => {
      const texts = globSync('info/licenses/**', { cwd: link.source, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readText(resolve(link.source, entry.parentPath, entry.name)));
      return [`conda-forge's ${name} ${version}, build ${build}: ${license ?? 'see below'}`, ...texts].join('\n\n');
    });
}

/** Copies `ffmpeg` to where the app in `appDirectory` looks for it, and writes FFMPEG-NOTICES.txt. */
export function copyFfmpeg(ffmpeg: string, appDirectory: string): void {
  const source = realpathSync(ffmpeg);
  const target = join(appDirectory, BUNDLED_FFMPEG_PATH);
  cpSync(source, target);
  const libraries = copyImportedLibraries(source, dirname(source), dirname(target));
  const notices = [
    getFfmpegOutput(source, '-version') + getFfmpegOutput(source, '-L'),
    // ffmpeg-static downloads these from the builder.
    ...[`${source}.README`, `${source}.LICENSE`].filter(existsSync).map((path) => readFileSync(path, 'utf8')),
    ...createCondaNotices(resolve(source, '../..'), [source, ...libraries]),
  ];
  writeFileSync(join(appDirectory, 'FFMPEG-NOTICES.txt'), formatNotices(notices));
}
