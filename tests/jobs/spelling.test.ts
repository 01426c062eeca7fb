import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findMisspelledWords, getSpellingSuggestions, importDictionary } from '../../src-main/jobs/spelling';
import { createTempDirectory } from '../support/files';

test('English accepts both spellings, unless it has a region', async () => {
  const words = ['colour', 'color', 'doesn’t', 'recieve'];
  expect(await findMisspelledWords('en', words)).toEqual(['recieve']);
  expect(await findMisspelledWords('en-GB', words)).toEqual(['color', 'recieve']);
  expect((await getSpellingSuggestions('en', 'recieve'))[0]).toBe('receive');
  expect(await findMisspelledWords('nl', ['gebarentaal', 'gebaarentaal'])).toEqual(['gebaarentaal']);
});

test('an imported dictionary is read in its own encoding, and serves every region', async () => {
  const stem = join(createTempDirectory(), 'es_ES');
  expect(await findMisspelledWords('es', ['niño'])).toBeUndefined();
  writeFileSync(`${stem}.dic`, 'niño/S\n', 'latin1');
  await expect(importDictionary('es', `${stem}.dic`)).rejects.toThrow('es_ES.aff');
  writeFileSync(`${stem}.aff`, 'SET ISO8859-1\nSFX S Y 1\nSFX S 0 s .\n');
  await expect(importDictionary('es', `${stem}.dic`)).rejects.toThrow('not a word count');
  writeFileSync(`${stem}.dic`, '1\nniño/S\n', 'latin1');
  await importDictionary('es', `${stem}.dic`);
  expect(await findMisspelledWords('es-419', ['niños', 'nino'])).toEqual(['nino']);
});
