// Runs the same commands with each `--device` and an empty cache, and prints the time, the device used and the result.
// `--jobs=PATTERN` and `--devices=A,B` select a subset.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { computeAlignmentCounts } from '../../src-main/align/metrics';
import { runCli } from '../support/cli';
import { readCues } from '../support/cues';
import { copySharedEpisodes, getSharedPath } from '../support/files';
import { runTimed } from './measure';

const { jobs = '', devices = 'cpu,gpu,auto' } = parseArgs({
  options: { jobs: { type: 'string' }, devices: { type: 'string' } },
}).values;
const getEpisodePath = (name) => getSharedPath('data/episodes', name);
const createDataset = () => copySharedEpisodes('lsn-06', 'lsn-07');

const JOBS = {
  align: {
    args: () => ['align', getEpisodePath('asl-09.mp4'), getEpisodePath('asl-09.live.srt'), '-o', 'out.srt'],
    async result(_, home) {
      const { cues } = computeAlignmentCounts(
        await readCues(getEpisodePath('asl-09.truth.srt')),
        await readCues(join(home, 'out.srt')),
      );
      return `${cues.filter(({ missed }) => !missed).length} of ${cues.length} cues right`;
    },
  },
  blur: {
    args: () => ['blur', getEpisodePath('lsn-07.mp4'), '-o', 'out.mp4'],
    result: ({ faces, doubts }) => `${faces} face, ${doubts.length} doubts`,
  },
  'train translate': {
    args: () => ['train', 'translate', createDataset(), '-o', 'out.signcue-model'],
    result: ({ validation }) => `chrF ${validation.chrf.toFixed(1)}`,
  },
  'train pretrain': {
    args: () => ['train', 'pretrain', createDataset(), '-o', 'out.signcue-model', '--effort', '0.03'],
    result: ({ clips, stages }) => `${clips} clips, ${stages.length} stages`,
  },
};

for (const [name, { args, result }] of Object.entries(JOBS).filter(([name]) => new RegExp(jobs).test(name))) {
  for (const device of devices.split(',')) {
    const home = (process.env.SIGNCUE_HOME = mkdtempSync(join(tmpdir(), 'signcue-devices-')));
    const { status, signal, stdout, stderr, seconds, cpu } = await runTimed(() =>
      runCli([...args(), '--device', device, '--json'], { cwd: home }),
    );
    const ranOn = [...new Set(`${stdout}${stderr}`.match(/[CG]PU \([^)]+\)/g))].join(' and ');
    const outcome = status === 0 ? await result(JSON.parse(stdout), home) : `FAILED (${status ?? signal}) ${stderr}`;
    if (status !== 0) process.exitCode = 1;
    console.log(`${name}, ${device}: ${seconds.toFixed(1)} s, ${cpu.toFixed(1)} s of CPU, on ${ranOn}; ${outcome}`);
    rmSync(home, { recursive: true });
  }
}
