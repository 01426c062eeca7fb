import type { Command } from 'commander';
import type { DeviceOption } from '../../src-shared/device';
import { GPU_PROVIDER_NAMES } from '../nn/providers';
import { toDoctorJson } from './json-output';
import { createDeviceOption, createJsonOption, printResult } from './options';

async function runDoctorCommand(options: { device: DeviceOption; json?: boolean }): Promise<void> {
  const { runDiagnostics } = await import('../jobs/doctor');
  const report = await runDiagnostics(options.device);
  const { ffmpeg, device, providers, models, cache, data, errors } = report;
  const lines = [
    `ffmpeg  ${ffmpeg.version ?? 'not working'} (${ffmpeg.path})`,
    `Device  ${device ?? 'not working'}`,
    ...providers.map(
      ({ provider, usable, reason }) =>
        `        ${GPU_PROVIDER_NAMES[provider]}: ${usable ? 'usable' : 'not usable'}. ${reason}`,
    ),
    ...models.map(
      ({ name, kind, inUse, path }) => `Model   ${name}${inUse ? `, in use as the ${kind}` : ''} (${path})`,
    ),
    ...(models.some(({ kind }) => kind === 'translator') ? [] : ['Model   no translator: see `signcue models`']),
    `Cache   ${cache}`,
    `Data    ${data}`,
    ...errors.map((error) => `Fault   ${error}`),
  ];
  printResult(options, toDoctorJson(report), lines.join('\n'));
  if (errors.length > 0) process.exitCode = 1;
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('say which ffmpeg, device and models are in use')
    .addOption(createDeviceOption())
    .addOption(createJsonOption())
    .action(runDoctorCommand);
}
