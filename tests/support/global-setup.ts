import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * Creates the directory of the fixtures that test files share, for one run. To reuse the fixtures in later runs, set
 * SIGNCUE_TEST_FIXTURES to a directory, and empty it after a change to tracking or training.
 */
export default function setUpRun() {
  const directory = mkdtempSync(join(tmpdir(), 'signcue-test-run-'));
  process.env.SIGNCUE_TEST_RUN_DIRECTORY = directory;
  process.env.SIGNCUE_TEST_FIXTURES ||= join(directory, 'fixtures');
  // Workers and the commands that they start inherit these variables.
  process.env.NODE_COMPILE_CACHE ||= join(directory, 'compile-cache');
  // glibc then reuses the memory of freed tensors, instead of unmapping it and faulting it in again.
  process.env.MALLOC_MMAP_THRESHOLD_ ||= `${32 * 2 ** 20}`;
  process.env.MALLOC_TRIM_THRESHOLD_ ||= `${256 * 2 ** 20}`;
  return () => rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
}
