/** The words that run the following command on a new virtual display. */
export function getXvfbCommand({ XKB_CONFIG_ROOT }: NodeJS.ProcessEnv = process.env): string[] {
  const keyboardArgs = XKB_CONFIG_ROOT ? ` -xkbdir ${XKB_CONFIG_ROOT}` : '';
  return ['xvfb-run', '--auto-servernum', `--server-args=-screen 0 1600x1000x24${keyboardArgs}`];
}
