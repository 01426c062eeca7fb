import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { getDistance } from '../../../src-main/vision/detectors/region';
import { SOFTWARE_VULKAN_ICD } from '../../support/files';

test.runIf(process.platform === 'linux' && process.arch === 'x64')(
  'batches on the CPU and on WebGPU give the unbatched landmarks, and `auto` skips the software adapter',
  () => {
    const stdout = execFileSync(
      process.execPath,
      ['--import', 'tsx', join(import.meta.dirname, 'hand-on-devices.ts')],
      {
        env: { ...process.env, VK_ICD_FILENAMES: SOFTWARE_VULKAN_ICD },
        stdio: ['ignore', 'pipe', 'ignore'],
      },
    );
    const { unbatched, cpu, webgpu, auto } = JSON.parse(stdout.toString());
    const getMaxDistance = (a, b) => Math.max(...a.points.map((point, i) => getDistance(point, b.points[i])));
    expect(webgpu.map(({ provider }) => provider)).toEqual(['webgpu', 'webgpu']);
    expect(getMaxDistance(unbatched[0], unbatched[1])).toBeGreaterThan(5);
    unbatched.forEach((expected, frame) => {
      expect(getMaxDistance(expected, cpu[frame])).toBeLessThan(0.1);
      expect(getMaxDistance(expected, webgpu[frame])).toBeLessThan(0.5);
    });
    expect(auto).toBe('cpu');
  },
);
