import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

// The temporary directory is behind a symbolic link on macOS, and can have a short name on Windows.
const home = realpathSync.native(mkdtempSync(join(process.env.SIGNCUE_TEST_RUN_DIRECTORY ?? tmpdir(), 'home-')));
process.env.SIGNCUE_HOME = home;

afterAll(() => {
  try {
    rmSync(home, { recursive: true, force: true });
  } catch (error) {
    // Windows cannot remove a file that a session of this process still maps. The run's directory is removed later.
    if (process.platform !== 'win32') throw error;
  }
});
