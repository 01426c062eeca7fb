import { expect, it } from 'vitest';
import { COMMANDS, getCommandKeys, rebindKey } from '../../src-shared/commands';

it('gives every command a unique default key', () => {
  const keys = COMMANDS.flatMap(({ defaultKeys }) => defaultKeys);
  expect(new Set(keys).size).toBe(keys.length);
  expect(COMMANDS.filter(({ defaultKeys }) => defaultKeys.length === 0)).toEqual([]);
});

it('removes a rebound key from its previous command', () => {
  const overrides = rebindKey({}, 'split', 'F8');
  const keys = Object.fromEntries(COMMANDS.map((command) => [command.id, getCommandKeys(command, overrides)]));
  expect(keys).toMatchObject({ split: ['F8'], nextDoubtful: ['N'] });
});

it("prefers a user binding to another command's default key", () => {
  const boundCommands = COMMANDS.filter((command) => getCommandKeys(command, { keys: ['S'] }).includes('S'));
  expect(boundCommands.map(({ id }) => id)).toEqual(['keys']);
});
