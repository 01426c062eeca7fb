import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { formatBytes, type CacheContents } from '../../src-shared/cache';
import { UserError } from '../../src-shared/errors';
import { sum } from '../../src-shared/numbers';
import { toCacheJson } from './json-output';
import { createJsonOption, printResult } from './options';
import { formatTable } from './table';

interface CacheFlags {
  kind?: string;
  missing?: boolean;
  json?: boolean;
}

const formatTotalSize = ({ kinds }: CacheContents) => formatBytes(sum(kinds.map(({ bytes }) => bytes)));

function formatContents(contents: CacheContents): string {
  if (contents.kinds.length === 0) return `Nothing is stored in ${contents.path}`;
  const rows = contents.kinds.map(({ kind, files, bytes, description }) => [
    kind,
    formatBytes(bytes),
    `${files}`,
    description,
  ]);
  return `${formatTable([['Kind', 'Size', 'Files', 'Holds'], ...rows])}\n${formatTotalSize(contents)} in ${contents.path}`;
}

const createAction =
  (job: 'listCache' | 'clearCache', format: (contents: CacheContents) => string) =>
  async (video: string | undefined, options: CacheFlags) => {
    const { kind, missing } = options;
    const contents = await (await import('../store/cache-contents'))[job]({ kind, video, missing });
    if (video !== undefined && !existsSync(video) && contents.kinds.length === 0)
      throw new UserError(`Cannot read ${video}: there is no such file, and nothing is cached for it.`);
    printResult(options, toCacheJson(contents), format(contents));
  };

export function addCacheCommand(program: Command): void {
  const cache = program.command('cache').description('see and clear what Signcue keeps of your videos');
  const addSubcommand = (name: string, description: string) =>
    cache
      .command(name, { isDefault: name === 'list' })
      .description(description)
      .argument('[video]', 'only what came from this video, which may be gone')
      .option('--missing', 'only what came from videos that were deleted or moved')
      .option('--kind <kind>', 'only this kind, such as landmarks')
      .addOption(createJsonOption());
  addSubcommand('list', 'show what is stored, with its size and place').action(
    createAction('listCache', formatContents),
  );
  addSubcommand('clear', 'delete it; projects, models and settings stay').action(
    createAction('clearCache', (removed) => `Removed ${formatTotalSize(removed)} from ${removed.path}`),
  );
}
