// Scripts with one cue a line. `--long` adds two hours, and `--broadcast` the real broadcasts with whisper-base.
// BENCH_EPISODES=lsp-01 limits that to the one on which settings may be chosen.
import { computeAlignmentCounts } from '../../src-main/align/metrics';
import { addModel } from '../../src-main/models/add-model';
import { findSpeechModel } from '../../src-main/models/library';
import { openAligner } from '../../src-main/jobs/align';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { toAlignmentCues } from '../../src-shared/cue';
import { mean, sum } from '../../src-shared/numbers';
import { createScriptCues } from '../../src-shared/project';
import { shiftSpan } from '../../src-shared/span';
import { STEP_MS } from '../../src-shared/track';
import { getSharedPath } from '../support/files';
import { computePooledScore, loadEpisodes } from './episodes';
import { getFoldModels, openEpisodeAligner, toPriors } from './fold-models';

const SPEECH_MODEL = 'whisper-base';

const toScript = (cues, durationMs) =>
  toAlignmentCues(
    createScriptCues(
      cues.map(({ text }) => ({ text })),
      durationMs,
    ),
  );

const table = {};
function addRow(name, results) {
  const counts = results.map(({ truth, predictions }) => computeAlignmentCounts(truth, predictions));
  const cues = counts.flatMap((count, i) =>
    count.cues.map(({ index, missed }) => ({
      isRight: !missed,
      confidence: results[i].predictions[index].confidence ?? 0,
    })),
  );
  const formatMean = (subset, key) => `${Math.round(100 * mean(subset.map((cue) => Number(cue[key]))))}%`;
  const confident = cues.filter(({ confidence }) => confidence >= 0.5);
  const { f1At50, interval } = computePooledScore(counts);
  table[name] = {
    'F1@.50': `${f1At50.toFixed(1)} (${interval.map(Math.round).join('-')})`,
    'mean confidence': formatMean(cues, 'confidence'),
    right: formatMean(cues, 'isRight'),
    'right at 50% or more': `${confident.filter(({ isRight }) => isRight).length} of ${confident.length}`,
  };
}

/** Fixes every tenth cue at its true span, and scores only the others. */
async function alignWithAnchors(aligner, script, truth) {
  const isAnchor = (index) => index % 10 === 9 && !truth[index].text.includes('[');
  const predictions = await aligner.alignCues(
    script.map((cue, i) => (isAnchor(i) ? { ...cue, fixed: truth[i] } : cue)),
  );
  return { predictions, truth: truth.map((cue, i) => (isAnchor(i) ? { ...cue, text: '[fixed]' } : cue)) };
}

async function scoreEpisodes(episodes, models) {
  for (const language of ['asl', 'lsn']) {
    const rows = { best: [], motion: [], 'motion, every tenth cue fixed': [] };
    for (const episode of episodes.filter((candidate) => candidate.language === language)) {
      const { truth } = episode;
      const script = toScript(episode.live, episode.track.durationMs);
      const [best, motion] = [
        await openEpisodeAligner('best', models[episode.fold], episode),
        await openEpisodeAligner('motion', undefined, episode),
      ];
      rows.best.push({ truth, predictions: await best.alignCues(script) });
      rows.motion.push({ truth, predictions: await motion.alignCues(script) });
      rows['motion, every tenth cue fixed'].push(await alignWithAnchors(motion, script, truth));
    }
    for (const [name, results] of Object.entries(rows)) addRow(`${language}, ${name}`, results);
  }
}

async function scoreBroadcasts() {
  await findSpeechModel(SPEECH_MODEL).catch(() => addModel(SPEECH_MODEL, {}));
  for (const name of process.env.BENCH_EPISODES?.split(',') ?? ['lsp-01', 'lsp-02']) {
    const getPath = (suffix) => getSharedPath('data/broadcast', `${name}.${suffix}`);
    const [{ cues: speech }, { cues: truth }] = await Promise.all(
      ['speech.srt', 'truth.srt'].map((suffix) => loadSubtitles({ subtitles: getPath(suffix) })),
    );
    const [withSpeech, withoutSpeech] = [
      await openAligner(getPath('mp4'), { isScript: true, speechModel: SPEECH_MODEL }),
      await openAligner(getPath('mp4')),
    ];
    const script = toScript(speech, withSpeech.signing.track.durationMs);
    addRow(`${name}, from speech.srt`, [{ truth, predictions: await withoutSpeech.alignCues(toPriors(speech)) }]);
    addRow(`${name}, script and speech`, [{ truth, predictions: await withSpeech.alignCues(script) }]);
    addRow(`${name}, script and signing alone`, [{ truth, predictions: await withoutSpeech.alignCues(script) }]);
    addRow(`${name}, the same, every tenth cue fixed`, [await alignWithAnchors(withoutSpeech, script, truth)]);
  }
}

/** Repeats the tracks of one fold until they last `minutes`, so that no two-hour video has to be tracked. */
function concatenateEpisodes(episodes, minutes) {
  const parts = [];
  let durationMs = 0;
  while (durationMs < minutes * 60_000) {
    const episode = episodes[parts.length % episodes.length];
    parts.push({ ...episode, offsetMs: durationMs });
    durationMs += STEP_MS * Math.ceil(episode.track.durationMs / STEP_MS);
  }
  const points = new Float32Array(sum(parts.map(({ track }) => track.points.length)));
  parts.reduce((offset, { track }) => (points.set(track.points, offset), offset + track.points.length), 0);
  const times = Int32Array.from(
    parts.flatMap(({ track, offsetMs }) => [...track.times].map((time) => time + offsetMs)),
  );
  return {
    video: episodes[0].video,
    track: { ...episodes[0].track, durationMs, times, points },
    live: parts.flatMap(({ live }) => live),
    truth: parts.flatMap(({ truth, offsetMs }) => truth.map((cue) => ({ ...cue, ...shiftSpan(cue, offsetMs) }))),
  };
}

async function measureCpuSeconds(task) {
  const before = process.cpuUsage();
  const result = await task();
  const { user, system } = process.cpuUsage(before);
  return [result, ((user + system) / 1e6).toFixed(2)];
}

async function measureLongScripts(episodes, models) {
  for (const minutes of [30, 120]) {
    const episode = concatenateEpisodes(
      episodes.filter(({ language, fold }) => language === 'asl' && fold === 2),
      minutes,
    );
    const { truth } = episode;
    const aligner = await openEpisodeAligner('best', models[2], episode);
    // Runs the word spotter, which is not what is measured.
    await aligner.spotWord('book');
    const script = toScript(episode.live, episode.track.durationMs);
    const [predictions, alignSeconds] = await measureCpuSeconds(() => aligner.alignCues(script));
    const index = script.length >> 1;
    const edited = script.map((cue, i) => ({
      ...cue,
      predicted: predictions[i],
      fixed: i === index ? truth[i] : undefined,
    }));
    const [changed, editSeconds] = await measureCpuSeconds(() => aligner.realignAround(edited, index));
    addRow(`${minutes} minutes`, [{ truth, predictions }]);
    console.log(
      `${minutes} minutes, ${script.length} cues: ${alignSeconds} s of CPU to align, ${editSeconds} s for the ${changed.size} ` +
        `cues after one fix. Peak memory so far: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`,
    );
  }
}

const episodes = process.argv.includes('--broadcast') ? undefined : await loadEpisodes();
if (!episodes) await scoreBroadcasts();
else if (process.argv.includes('--long')) await measureLongScripts(episodes, await getFoldModels(episodes));
else await scoreEpisodes(episodes, await getFoldModels(episodes));
console.table(table);
