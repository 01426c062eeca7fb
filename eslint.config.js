import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import svelte from 'eslint-plugin-svelte';
import globals from 'globals';
import ts from 'typescript-eslint';
import { noImportCycle } from './scripts/eslint/no-import-cycle.js';

const LAYERS = [
  ['app', 'cli'],
  ['jobs'],
  ['align', 'translate', 'speech'],
  ['features'],
  ['models'],
  ['encoders'],
  ['vision'],
  ['subtitles', 'video', 'nn'],
  ['store'],
];
const PACKAGE_OWNERS = { electron: 'app', 'onnxruntime-node': 'nn' };

const forbid = (files, patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });

const layerRules = LAYERS.flatMap((layer, depth) =>
  layer.map((folder) => {
    const notBelow = LAYERS.slice(0, depth + 1)
      .flat()
      .filter((other) => other !== folder);
    return forbid(
      [`src-main/${folder}/**`],
      [
        { regex: `^(\\.\\./)+(${notBelow.join('|')}|src-renderer)/`, message: 'Imports run downward only.' },
        ...Object.entries(PACKAGE_OWNERS)
          .filter(([, owner]) => owner !== folder)
          .map(([name, owner]) => ({ regex: `^${name}(/|$)`, message: `Only ${owner}/ knows ${name}.` })),
      ],
    );
  }),
);

export default defineConfig(
  globalIgnores(['out', 'dist', '.runtime', '.bench', 'tests/fixtures']),
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  { files: ['*.js', 'scripts/**/*.js'], languageOptions: { globals: globals.node } },
  { files: ['src-renderer/**'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  { rules: { eqeqeq: 'error', '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  // The window's maps and sets are replaced whole and never changed, so they need not be reactive.
  { rules: { 'svelte/prefer-svelte-reactivity': 'off' } },
  layerRules,
  {
    files: ['src-*/**/*.ts'],
    plugins: { local: { rules: { 'no-import-cycle': noImportCycle } } },
    rules: { 'local/no-import-cycle': 'error' },
  },
  {
    ignores: ['src-main/nn/runtime.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: ':matches(ImportDeclaration, ImportExpression)[source.value="onnxruntime-node"]',
          message: 'Import nn/runtime.ts, which disables telemetry before it loads ONNX Runtime.',
        },
      ],
    },
  },
  forbid(
    ['src-shared/**'],
    [
      {
        regex: '^(node:|electron|svelte)|/src-(main|renderer)/',
        message: 'Shared code knows neither Node nor the DOM.',
      },
    ],
  ),
  forbid(
    ['src-renderer/**'],
    [{ regex: '^(node:|electron)|/src-main/', message: 'The renderer imports only src-shared.' }],
  ),
);
