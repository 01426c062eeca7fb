import { join } from 'node:path';
import { computeSampledFingerprint } from '../../store/fingerprint';
import { alignFile, getSignedPath } from '../align-file';
import { findSpeechModel, loadAligner } from '../../models/library';
import { getSplitRules, loadCaptions } from '../script';
import type { BatchOptions } from './options';
import { findLeastConfidentCue, type StepHandler } from './step';

/** Sampling is enough, since a model file begins with its own checksum. Stored recipes hold this same value. */
export const identifyModel = (path: string): Promise<string> => computeSampledFingerprint(path);

export async function getMethodConfig({ method = 'best', model }: BatchOptions) {
  return {
    method,
    model: method === 'motion' ? undefined : await identifyModel((await loadAligner(model)).path),
  };
}

/** What else bears on an output that is made from a script. */
export async function getScriptRecipe(options: BatchOptions): Promise<string> {
  const speechModelPath = await findSpeechModel(options.speechModel);
  return JSON.stringify({
    quality: await getSplitRules(options),
    speechModel: speechModelPath && (await identifyModel(speechModelPath)),
    audioTrack: options.audioTrack,
  });
}

export const alignStep: StepHandler = {
  doneStatus: 'aligned',
  relativeCost: 1,
  finalStages: ['Watching the signer'],

  async getConfig(options) {
    const { encoding, tier, track, programmeStart } = options;
    return { ...(await getMethodConfig(options)), encoding, tier, track, programmeStart };
  },

  async createTask(batch, row, control) {
    const video = join(batch.inputDirectory, row.name);
    const file = row.subtitles && join(batch.inputDirectory, row.subtitles);
    const subtitles = await loadCaptions({
      ...batch,
      video,
      subtitles: file,
      track: row.track,
      signal: control.signal,
    });
    const { cues, warnings } = subtitles;
    return {
      output: getSignedPath(row.name, subtitles),
      async writeOutput(output) {
        const result = await alignFile({ ...batch, video, subtitles, output }, control);
        return {
          cues: cues.length,
          doubtful: result.lowConfidenceCount,
          mismatch: result.isMismatch || undefined,
          worst: findLeastConfidentCue(
            result.predictions.map((prediction, i) => ({ ...prediction, text: cues[i].text })),
          ),
          warnings: [...warnings, ...result.warnings],
        };
      },
    };
  },
};
