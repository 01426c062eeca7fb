import { availableParallelism } from 'node:os';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Files that train networks, track video or open the window, from the slowest group to the fastest. */
const SLOW_FILE_PATTERNS = [/train/, /^(e2e|cli|jobs|vision|encoders|models)\/|gpu|chain-method/];

function getGroupIndex({ moduleId }: TestSpecification): number {
  const path = moduleId.replace(/.*\/tests\//, '');
  const index = SLOW_FILE_PATTERNS.findIndex((pattern) => pattern.test(path));
  return index < 0 ? SLOW_FILE_PATTERNS.length : index;
}

/** Starts slow files first, so that no core is idle at the end. In a new checkout, Vitest knows only file sizes. */
class SlowFirstSequencer extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => getGroupIndex(a) - getGroupIndex(b));
  }
}

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'main', include: ['tests/**/*.test.ts'], exclude: ['tests/renderer/**'] } },
      {
        extends: true,
        plugins: [svelte({ configFile: false })],
        test: {
          name: 'renderer',
          include: ['tests/renderer/*.test.ts'],
          environment: './tests/renderer/client-environment.ts',
        },
      },
    ],
    globalSetup: ['tests/support/global-setup.ts'],
    setupFiles: ['tests/support/isolate-home.ts', 'tests/support/typed-array-equality.ts'],
    // More workers than cores, because the window's tests wait for much of their time.
    maxWorkers: availableParallelism() + 1,
    // Each training step allocates new tensors. Under V8's default limits, these force frequent full collections.
    execArgv: ['--external-memory-accounted-in-global-limit', '--initial-old-space-size=256'],
    sequence: { sequencer: SlowFirstSequencer },
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
