// Captions from speech with whisper-base. Options: --accuracy, --speed, --memory. The default is all three.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isScoredCue } from '../../src-main/align/metrics';
import { transcribeFile } from '../../src-main/jobs/transcribe';
import { addModel } from '../../src-main/models/add-model';
import { findSpeechModel } from '../../src-main/models/library';
import { loadSpeechModel } from '../../src-main/models/speech-model';
import { SpeechRecogniser } from '../../src-main/speech/speech-recogniser';
import { hasModel } from '../../src-main/store/model-library';
import { readAudioBlocks } from '../../src-main/video/audio';
import { probeVideo } from '../../src-main/video/probe';
import { getCueSpan, getCueText } from '../../src-shared/cue';
import { joinWords } from '../../src-shared/speech';
import { readCues } from '../support/cues';
import { createTempDirectory, getSharedPath } from '../support/files';
import { downloadWhisper, seedWhisperDownload, WHISPER_FILES } from '../support/speech';
import { createVideo } from '../video/support';
import { runTimed } from './measure';
import { getPeerPython } from './python';

const PEER_FILES = [
  ['config.json', 1983, 'a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1'],
  ['preprocessor_config.json', 184_990, '9b5cd03a36fbb8a627c64d98a5b5b126ead95a77720723944487311f0110b666'],
  ['tokenizer_config.json', 282_683, '2a4c4281cf9f51ac6ccc406fdc711a087afe6530f671fa7b80953edc498275ce'],
].map(([name, bytes, sha256]) => ({ url: new URL(name, WHISPER_FILES.at(-1).url).href, bytes, sha256 }));

const options = process.argv.slice(2);
const isSelected = (name) => options.length === 0 || options.includes(`--${name}`);
const getBroadcastPath = (name) => getSharedPath('data/broadcast', name);
const toPercent = (count, total) => Number(((100 * count) / total).toFixed(1));
const listLongWords = (text) =>
  text
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/\p{L}{5,}/gu) ?? [];

/** The percentage of the reference's long words that are in a cue of which `isShown(cueSpan, sentence)` holds. */
function scoreLongWords(sentences, cues, isShown) {
  const hits = sentences.flatMap((sentence) => {
    const shown = cues.filter((cue) => isShown(cue, sentence)).flatMap(({ text }) => listLongWords(text));
    return listLongWords(sentence.text).map((word) => shown.includes(word));
  });
  return toPercent(hits.filter(Boolean).length, hits.length);
}

const getOverlapMs = (a, b) => Math.min(a.end, b.end) - Math.max(a.start, b.start);
const overlaps = (cue, sentence) => getOverlapMs(cue, sentence) > 0;
const overlapsByHalf = (cue, sentence) =>
  getOverlapMs(cue, sentence) >= 0.5 * Math.min(cue.end - cue.start, sentence.end - sentence.start);

async function measureAccuracy() {
  const table = {};
  for (const name of ['lsp-01', 'lsp-02']) {
    const sentences = (await readCues(getBroadcastPath(`${name}.truth.srt`))).filter(isScoredCue);
    const [firstSpeech] = await readCues(getBroadcastPath(`${name}.speech.srt`));
    const output = join(createTempDirectory(), `${name}.draft.srt`);
    const { project } = await transcribeFile({
      video: getBroadcastPath(`${name}.mp4`),
      output,
      speechModel: 'whisper-base',
    });
    for (const [label, getSpan] of [
      ['timed to the signing', getCueSpan],
      ['speech times', ({ prior }) => prior],
    ]) {
      const cues = project.cues.map((cue) => ({ ...getSpan(cue), text: getCueText(cue) }));
      table[`${name}, ${label}`] = {
        cues: cues.length,
        'long words on screen, %': scoreLongWords(sentences, cues, overlaps),
        'for half the time, %': scoreLongWords(sentences, cues, overlapsByHalf),
        'cues before the speech': cues.filter(({ start }) => start < firstSpeech.start - 500).length,
      };
    }
  }
  console.table(table);
}

async function measureSpeed(modelPath) {
  const wavPath = createVideo('clip.wav', '-t 120 -ac 1 -ar 16000', '-ss', '30', '-i', getBroadcastPath('lsp-01.mp4'));
  const video = createVideo('clip.mkv', '-t 120 -c:a copy', '-f', 'lavfi', '-i', 'color=s=32x32:r=1', '-i', wavPath);
  const info = await probeVideo(video);
  const recogniser = await SpeechRecogniser.open(await loadSpeechModel(modelPath));
  const readAudio = (sampleRate, blockLength) =>
    readAudioBlocks({ video, info, track: info.audioTracks[0], sampleRate, blockLength });
  const results = {
    Signcue: await runTimed(async () => {
      const chunks = await Array.fromAsync(recogniser.recogniseAudio({ readAudio, task: 'transcribe' }));
      return { text: joinWords(chunks.flatMap(({ words }) => words)) };
    }),
  };
  const directory = await downloadWhisper([...WHISPER_FILES, ...PEER_FILES]);
  for (const peer of ['transformers', 'transformers-batched', 'faster-whisper']) {
    const args = [join(import.meta.dirname, 'speech-peer.py'), peer, directory, wavPath];
    results[peer] = JSON.parse(execFileSync(getPeerPython('whisper'), args, { encoding: 'utf8', stdio: 'pipe' }));
  }
  const reference = (await readCues(getBroadcastPath('lsp-01.speech.srt'))).filter(({ end }) => end <= 150_000);
  const rows = Object.entries(results).map(([name, { seconds, cpu, text }]) => ({
    name,
    seconds: Number(seconds.toFixed(1)),
    'CPU seconds': Number(cpu.toFixed(1)),
    'long words found, %': scoreLongWords(reference, [{ text }], () => true),
  }));
  console.table(rows);
}

function measureMemory(modelPath) {
  const audio = createVideo('audio.mka', '-vn -c copy', '-i', getBroadcastPath('lsp-01.mp4'));
  const inputs = ['-f', 'lavfi', '-i', 'color=s=32x32:r=1', '-stream_loop', '-1', '-i', audio];
  const video = createVideo('long.mkv', '-t 7200 -c:a copy', ...inputs);
  const home = createTempDirectory();
  const env = { ...process.env, SIGNCUE_HOME: home, USAGE: join(home, 'usage.json') };
  const args = ['transcribe', video, '--speech-times', '--speech-model', modelPath];
  execFileSync(process.execPath, [join(import.meta.dirname, 'measured-cli.mjs'), ...args], { env, stdio: 'inherit' });
  const { maxRSS, wall, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(env.USAGE, 'utf8'));
  const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6;
  console.log(
    `Two hours: ${Math.round(maxRSS / 1024)} MB at the peak, ${Math.round(wall)} s, ${Math.round(cpuSeconds)} CPU s`,
  );
  rmSync(video);
}

if (!hasModel('whisper-base')) await seedWhisperDownload().then(() => addModel('whisper-base'));
const modelPath = await findSpeechModel('whisper-base');
if (isSelected('accuracy')) await measureAccuracy();
if (isSelected('speed')) await measureSpeed(modelPath);
if (isSelected('memory')) measureMemory(modelPath);
