import { InvalidArgumentError, Option } from 'commander';
import { ALIGN_METHODS } from '../../src-shared/alignment';
import { DEVICE_OPTIONS } from '../../src-shared/device';
import type { JsonObject } from './json-output';

export const createJsonOption = () => new Option('--json', 'print the result as JSON');

export const createDeviceOption = () =>
  new Option('--device <device>', 'where the networks run').choices(DEVICE_OPTIONS).default('auto');

export const createEncodingOption = () =>
  new Option('--encoding <name>', 'the text encoding of the subtitles, such as windows-1250 (default: detected)');

export const createOverwriteOption = () => new Option('--overwrite', 'replace the output if it exists');

export const createModelOption = () =>
  new Option('--model <model>', 'a name from `signcue models list`, or a model file (default: the model in use)');

/** Prints a command's result on standard output: `json`, which a mapper in json-output.ts creates, or else `text`. */
export function printResult(options: { json?: boolean }, json: JsonObject | JsonObject[], text: string): void {
  console.log(options.json ? JSON.stringify(json, null, 2) : text);
}

export const createMethodOption = () =>
  new Option('--method <method>', "paper is the paper's network alone; motion uses no non-commercial model")
    .choices(ALIGN_METHODS)
    .default('best');

export const createNumberParser = (min: number, max: number) => (text: string) => {
  if (text.trim() !== '' && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new InvalidArgumentError(`Give a number from ${min} to ${max}.`);
};

export const createSignLanguageOption = (): Option =>
  new Option('--sign-language <name>', 'states the sign language, such as ASL, in place of the test for ASL');
