import { createHash } from 'node:crypto';
import { UserError } from '../../src-shared/errors';
import { sum } from '../../src-shared/numbers';
import { recordCacheWrite } from '../store/cache-eviction';
import { computeChecksum } from '../store/checksummed-file';
import { readSafetensors, writeSafetensors } from './safetensors';
import type { Tensor, Weights } from './tensor';

/** The state needed to resume a training run. */
export interface TrainingCheckpoint {
  step: number;
  /** Moving average of the training loss. */
  loss: number;
  state: Weights;
}

/** Hashes the graph, settings and initial tensors, so that a checkpoint resumes only the run that wrote it. */
export function computeRunHash(model: Uint8Array, settings: unknown, tensors: Tensor[]): string {
  const hash = createHash('sha256').update(model).update(JSON.stringify(settings));
  tensors.forEach(({ data }) => hash.update(data));
  return hash.digest('hex');
}

/** The checksum lies in the file's metadata, because a checkpoint can be too large to read as one buffer. */
function computeCheckpointChecksum(identity: string, { step, loss, state }: TrainingCheckpoint): string {
  const names = Object.keys(state).sort();
  const label = JSON.stringify([identity, step, loss, names.map((name) => [name, state[name].shape])]);
  const parts = names.map((name) => state[name].data);
  return computeChecksum(label, parts).toString('hex');
}

export async function saveCheckpoint(path: string, identity: string, checkpoint: TrainingCheckpoint): Promise<void> {
  const { step, loss, state } = checkpoint;
  const checksum = computeCheckpointChecksum(identity, checkpoint);
  await writeSafetensors(path, { tensors: state, metadata: { identity, step: `${step}`, loss: `${loss}`, checksum } });
  await recordCacheWrite('training', sum(Object.values(state).map(({ data }) => data.byteLength)));
}

/** Returns undefined if the file is missing, corrupt or has another `identity`. Training then starts at step 0. */
export async function loadCheckpoint(path: string, identity: string): Promise<TrainingCheckpoint | undefined> {
  try {
    const { tensors, metadata } = await readSafetensors(path);
    if (metadata.identity !== identity) return undefined;
    const checkpoint = { step: Number(metadata.step), loss: Number(metadata.loss), state: tensors };
    return metadata.checksum === computeCheckpointChecksum(identity, checkpoint) ? checkpoint : undefined;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
