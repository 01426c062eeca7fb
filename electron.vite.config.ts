import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'electron-vite';

export default defineConfig({
  main: {
    build: {
      // The window runs on Electron's own Node, which is older than the command line's.
      target: 'node24',
      // Commands and workers start sooner with these bundled.
      externalizeDeps: {
        exclude: [
          ...[
            '@bufbuild/protobuf',
            'cli-progress',
            'commander',
            'csv-stringify',
            'entities',
            'env-paths',
            'htmlparser2',
          ],
          ...['iconv-lite', 'jschardet', 'lru-cache', 'onnx-buf', 'p-queue', 'signal-exit', 'zod'],
        ],
      },
      rolldownOptions: {
        input: {
          app: 'src-main/app/app.ts',
          worker: 'src-main/app/worker.ts',
          'face-worker': 'src-main/vision/faces/face-worker.ts',
          'gpu-trial': 'src-main/nn/gpu-trial.ts',
          'owner-worker': 'src-main/vision/chunks/owner-worker.ts',
          signcue: 'src-main/cli/signcue.ts',
          'tracking-worker': 'src-main/vision/signer/tracking-worker.ts',
        },
        // Flat chunks lie as deep as the source files do, so paths to the package's root hold in both.
        output: { chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    build: {
      // A sandboxed preload script cannot be an ES module.
      rolldownOptions: { input: 'src-main/app/preload.ts', output: { format: 'cjs', entryFileNames: 'preload.cjs' } },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [svelte({ configFile: false })],
    build: { minify: true, assetsInlineLimit: 0, rolldownOptions: { input: 'src-renderer/index.html' } },
  },
});
