import { Option, type Command } from 'commander';
import {
  createDeviceOption,
  createEncodingOption,
  createJsonOption,
  createNumberParser,
  createOverwriteOption,
} from './options';
import { printWarnings } from './subtitle-options';

export const createModelOutputOption = (): Option =>
  new Option('-o, --output <file>', 'the model file to write').makeOptionMandatory();

export const createEffortOption = (): Option =>
  new Option('--effort <factor>', 'multiplies the steps of training')
    .argParser(createNumberParser(0.001, 1000))
    .default(1);

/** Adds the options of every command that trains on a directory. */
export const addTrainingOptions = (command: Command): Command =>
  command
    .addOption(createEffortOption())
    .option('--seed <number>', 'the same seed gives the same model', createNumberParser(0, 2 ** 24), 0)
    .addOption(createDeviceOption())
    .option('--language <code>', 'the subtitle file to take where a video has several, such as en for NAME.en.srt')
    .addOption(createEncodingOption())
    .addOption(createOverwriteOption())
    .addOption(createJsonOption());

export const printWarning = (message: string): void => printWarnings([message]);
