import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, it } from 'vitest';

const ROOT = resolve(import.meta.dirname, '../..');
const LINK_PATTERN = /(?<=\]\()[^)\s]+|(?<=\b(?:src|srcset|href)=")[^"]+/g;
const SOURCE_PATH_PATTERN = /(?<=`)(?:src-\w+|tests|scripts|resources|docs)\/[\w./-]+(?=`)/g;
const DOCS_PATH_PATTERN = /\bdocs\/[\w/-]+\.md(?:#[\w-]+)?/g;

const findFiles = (...patterns) => globSync(patterns, { cwd: ROOT }).map((path) => join(ROOT, path));
const readProse = (path) => readFileSync(path, 'utf8').replace(/^```[^]*?^```/gm, '');

/** Resolves each match of `pattern` in the file against `baseDirectory`. A bare `#anchor` refers to the file itself. */
const findReferences = (sourcePath, pattern, baseDirectory) =>
  (readProse(sourcePath).match(pattern) ?? [])
    .filter((reference) => !URL.canParse(reference))
    .map((reference) => {
      const [path, anchor] = reference.split('#');
      return { sourcePath, targetPath: path ? join(baseDirectory, path) : sourcePath, anchor };
    });

/** The anchors that GitHub generates for a page's headings. */
const listAnchors = (path) =>
  (readProse(path).match(/(?<=^#+ ).+/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const isBroken = ({ targetPath, anchor }) =>
  !existsSync(targetPath) || (anchor !== undefined && !listAnchors(targetPath).includes(anchor));

const pages = findFiles('*.md', 'docs/**/*.md', 'resources/**/*.md');
const links = pages.flatMap((page) => findReferences(page, LINK_PATTERN, dirname(page)));

it('resolves every relative link and anchor', () => {
  expect(links.length).toBeGreaterThan(pages.length);
  expect(links.filter(isBroken)).toEqual([]);
});

it('links to every page and image under docs', () => {
  const linkedPaths = new Set(
    links.filter((link) => link.targetPath !== link.sourcePath).map((link) => link.targetPath),
  );
  expect(findFiles('docs/**/*.*').filter((path) => !linkedPaths.has(path))).toEqual([]);
});

it('names only source paths that exist', () => {
  expect(pages.flatMap((page) => findReferences(page, SOURCE_PATH_PATTERN, ROOT)).filter(isBroken)).toEqual([]);
});

it('resolves every page that the source code names', () => {
  const sourceFiles = findFiles('{src-*,scripts}/**/*.{ts,js,svelte}');
  expect(sourceFiles.flatMap((path) => findReferences(path, DOCS_PATH_PATTERN, ROOT)).filter(isBroken)).toEqual([]);
});
