import { lowerBound } from '../../../src-shared/numbers';
import type { SeededRandom } from '../../../src-shared/random';
import { shiftSpan, getSpanDuration, type Span } from '../../../src-shared/span';
import { createTokenFeeds } from '../../encoders/text/tokens';
import type { InputFeeds } from '../../nn/session';
import { joinAdjacentCues, jitterPrior, jitterFeatures, addSyntheticCuts } from './augment';
import type { PaperExample } from './examples';
import type { PaperConfig } from './model';
import { createQueryTokeniser } from './queries';
import type { PaperRecipe, PaperStageConfig } from './recipes';
import { toStepMask, createWindowFeeds, createInputWindow } from './input-windows';
import { getSpanMidpoint, toWindowSteps, WINDOW_ROWS } from './window';

const WORD_DROP_PROBABILITY = 0.15;
const WORD_SHUFFLE_PROBABILITY = 0.5;
const MAX_TOKENS = 48;
/** Sampling weight is proportional to duration up to this cap, so that short cues do not outnumber sentences. */
const FULL_WEIGHT_MS = 10_000;

/**
 * Returns a stage's batch sampler. With the selective loss, the second half of a batch pairs each text with the next
 * item's video, as negatives.
 */
export function createPaperBatchSampler(
  examples: PaperExample[],
  config: PaperConfig,
  recipe: PaperRecipe,
  stage: PaperStageConfig,
) {
  const tokenise = createQueryTokeniser(config);
  const maxLength = examples.reduce((max, { words }) => Math.max(max, tokenise(words).length), 0);
  const tokens = Math.min(maxLength, MAX_TOKENS);
  let total = 0;
  const cumulativeWeights = examples.map(({ target }) => (total += Math.min(getSpanDuration(target), FULL_WEIGHT_MS)));

  function sampleBatch(random: SeededRandom): InputFeeds {
    const items = Array.from({ length: recipe.batchSize }, () =>
      sampleItem(examples[lowerBound(cumulativeWeights, random.uniform(0, total))], recipe, stage, random),
    );
    const inputWindows = items.map(({ inputWindow }) => inputWindow);
    const entries = items.map((item) => item.entries);
    const feeds = stage.selectiveLoss
      ? createWindowFeeds(
          [...inputWindows, ...inputWindows.slice(1), inputWindows[0]],
          [...entries, ...entries],
          config,
        )
      : createWindowFeeds(inputWindows, entries, config);
    if (recipe.augments) jitterFeatures(feeds.features, random);
    const truth = new Float32Array(items.length * WINDOW_ROWS);
    items.forEach(({ steps }, item) => truth.set(toStepMask(steps), item * WINDOW_ROWS));
    const texts = items.map(({ words }) => tokenise(words));
    return { ...feeds, ...createTokenFeeds(texts, tokens), truth: { data: truth, shape: [items.length, WINDOW_ROWS] } };
  }
  return { tokens, sampleBatch };
}

function sampleItem(sampled: PaperExample, { augments }: PaperRecipe, stage: PaperStageConfig, random: SeededRandom) {
  const example = augments ? joinAdjacentCues(sampled, random) : sampled;
  const speed = augments ? Math.exp(random.normal(0.05, 0.2)) : 1;
  const scaleTime = ({ start, end }: Span) => ({ start: start / speed, end: end / speed });
  const target = scaleTime(example.target);
  const estimate = augments && random.nextBoolean(0.8) ? jitterPrior(target, random) : scaleTime(example.prior);
  const prior = shiftSpan(estimate, random.uniform(-1, 1) * stage.jitterMs);
  const inputWindow = createInputWindow(
    example.video,
    prior,
    getSpanMidpoint(prior) + random.uniform(-1, 1) * stage.windowJitterMs,
    speed,
  );
  const steps = target.end > inputWindow.start ? toWindowSteps(target, inputWindow.start) : { start: 0, end: 0 };
  const words = stage.perturbsText ? perturbWords(example.words, random) : example.words;
  if (!augments) return { inputWindow, steps, words, entries: example.entries };
  // Another signer's subtitles may be in a language that neither the vocabulary nor the spotter knows.
  return {
    inputWindow: addSyntheticCuts(inputWindow, steps, random),
    steps,
    words: random.nextBoolean(0.5) ? words.map(() => '[UNK]') : words,
    entries: stage.perturbsText && random.nextBoolean(0.15) ? [] : example.entries,
  };
}

function perturbWords(words: string[], random: SeededRandom): string[] {
  const retained = words.filter(() => !random.nextBoolean(WORD_DROP_PROBABILITY));
  const result = retained.length > 0 ? retained : words;
  return random.nextBoolean(WORD_SHUFFLE_PROBABILITY) ? random.toShuffled(result) : result;
}
