// The first prediction that the editor shows for each cue of the broadcast, against the final one. `--late` adds 15 s to
// the subtitles, and `--swap` pairs each video with the other's.
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { computeAlignmentCounts, computeSpanIou, scoreAlignment } from '../../src-main/align/metrics';
import { openAligner } from '../../src-main/jobs/align';
import { openPrefixAligner } from '../../src-main/jobs/align-prefix';
import { computeFingerprint } from '../../src-main/store/fingerprint';
import { getCachePath } from '../../src-main/store/paths';
import { getChunkKey, planChunks } from '../../src-main/vision/chunks/chunks';
import { PREFIX_SCHEDULE } from '../../src-shared/alignment';
import { shiftSpan } from '../../src-shared/span';
import { loadEpisodes } from './episodes';

const shiftMs = process.argv.includes('--late') ? 15_000 : 0;
const isSwapped = process.argv.includes('--swap');

/** Copies the cached chunks into an empty home one by one, and aligns the prefixes that the editor would. */
async function collectFirstPredictions({ video, track: { durationMs } }, cues) {
  const key = await computeFingerprint(video);
  const [home, source] = [process.env.SIGNCUE_HOME, getCachePath('landmarks', key)];
  process.env.SIGNCUE_HOME = mkdtempSync(join(tmpdir(), 'signcue-bench-'));
  mkdirSync(getCachePath('landmarks', key), { recursive: true });
  let [predictions, minPrefixMs] = [new Map(), 0];
  for (const chunk of planChunks(durationMs, [], true)) {
    copyFileSync(join(source, getChunkKey(chunk)), getCachePath('landmarks', key, getChunkKey(chunk)));
    if (chunk.end < minPrefixMs || durationMs - chunk.end < PREFIX_SCHEDULE.minRemainingMs) continue;
    const aligner = await openPrefixAligner(video, {}, cues);
    predictions = new Map([...((await aligner?.alignPrefix(cues)) ?? []), ...predictions]);
    minPrefixMs = PREFIX_SCHEDULE.growth * chunk.end;
  }
  rmSync(process.env.SIGNCUE_HOME, { recursive: true });
  process.env.SIGNCUE_HOME = home;
  return predictions;
}

const episodes = await loadEpisodes('broadcast');
const table = {};
for (const [index, episode] of episodes.entries()) {
  const { speech } = isSwapped ? episodes.at(index - 1) : episode;
  const cues = speech.map(({ text, start, end }) => ({ text, prior: shiftSpan({ start, end }, shiftMs) }));
  const first = await collectFirstPredictions(episode, cues);
  const final = await (await openAligner(episode.video)).alignCues(cues);
  const row = (table[episode.name] = { 'predicted early': `${first.size} of ${cues.length}` });
  if (isSwapped) continue;
  const indices = [...first.keys()].sort((a, b) => a - b);
  const select = (getItem) => indices.map(getItem);
  for (const [name, spans] of Object.entries({ first: select((i) => first.get(i)), final: select((i) => final[i]) })) {
    const score = scoreAlignment([
      computeAlignmentCounts(
        select((i) => episode.truth[i]),
        spans,
      ),
    ]);
    row.scored = score.cues;
    row[name] = `${score.f1At50.toFixed(1)}, ${score.withinTolerancePercent.toFixed(0)}%`;
  }
  row['later moved by over half'] = indices.filter((i) => computeSpanIou(first.get(i), final[i]) < 0.5).length;
}
console.table(table);
