import { join } from 'node:path';
import { readDeviceRecord, writeDeviceRecord, type TrialResult } from './device-records';
import { runTrial } from './device-trial';
import { GPU_HANG_MS, hasUnfinishedGpuCall } from './gpu-call-markers';
import { getRuntimeDirectory, mayHaveGpu } from './gpu-hardware';
import { GPU_PROVIDERS, type GpuProvider } from './providers';
import { ort } from './runtime';

export interface ProviderDiagnosis {
  provider: GpuProvider;
  usable: boolean;
  reason: string;
}

const RESET_HINT = 'To try it again, run: signcue cache clear --kind devices';

const isSupported = (provider: GpuProvider): boolean =>
  ort.listSupportedBackends().some(({ name }) => name === provider);

/** Returns whether `provider` runs at all. With `retriesErrors`, only a recorded crash prevents a new trial. */
export async function getProviderStatus(provider: GpuProvider, retriesErrors = false): Promise<TrialResult> {
  if (!isSupported(provider))
    return { status: 'error', reason: `ONNX Runtime does not have it for ${process.platform} ${process.arch}.` };
  const record = await readDeviceRecord(provider);
  if (record?.status === 'crash') return record;
  if (hasUnfinishedGpuCall(provider)) return { status: 'crash', reason: 'It crashed or hung in a job.' };
  if (record && !retriesErrors) return record;
  const result = await runTrial(provider, undefined, GPU_HANG_MS);
  // An error in a job stays on record, although the provider passes this much smaller trial.
  if (record?.status === 'error' && record.isFromJob && result?.status === 'ok') return record;
  if (result) await writeDeviceRecord(provider, result);
  return result ?? { status: 'error', reason: 'Its trial did not finish.' };
}

function getCudaHint(): string {
  const script = join(getRuntimeDirectory(), 'script', 'install');
  return `It needs an NVIDIA card, CUDA 13, cuDNN 9 and ONNX Runtime's CUDA provider, which this command downloads: node "${script}" --onnxruntime-node-install=cuda12`;
}

function explainStatus(provider: GpuProvider, result: TrialResult): string {
  if (result.status === 'ok')
    return mayHaveGpu()
      ? 'It runs. --device auto uses it for the networks that are faster on it.'
      : 'It runs on a software adapter, which only --device gpu uses. This machine has no GPU.';
  const reason = result.reason.replace(/\.?$/, '.');
  if (result.status === 'crash' || result.isFromJob) return `${reason} ${RESET_HINT}`;
  const isCudaInstallable = provider === 'cuda' && process.platform === 'linux' && isSupported(provider);
  return isCudaInstallable ? `${reason} ${getCudaHint()}` : reason;
}

/** Tries each GPU provider that has not crashed, and says why it is or is not usable. */
export async function diagnoseProviders(): Promise<ProviderDiagnosis[]> {
  const diagnoses: ProviderDiagnosis[] = [];
  for (const provider of GPU_PROVIDERS) {
    const result = await getProviderStatus(provider, true);
    diagnoses.push({ provider, usable: result.status === 'ok', reason: explainStatus(provider, result) });
  }
  return diagnoses;
}
