import type { DeviceOption } from '../../src-shared/device';
import type { ModelInfo } from '../../src-shared/models';
import { describeProvider } from '../nn/devices';
import { OnnxSession } from '../nn/session';
import { diagnoseProviders, type ProviderDiagnosis } from '../nn/provider-status';
import { chooseTrackingProvider } from '../vision/chunks/choose-provider';
import { getNetworkPath } from '../vision/detectors/networks';
import { getCachePath, getDataPath } from '../store/paths';
import { runFfmpeg } from '../video/ffmpeg';
import { getFfmpegPath } from '../video/ffmpeg-path';
import { findTranslator, listModels, loadAligner, loadModel, resolveAlignMethod } from '../models/library';

export interface DiagnosticsReport {
  ffmpeg: { path: string; version?: string };
  device?: string;
  /** The GPU providers. Empty with `--device cpu`, which tries none. */
  providers: ProviderDiagnosis[];
  model?: string;
  /** Undefined if none is installed, which is not an error. */
  translator?: string;
  models: ModelInfo[];
  cache: string;
  data: string;
  /** Errors that would stop `signcue align` or `signcue translate`. */
  errors: string[];
}

async function getFfmpegVersion(): Promise<string | undefined> {
  const { output } = await runFfmpeg(['-version'], { video: getFfmpegPath() });
  return /version (\S+)/.exec(output.toString())?.[1];
}

async function getTrackingDevice(device: DeviceOption): Promise<string> {
  const session = await OnnxSession.open(getNetworkPath('hand'), { provider: await chooseTrackingProvider(device) });
  return describeProvider(session.provider);
}

async function checkTranslator(): Promise<string | undefined> {
  const path = await findTranslator();
  if (path) await loadModel(path);
  return (await listModels()).find((model) => path && model.path === path)?.name;
}

/** Checks every component that alignment needs, and the translator's file. */
export async function runDiagnostics(device: DeviceOption): Promise<DiagnosticsReport> {
  const errors: string[] = [];
  const collectError = <Result>(check: Promise<Result>) =>
    check.catch((error: Error) => void errors.push(error.message));
  return {
    ffmpeg: { path: getFfmpegPath(), version: await collectError(getFfmpegVersion()) },
    providers: device === 'cpu' ? [] : await diagnoseProviders(),
    device: await collectError(getTrackingDevice(device)),
    model: (await resolveAlignMethod()) === 'motion' ? undefined : (await collectError(loadAligner()))?.name,
    translator: await collectError(checkTranslator()),
    models: (await listModels()).filter(({ path }) => path),
    cache: getCachePath(),
    data: getDataPath(),
    errors,
  };
}
