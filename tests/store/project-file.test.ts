import { mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { getUntitledPath, listUntitledProjects, getProjectName } from '../../src-main/store/untitled-projects';
import { getDataPath } from '../../src-main/store/paths';
import { ProjectFile } from '../../src-main/store/project-file';
import { readProject, writeProject } from '../../src-main/store/projects';
import { openSettings } from '../../src-main/store/settings';
import { createProject } from '../../src-shared/project';
import { createCue } from '../shared/cues';
import { createTempDirectory } from '../support/files';

const createEmptyProject = (name) =>
  createProject({ path: join(createTempDirectory(), name), fingerprint: name, durationMs: 9000 }, {});

it('autosaves the last of many rapid changes, and moves from the untitled path to a named file', async () => {
  const project = createEmptyProject('.news.2027.mp4');
  const file = new ProjectFile(getUntitledPath(project), project);
  for (let end = 1; end <= 50; end++) file.update({ cues: [createCue(0, 0, end)] });
  await expect.poll(() => file.state.stage, { timeout: 10_000 }).toBe('saved');
  expect((await listUntitledProjects()).map(getProjectName)).toEqual(['.news.2027']);
  expect((await readProject(file.path)).cues).toEqual([createCue(0, 0, 50)]);

  const path = join(createTempDirectory(), 'news.signcue');
  await file.saveAs(path, false);
  expect(await listUntitledProjects()).toEqual([]);
  expect((await readProject(path)).cues).toEqual([createCue(0, 0, 50)]);
});

it('writes a recovery copy while its drive is missing, and restores it when the drive returns', async () => {
  const drive = join(createTempDirectory(), 'drive');
  const path = join(drive, 'talk.signcue');
  mkdirSync(drive);
  await writeProject(path, createEmptyProject('talk.mp4'));
  const file = await ProjectFile.open(path);
  renameSync(drive, `${drive} unplugged`);
  file.update({ cues: [createCue(0, 0, 900)] });
  expect(await file.flush()).toBe(true);
  expect(file.state).toMatchObject({ stage: 'failed', error: expect.stringMatching(/talk.signcue.*rescue copy/) });
  file.close();

  renameSync(`${drive} unplugged`, drive);
  await (await ProjectFile.open(path)).flush();
  expect((await readProject(path)).cues).toEqual([createCue(0, 0, 900)]);
  expect(await listUntitledProjects()).toEqual([]);
});

it('saves to a conflict copy instead of overwriting external changes', async () => {
  const [directory, project] = [createTempDirectory(), createEmptyProject('talk.mp4')];
  const path = join(directory, 'talk.signcue');
  await writeProject(path, project);
  for (const [end, copy] of [
    [100, 'talk (my edits).signcue'],
    [200, 'talk (my edits 2).signcue'],
  ]) {
    const file = await ProjectFile.open(path);
    await writeProject(path, { ...project, cues: [createCue(0, 0, end)] }, { overwrite: true });
    for (const editedEnd of [700, 800]) {
      file.update({ cues: [createCue(0, 0, editedEnd)] });
      await file.flush();
    }
    expect(file.state).toMatchObject({ stage: 'saved', path: join(directory, copy) });
    expect((await readProject(file.path)).cues).toEqual([createCue(0, 0, 800)]);
    expect((await readProject(path)).cues).toEqual([createCue(0, 0, end)]);
  }
  expect(readdirSync(directory)).toHaveLength(3);
});

it('keeps both a recovery copy and a project that changed while its drive was away', async () => {
  const [drive, project] = [createTempDirectory(), createEmptyProject('away.mp4')];
  const path = join(drive, 'away.signcue');
  await writeProject(path, project);
  const file = await ProjectFile.open(path);
  await writeProject(path, { ...project, cues: [createCue(0, 0, 100)] }, { overwrite: true });
  renameSync(drive, `${drive} unplugged`);
  file.update({ cues: [createCue(0, 0, 900)] });
  await file.flush();
  file.close();

  renameSync(`${drive} unplugged`, drive);
  await (await ProjectFile.open(path)).flush();
  expect((await readProject(path)).cues).toEqual([createCue(0, 0, 100)]);
  expect((await readProject((await listUntitledProjects())[0])).cues).toEqual([createCue(0, 0, 900)]);
});

it("keeps the settings that it can read, and a later release's", async () => {
  writeFileSync(
    getDataPath('settings.json'),
    JSON.stringify({ version: 2, theme: 'dark', leadInMs: 'long', later: 1 }),
  );
  await openSettings().update({ loop: true });
  expect(openSettings().values).toMatchObject({ version: 2, theme: 'dark', leadInMs: 700, later: 1, loop: true });
});
