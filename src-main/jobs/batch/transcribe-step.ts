import { format, join, parse } from 'node:path';
import { isLowConfidenceSpan } from '../../../src-shared/alignment';
import { STEP_SUFFIXES } from '../../../src-shared/batch';
import { getCueSpan, getCueText } from '../../../src-shared/cue';
import { requireSpeechModel, resolveSpeechTask } from '../../models/speech-model';
import { BatchRecordStore } from '../../store/batch-record';
import { writeProject } from '../../store/projects';
import { transcribeFile } from '../transcribe';
import { RECOGNISER_VERSION } from '../transcript';
import { getMethodConfig, identifyModel } from './align-step';
import { findLeastConfidentCue, type StepHandler } from './step';

export const transcribeStep: StepHandler = {
  doneStatus: 'drafted',
  relativeCost: 1.3,
  finalStages: ['Watching the signer'],

  async getConfig(options) {
    const { spokenLanguage, toEnglish, speechTimes, audioTrack, qualityRules } = options;
    const modelPath = await requireSpeechModel(options.speechModel);
    return {
      ...(speechTimes ? { speechTimes } : await getMethodConfig(options)),
      speechModel: await identifyModel(modelPath),
      recogniserVersion: RECOGNISER_VERSION,
      ...(await resolveSpeechTask(modelPath, { language: spokenLanguage, toEnglish })),
      audioTrack,
      quality: qualityRules,
    };
  },

  async createTask(batch, row, control) {
    const { dir, name } = parse(row.name);
    return {
      output: format({ dir, name, ext: `.${STEP_SUFFIXES.transcribe}.srt` }),
      async writeOutput(output) {
        const video = join(batch.inputDirectory, row.name);
        const request = { ...batch, video, output, language: batch.spokenLanguage };
        const { project, warnings } = await transcribeFile(request, control);
        await writeProject(new BatchRecordStore(batch.output, row).projectPath, project, { overwrite: true });
        const aligned = project.cues.flatMap((cue) =>
          cue.predicted ? { ...getCueSpan(cue), text: getCueText(cue), confidence: cue.predicted.confidence } : [],
        );
        return {
          cues: project.cues.length,
          doubtful: aligned.filter(isLowConfidenceSpan).length,
          worst: findLeastConfidentCue(aligned),
          warnings,
        };
      },
    };
  },
};
