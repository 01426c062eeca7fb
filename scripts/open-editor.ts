import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';

const electron = createRequire(import.meta.url)('electron') as string;
// Chromium refuses to start its sandbox as root.
const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

process.exitCode = spawnSync(electron, ['.', ...flags, ...process.argv.slice(2)], { stdio: 'inherit' }).status ?? 1;
