import { DEFAULT_MODEL, getModelKind } from '../../src-shared/models';
import { readManifest } from '../nn/model-file';
import type { FileWriteOptions } from '../store/atomic-write';
import { copyModel, findModel, loadModel, saveModel } from '../models/library';
import { redactAligner } from '../align/redact-aligner';

/** Writes a model of the library for sharing. An aligner of 0.2.0 or earlier lists its cues' words, so those are hashed. */
export async function exportModel(name: string, outputPath: string, options: FileWriteOptions): Promise<void> {
  const { parts: partConfigs } = await readManifest(await findModel(name));
  if (name === DEFAULT_MODEL || getModelKind(Object.keys(partConfigs)) !== 'aligner')
    return copyModel(name, outputPath, options);
  const model = await loadModel(name);
  await saveModel(outputPath, { ...model, parts: redactAligner(model.parts, model.parts, []) }, options);
}
