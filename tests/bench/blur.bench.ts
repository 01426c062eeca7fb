// Compares Signcue with deface at its defaults and with OpenVINO, the fastest CPU backend in its README. Both are timed
// from start to exit, Signcue with an empty cache. `--backend=opencv` is deface after a plain `pip install`.
// `--scenes=A,B` selects scenes, and `--keep-peer` reuses deface's last outputs and timings.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { CLI_PATH } from '../support/cli';
import { runFfmpegSync } from '../video/support';
import { BLUR_BENCH_DIRECTORY, evaluateBlur, defacePython } from './blur-judge';
import { BLUR_SCENES } from './blur-scenes';
import { runTimed } from './measure';

const isHeadline = Boolean(process.env.BENCH_HEADLINE);
const { values: options } = parseArgs({
  options: {
    scenes: { type: 'string' },
    backend: { type: 'string', default: 'auto' },
    'keep-peer': { type: 'boolean' },
  },
});
const names = isHeadline ? ['asl-01', 'inset'] : (options.scenes?.split(',') ?? Object.keys(BLUR_SCENES));
const home = mkdtempSync(join(tmpdir(), 'signcue-blur-'));
const timeProgram = (program, ...args) =>
  runTimed(() => void execFileSync(program, args, { stdio: 'ignore', env: { ...process.env, SIGNCUE_HOME: home } }));

const [speed, leaks] = [{}, {}];
for (const name of names) {
  const peer = `deface-${options.backend}`;
  const [video, signcueOutput, defaceOutput, timingPath] = ['mp4', 'signcue.mp4', `${peer}.mp4`, `${peer}.json`].map(
    (suffix) => join(BLUR_BENCH_DIRECTORY, `${name}.${suffix}`),
  );
  const { args, seconds } = BLUR_SCENES[name];
  if (!existsSync(video))
    runFfmpegSync(...args, ...`-t ${seconds} -pix_fmt yuv420p -preset veryfast -crf 20`.split(' '), video);
  if (!options['keep-peer'] || !existsSync(timingPath)) {
    const timing = await timeProgram(
      join(dirname(defacePython), 'deface'),
      video,
      '-o',
      defaceOutput,
      '--backend',
      options.backend,
    );
    writeFileSync(timingPath, JSON.stringify(timing));
  }
  const deface = JSON.parse(readFileSync(timingPath, 'utf8'));
  const signcue = await timeProgram(process.execPath, CLI_PATH, 'blur', video, '-o', signcueOutput, '--overwrite');
  const formatComparison = (key) => `${signcue[key].toFixed(1)} against ${deface[key].toFixed(1)}`;
  speed[name] = {
    'clock, s': formatComparison('seconds'),
    'times faster': (deface.seconds / signcue.seconds).toFixed(1),
    'CPU, s': formatComparison('cpu'),
    'times less CPU': (deface.cpu / signcue.cpu).toFixed(1),
  };
  if (isHeadline) continue;

  const { frames, withFace, verdicts } = evaluateBlur(video, 1, signcueOutput, defaceOutput);
  const formatVerdicts = (getValue) => verdicts.map(getValue).join(' against ');
  leaks[name] = {
    'frames with a face': `${withFace} of ${frames}`,
    'face showing': formatVerdicts(({ showing }) => showing.length),
    'still detected': formatVerdicts(({ foundAgain }) => foundAgain.length),
    'picture changed': formatVerdicts(({ covered }) => `${(100 * covered).toFixed(2)}%`),
  };
  if (verdicts[0].showing.length > 0) console.log(`${name}: Signcue shows a face in frames ${verdicts[0].showing}`);
}
console.log('Signcue against deface');
console.table(speed);
if (!isHeadline) console.table(leaks);
rmSync(home, { recursive: true });
