import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { computeAlignmentCounts, scoreAlignment } from '../../src-main/align/metrics';
import { createProjectForVideo } from '../../src-main/jobs/project';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { writeProject } from '../../src-main/store/projects';
import { listUntitledProjects } from '../../src-main/store/untitled-projects';
import { getCueSpan } from '../../src-shared/cue';
import { median } from '../../src-shared/numbers';
import { findCueToReview } from '../../src-shared/review';
import { shiftSpan } from '../../src-shared/span';
import { readCues } from '../support/cues';
import { hasSharedData, createTempDirectory, getSharedPath } from '../support/files';
import { expectPoll } from './support';
import { launchApp } from './app-driver';
import { cacheLandmarks } from '../support/shared-fixtures';

const getEpisodePath = (suffix) => getSharedPath('data', 'episodes', `lsn-07.${suffix}`);

describe.skipIf(!hasSharedData)('a full workflow with a real episode', () => {
  let window, directory, subtitles, projectPath, aligned;
  const readProjectCues = () => window.readSavedCues(projectPath);
  const getCurrentId = async () => Number((await window.currentRow.getAttribute('id')).replace('cue-', ''));
  const isPlaying = () => window.page.locator('video').evaluate((video) => !video.paused);

  beforeAll(async () => {
    directory = createTempDirectory();
    subtitles = join(directory, 'lesson.srt');
    copyFileSync(getEpisodePath('live.srt'), subtitles);
    window = await launchApp();
  });
  afterAll(() => window.close());

  it('opens dropped files', async () => {
    await window.button('Open files').waitFor();
    await window.dropFiles(getEpisodePath('mp4'), subtitles);
    await window.waitForVideoFrame();
    expect(await window.page.locator('#tally').innerText()).toContain('0 of 22 cues checked');
    await expectPoll(listUntitledProjects).toHaveLength(1);
    [projectPath] = await listUntitledProjects();
  });

  async function startAligning() {
    await window.button('Align').click();
    await window.page.getByRole('radio', { name: /^Motion/ }).check();
    await window.press('Enter');
    const bar = window.page.getByRole('progressbar', { name: 'Watching the signer' });
    await expectPoll(() => bar.evaluate(({ value }) => value)).toBeGreaterThan(0);
    return bar;
  }

  it('shows progress, and stops aligning when asked', async () => {
    const bar = await startAligning();
    await window.button('Stop: Watching the signer').click();
    await bar.waitFor({ state: 'detached' });
    expect((await readProjectCues()).filter((cue) => cue.predicted)).toEqual([]);
    expect(await window.page.getByRole('alert').count()).toBe(0);
  });

  it('reports killed job processes, and stays usable', async () => {
    await startAligning();
    await window.evaluateInMain(({ app }) => {
      for (const { pid, name } of app.getAppMetrics()) if (name === 'Signcue jobs') process.kill(pid, 'SIGKILL');
    });
    expect(await window.page.getByRole('alert').innerText()).toContain('The job stopped without warning');
    await window.button('Dismiss').click();
  });

  it('aligns far better than the given times, in one step of undo', async () => {
    await cacheLandmarks(getEpisodePath('mp4'));
    await window.align();
    aligned = await readProjectCues();
    const groundTruth = await readCues(getEpisodePath('truth.srt'));
    const computeF1 = (spans) => scoreAlignment([computeAlignmentCounts(groundTruth, spans)]).f1At50;
    expect(computeF1(aligned.map(getCueSpan))).toBeGreaterThan(computeF1(aligned.map((cue) => cue.prior)) + 30);

    await window.press('ControlOrMeta+Z');
    expect((await readProjectCues()).filter((cue) => cue.predicted)).toEqual([]);
    await window.press('ControlOrMeta+Shift+Z');
    expect(await readProjectCues()).toEqual(aligned);
  });

  it('plays the least confident cue, accepts it and moves on', async () => {
    const leastConfident = findCueToReview(aligned);
    await window.press('n');
    expect(await getCurrentId()).toBe(leastConfident.id);
    await expectPoll(isPlaying).toBe(true);

    await window.press('Enter');
    await expectPoll(getCurrentId).not.toBe(leastConfident.id);
    const cues = await readProjectCues();
    expect(cues[leastConfident.id].edited).toEqual({
      start: leastConfident.predicted.start,
      end: leastConfident.predicted.end,
    });
    expect(cues[await getCurrentId()].predicted.confidence).toBeLessThanOrEqual(
      median(cues.map((cue) => cue.predicted.confidence)),
    );
    await expectPoll(isPlaying).toBe(false);
  });

  it('realigns the next cue when an edge is dragged into it, and undoes both', async () => {
    const before = await readProjectCues();
    const index = before.findIndex((cue, position) => position > 1 && !cue.edited && !before[position + 1].edited);
    const [current, next] = [before[index].predicted, before[index + 1].predicted];
    await window.press('0');
    await window.drag(current.end - 60, next.start + 1000, 'predicted');
    await expectPoll(async () => (await readProjectCues())[index + 1].predicted.start).toBeGreaterThan(
      next.start + 400,
    );

    const after = await readProjectCues();
    expect(after[index].edited.start).toBe(current.start);
    expect(Math.abs(after[index].edited.end - (next.start + 1060))).toBeLessThan(500);
    expect(after[index + 1].predicted.start).toBeGreaterThanOrEqual(after[index].edited.end);
    await window.press('ControlOrMeta+Z');
    expect(await readProjectCues()).toEqual(before);
    await window.press('ControlOrMeta+Y');
    expect(await readProjectCues()).toEqual(after);
  });

  it("shows landmarks, and aligns again within the user's box", async () => {
    await window.press('v');
    await expectPoll(() => window.page.locator('[aria-label=Landmarks] path').first().getAttribute('d')).toMatch(/^M/);
    await window.press('v', 'b');
    await window.page.getByLabel('To', { exact: true }).fill('0:10');
    await window.page.getByLabel('Width', { exact: true }).fill('70');
    await window.button('Use this box').click();
    await window.page.locator('#message', { hasText: 'Aligned' }).waitFor();
    expect((await readProjectCues()).filter((cue) => cue.edited)).toHaveLength(2);
    expect(JSON.parse(readFileSync(projectPath, 'utf8')).signerBoxes).toMatchObject([
      { start: 0, end: 10_000, box: { width: 0.7 } },
    ]);
  });

  it('refuses to learn from one short episode', async () => {
    await window.press('ControlOrMeta+A', 'Enter');
    await window.page.getByText('22 of 22 cues checked').waitFor();
    await window.clickMenuItem('learn');
    await window.page.getByRole('checkbox', { name: /lesson.srt\s*22 checked cues/ }).waitFor();
    await window.dialogButton('Learn').click();
    await window.page.getByText('too few checked cues').first().waitFor();
    await window.dialogButton('Cancel').click();
  });

  it('recovers all edits after a kill, even text that was still being typed', async () => {
    await window.rows.first().click();
    await window.press('t', 'ControlOrMeta+A');
    await window.page.keyboard.type('Typed just before the end');
    const before = await readProjectCues();
    await window.kill();

    window = await launchApp();
    await window.page.getByText('Your work is back').waitFor();
    expect(await window.rows.filter({ hasText: 'Typed just before the end' }).count()).toBe(1);
    expect(await readProjectCues()).toEqual(before);
  });

  it('exports the last span of each cue, and leaves the original alone', async () => {
    const output = join(directory, 'lesson.signed.srt');
    await window.exportTo(output);
    const expected = (await readProjectCues()).map((cue) => ({
      start: getCueSpan(cue).start,
      end: getCueSpan(cue).end,
      text: cue.text.edited ?? cue.text.prior,
    }));
    expect(await readCues(output)).toEqual(expected);
    expect(readFileSync(subtitles)).toEqual(readFileSync(getEpisodePath('live.srt')));
  });

  it('starts fine-tuning on a long checked episode, and stops when asked', async () => {
    const [video, subtitlePath] = ['mp4', 'live.srt'].map((suffix) =>
      getSharedPath('data/episodes', `lsn-05.${suffix}`),
    );
    const project = await createProjectForVideo(video, { subtitles: await loadSubtitles({ subtitles: subtitlePath }) });
    const cues = project.cues.map((cue) => ({ ...cue, edited: shiftSpan(cue.prior, 500) }));
    await writeProject(join(directory, 'long.signcue'), { ...project, cues });
    await window.dropFiles(join(directory, 'long.signcue'));
    await window.page.getByText('101 of 101 cues checked').waitFor();
    await window.clickMenuItem('learn');
    await window.page.getByRole('checkbox', { name: /101 checked cues/ }).waitFor();
    await window.dialogButton('Learn').click();
    const bar = window.page.getByRole('dialog').getByRole('progressbar', { name: 'Learning' });
    await expectPoll(() => bar.evaluate(({ value }) => value)).toBeGreaterThan(0);
    await window.dialogButton('Stop: Learning').click();
    await window.dialogButton('Cancel').click();
    expect(await window.page.getByRole('alert').count()).toBe(0);
  });
});
