import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { UserError } from '../../src-shared/errors';
import { DEFAULT_SPEECH_MODEL, formatModelSize } from '../../src-shared/models';
import type { SpeechOptions } from '../../src-shared/speech';
import { runWithProgressBar } from './progress-bar';

export interface SpeechFlags extends SpeechOptions {
  download?: boolean;
}

export const addSpeechOptions = (command: Command): Command =>
  command
    .option(
      '--speech-model <model>',
      'a speech model from `signcue models list`, or its file (default: the one in use)',
    )
    .option('--download', 'download the speech model without asking, if it is missing')
    .option('--audio-track <track>', "the audio track's number or language (default: the video's default track)");

async function askToConfirm(question: string): Promise<boolean> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl+C and Ctrl+D reject the question.
  const answer = await prompt.question(`${question} [Y/n] `).catch(() => 'n');
  prompt.close();
  return /^(y|yes|)$/i.test(answer.trim());
}

/** If the speech model is in the catalogue and not installed, downloads it once the user agrees, and otherwise throws. */
export async function offerSpeechModel({ speechModel, download }: SpeechFlags): Promise<void> {
  const speechModels = (await (await import('../models/library')).listModels()).filter(({ kind }) => kind === 'speech');
  const name = speechModel ?? speechModels.find(({ inUse }) => inUse)?.name ?? DEFAULT_SPEECH_MODEL;
  const offered = speechModels.find((model) => model.name === name && model.download);
  if (!offered) return;
  const description = `${name} (${formatModelSize(offered)})`;
  const canAsk = process.stdin.isTTY && process.stderr.isTTY;
  if (!download && !(canAsk && (await askToConfirm(`${offered.terms}\nDownload the speech model ${description}?`)))) {
    const others = speechModels
      .filter((model) => model !== offered)
      .map((model) => `${model.name} (${formatModelSize(model)})`);
    throw new UserError(`The speech model ${description} is not installed.`, {
      hint: `Add --download to get it. --speech-model names another: ${others.join(', ')}.`,
    });
  }
  const { addModel } = await import('../models/add-model');
  await runWithProgressBar((control) => addModel(name, {}, control));
}
