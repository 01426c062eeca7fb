import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import typescript from 'typescript';

/** The compiler erases these, so they cannot affect the order in which modules load. */
const TYPE_IMPORT = /^import type [^;]+;/gm;

const importsByFile = new Map();

/** The TypeScript files that `source` imports by a relative path, with dynamic imports. */
const scanImports = (file, source) =>
  typescript
    .preProcessFile(source.replace(TYPE_IMPORT, ''))
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName }) => resolve(dirname(file), fileName))
    .flatMap((path) => [`${path}.ts`, join(path, 'index.ts')].filter(existsSync));

const getImports = (file) =>
  importsByFile.getOrInsertComputed(file, () => scanImports(file, readFileSync(file, 'utf8')));

/** The shortest chain of imports from `start` back to itself, by breadth-first search. */
function findCycle(start) {
  const chains = new Map([[start, [start]]]);
  for (const [file, chain] of chains) {
    for (const imported of getImports(file)) {
      if (imported === start) return [...chain, start];
      if (!chains.has(imported)) chains.set(imported, [...chain, imported]);
    }
  }
  return undefined;
}

/** An ESLint rule that tokenises each file once, and so needs neither a second parse nor type information. */
export const noImportCycle = {
  create: (context) => ({
    Program(node) {
      importsByFile.set(context.filename, scanImports(context.filename, context.sourceCode.text));
      const cycle = findCycle(context.filename)?.map((file) => relative(context.cwd, file));
      if (cycle) context.report({ node, message: `Import cycle: ${cycle.join(' → ')}.` });
    },
  }),
};
