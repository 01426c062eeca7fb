#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { UserError } from '../../src-shared/errors';
import { addAlignCommand } from './align';
import { addTranscribeCommand } from './transcribe';
import { addTranslateCommand } from './translate';
import { addConsentCommand } from './consent';
import { addDoctorCommand } from './doctor';
import { addSpotCommand } from './spot';
import { addTrainCommand } from './train';
import { addEvalCommand } from './eval';
import { addBatchCommand } from './batch';
import { addBlurCommand } from './blur';
import { addCacheCommand } from './cache';
import { addCheckCommand } from './check';
import { addConvertCommand } from './convert';
import { addModelsCommand } from './models';

const program = new Command('signcue')
  .description('Retimes subtitles to sign language. Videos never leave this machine.')
  .version(version)
  .showHelpAfterError('Add --help to see how to use it.')
  .hook('preAction', async () => (await import('../store/clean-up')).cleanUpStore())
  .exitOverride();

addAlignCommand(program);
addTranscribeCommand(program);
addTranslateCommand(program);
addBlurCommand(program);
addBatchCommand(program);
addCheckCommand(program);
addEvalCommand(program);
addConvertCommand(program);
addSpotCommand(program);
addTrainCommand(program);
addConsentCommand(program);
addModelsCommand(program);
addCacheCommand(program);
addDoctorCommand(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(error instanceof UserError ? `signcue: ${error.message} ${error.hint ?? ''}`.trim() : error);
    process.exitCode = 1;
  }
}
