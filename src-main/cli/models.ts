import { Argument, Option, type Command } from 'commander';
import { formatModelName, PAID_WORK_SETTING_LABEL } from '../../src-shared/models';
import { toActiveModelJson, toModelJson, toPaidWorkJson, toRemovedModelJson } from './json-output';
import { formatModelDetails, formatModelTable } from './model-text';
import { createJsonOption, createOverwriteOption, printResult } from './options';
import { runWithProgressBar } from './progress-bar';

const importLibrary = () => import('../models/library');

export function addModelsCommand(program: Command): void {
  const models = program.command('models').description('list, add, remove and choose models');

  models
    .command('list', { isDefault: true })
    .description('show the models at hand and those that can be downloaded, with their terms and scores')
    .addOption(createJsonOption())
    .action(async (options) => {
      const modelInfos = await (await importLibrary()).listModels();
      printResult(options, modelInfos.map(toModelJson), formatModelTable(modelInfos));
    });

  models
    .command('show')
    .description('show all about one model: its terms, its sources and its files')
    .argument('<name>')
    .addOption(createJsonOption())
    .action(async (name: string, options) => {
      const model = await (await importLibrary()).getModelInfo(name);
      printResult(options, toModelJson(model), formatModelDetails(model));
    });

  models
    .command('add')
    .description('download a model, or add one from files')
    .argument(
      '<model...>',
      'a name from `signcue models list`, a .signcue-model file, or published files or their folder',
    )
    .option('--name <name>', 'its name in your library (default: its own)')
    .option('--sign-language <name>', 'the sign language that published weights read, such as ASL or CSL')
    .addOption(
      new Option(
        '--output-language <name>',
        'the language that a Uni-Sign writes, if it reads neither ASL nor CSL',
      ).choices(['English', 'Chinese']),
    )
    .addOption(createOverwriteOption())
    .addOption(createJsonOption())
    .action(async (sources: string[], options) => {
      const { addModel } = await import('../models/add-model');
      const catalogueModel = (await (await importLibrary()).listModels()).find(
        ({ name }) => name === sources.join('\n'),
      );
      if (catalogueModel?.download) console.error(`Downloading ${formatModelDetails(catalogueModel)}\n`);
      const added = await runWithProgressBar((control) => addModel(sources, options, control));
      printResult(options, toModelJson(added), `Added ${formatModelDetails(added)}`);
    });

  models
    .command('remove')
    .description('delete a model from your library')
    .argument('<name>')
    .addOption(createJsonOption())
    .action(async (name: string, options) => {
      await (await importLibrary()).removeModel(name);
      printResult(options, toRemovedModelJson(name), `Removed ${name}.`);
    });

  models
    .command('use')
    .description('choose the aligner, translator or speech model that is used when none is named')
    .argument('<name>')
    .addOption(createJsonOption())
    .action(async (name: string, options) => {
      const jobs = await importLibrary();
      await jobs.activateModel(name);
      printResult(options, toActiveModelJson(name), `${formatModelName(await jobs.getModelInfo(name))} is now in use.`);
    });

  models
    .command('paid-work')
    .description(`show or change “${PAID_WORK_SETTING_LABEL}”, which keeps non-commercial models out of every job`)
    .addArgument(new Argument('[state]').choices(['on', 'off']))
    .addOption(createJsonOption())
    .action(async (state: string | undefined, options) => {
      const settings = (await import('../store/settings')).openSettings();
      if (state) await settings.update({ paidWork: state === 'on' });
      const { paidWork } = settings.values;
      printResult(options, toPaidWorkJson(paidWork), `${PAID_WORK_SETTING_LABEL}: ${paidWork ? 'on' : 'off'}`);
    });
}
