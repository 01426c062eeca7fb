import { expect, it } from 'vitest';
import { hasConsent } from '../../src-main/store/consent';
import { writeFiles, encodeSampleClip } from '../support/batch';
import { copySample, expectPoll } from './support';
import { launchApp } from './app-driver';

it('the consent menu item applies only to the open video, after confirmation', async () => {
  const { video } = copySample();
  const other = `${writeFiles({ 'other.mp4': encodeSampleClip() })}/other.mp4`;
  const window = await launchApp([video]);
  const isChecked = () =>
    window.evaluateInMain(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('toggleConsent').checked);
  const openVideo = async (path, name) => {
    await window.dropFiles(path);
    await window.page.locator('header', { hasText: name }).waitFor();
    await window.waitForVideoFrame();
  };
  try {
    await window.waitForVideoFrame();
    await window.stubDialogs([], 0);
    await window.clickMenuItem('toggleConsent');
    await window.page.locator('#message', { hasText: 'blurred' }).waitFor();
    await expectPoll(isChecked).toBe(false);
    expect(await hasConsent(video)).toBe(false);

    await window.stubDialogs([], 1);
    await window.clickMenuItem('toggleConsent');
    await expectPoll(() => hasConsent(video)).toBe(true);
    await expectPoll(isChecked).toBe(true);

    await openVideo(other, 'other');
    await expectPoll(isChecked).toBe(false);
    await openVideo(video, 'sample');
    await expectPoll(isChecked).toBe(true);
    await window.clickMenuItem('toggleConsent');
    await expectPoll(() => hasConsent(video)).toBe(false);
  } finally {
    await window.close();
  }
});
