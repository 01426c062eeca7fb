// Runs a command with the programs that the tests need, under a virtual display on a Linux machine that has no real one.
import { spawnSync } from 'node:child_process';
import { exitOnUserError } from './setup/programs';
import { getXvfbCommand } from './setup/xvfb';
import { prepareTestEnvironment } from './setup/test-environment';

await exitOnUserError(() => {
  const isLinux = process.platform === 'linux';
  const env = isLinux ? prepareTestEnvironment() : process.env;
  const wrapper = isLinux && !env.DISPLAY && !env.WAYLAND_DISPLAY ? getXvfbCommand(env) : [];
  const command = [...wrapper, ...process.argv.slice(2)];
  // npm's programs are batch files on Windows, which only a shell can start.
  const { status, error } =
    process.platform === 'win32'
      ? spawnSync(command.map((word) => (/\s/.test(word) ? `"${word}"` : word)).join(' '), {
          stdio: 'inherit',
          shell: true,
        })
      : spawnSync(command[0], command.slice(1), { stdio: 'inherit', env });
  if (error) throw error;
  process.exitCode = status ?? 1;
});
