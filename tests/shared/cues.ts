import * as fc from 'fast-check';

export const PROPERTY_TEST_OPTIONS = { seed: 4, numRuns: 200 };
export const DURATION_MS = 200_000;

export const createCue = (id, start, end, text = 'Hello') => ({
  id,
  sourceIndex: id,
  prior: { start, end },
  text: { prior: text },
});

export const sentenceArbitrary = fc
  .array(fc.constantFrom('I', 'see', 'the', 'interpreter,', 'today.', 'mañana', 'שלום', '<b>', '29,000'), {
    minLength: 1,
    maxLength: 30,
    size: 'max',
  })
  .map((words) => words.join(' '));

/** Cues in order, some overlapping, most with a prediction. */
export const cueListArbitrary = fc
  .array(
    fc.tuple(fc.integer({ min: 300, max: 9000 }), fc.integer({ min: 150, max: 9000 }), sentenceArbitrary, fc.nat(10)),
    {
      minLength: 1,
      maxLength: 12,
    },
  )
  .map((rows) => {
    let start = 0;
    return rows.map(([step, length, text, confidenceTenths], id) => {
      start += step;
      const predicted = { start: start + 200, end: start + length + 500, confidence: confidenceTenths / 10 };
      return { ...createCue(id, start, start + length, text), ...(confidenceTenths > 0 && { predicted }) };
    });
  });
