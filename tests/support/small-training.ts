import { onTestFinished } from 'vitest';
import { COMPACT_TRANSFORMER_PRESET } from '../../src-main/encoders/seq2seq/config';
import { TRANSLATION_RECIPES } from '../../src-main/translate/training/recipes';

function overrideForTest(target, values) {
  const original = { ...target };
  Object.assign(target, values);
  onTestFinished(() => void Object.assign(target, original));
}

/** Sets the sentences in each training step of a translator, until the end of the test. */
export function setTranslatorBatchSize(batch) {
  for (const recipe of Object.values(TRANSLATION_RECIPES)) overrideForTest(recipe, { batch });
}

/** For a test of the job around a translator, which needs only to memorise a few captions. */
export function useTinyTranslator() {
  overrideForTest(COMPACT_TRANSFORMER_PRESET, { width: 64, feedForward: 64, encoderLayers: 1, decoderLayers: 1 });
  setTranslatorBatchSize(4);
}
