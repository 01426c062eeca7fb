// Makes resources/sample again: `npx tsx scripts/sample/draw.ts`. It needs an ffmpeg built with librsvg.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { exportSubtitles } from '../../src-main/jobs/subtitles';
import { getResourcePath } from '../../src-main/store/paths';
import { getFfmpegPath } from '../../src-main/video/ffmpeg-path';
import type { Span } from '../../src-shared/span';
import { drawSampleFrame } from './figure';
import { SAMPLE_DURATION_MS, SAMPLE_LINES, MUSIC_LINE, SIGNED_LINES } from './story';

const FPS = 25;

/** A hum with the rhythm of syllables while each line is spoken, and a chord for the music. */
function createAudioFilter(): string {
  const createGate = ({ start, end }: Span) => `clip(12*min(t-${start / 1000},${end / 1000}-t),0,1)`;
  const speaking = SIGNED_LINES.map(({ spoken }) => createGate(spoken)).join('+');
  const voice = 'abs(sin(13*t)*(0.7+0.3*sin(4.1*t)))*(sin(1100*t+40*sin(3*t))+0.4*sin(2200*t+80*sin(3*t)))';
  const chord = '(sin(1644*t)+sin(2071*t)+sin(2463*t))*(0.3+0.1*sin(6*t))';
  return `aevalsrc='0.08*((${speaking})*${voice}+${createGate(MUSIC_LINE.spoken)}*${chord})':s=16000:d=${SAMPLE_DURATION_MS / 1000}`;
}

function writeSubtitles(name: string, times: 'spoken' | 'signed') {
  const cues = SAMPLE_LINES.map((line) => ({ ...line[times], text: line.text }));
  return exportSubtitles({ cues, output: getResourcePath('sample', name), overwrite: true });
}

const framesDirectory = mkdtempSync(join(tmpdir(), 'signcue-sample-'));
try {
  for (let frame = 0; frame < (SAMPLE_DURATION_MS * FPS) / 1000; frame++) {
    writeFileSync(join(framesDirectory, `${frame}.svg`), drawSampleFrame((frame * 1000) / FPS));
  }
  execFileSync(
    getFfmpegPath(),
    [
      ...[
        '-v',
        'error',
        '-y',
        '-framerate',
        `${FPS}`,
        '-i',
        join(framesDirectory, '%d.svg'),
        '-f',
        'lavfi',
        '-i',
        createAudioFilter(),
      ],
      ...['-c:v', 'libx264', '-crf', '29', '-g', '100', '-pix_fmt', 'yuv420p', '-c:a', 'aac', '-b:a', '16k'],
      ...['-movflags', '+faststart', getResourcePath('sample', 'sample.mp4')],
    ],
    { stdio: 'inherit' },
  );
} finally {
  rmSync(framesDirectory, { recursive: true });
}
await writeSubtitles('sample.srt', 'spoken');
await writeSubtitles('sample.truth.srt', 'signed');
