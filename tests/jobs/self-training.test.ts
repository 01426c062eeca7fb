import { expect, test } from 'vitest';
import { NeuralAligner } from '../../src-main/align/neural-aligner';
import { createPaperModel } from '../../src-main/align/paper-inputs';
import { createPrototypeLexicon } from '../../src-main/align/signs/model';
import { addPseudoLabels } from '../../src-main/jobs/train/pseudo-labels';
import { trainAlignerParts } from '../../src-main/jobs/train/train-parts';
import { createToySigning, getStartHitRate, TOY_WORDS } from '../support/toy-signer';

const removeGroundTruth = ({ video, cues }) => ({ video, cues: cues.map(({ text, prior }) => ({ text, prior })) });

test('speech-timed subtitles alone train sentence edges and signs from scratch', async () => {
  const card = { name: 'toy', terms: '', languages: [], sources: [] };
  const initialModel = { ...card, parts: { paper: await createPaperModel() } };
  const dataset = [removeGroundTruth(createToySigning(1, 40))];
  const { parts } = await trainAlignerParts(initialModel, dataset, { effort: 0.06, device: 'cpu', threads: 1 });
  const aligner = new NeuralAligner({ ...card, parts }, 'cpu');

  const { video, cues } = createToySigning(2);
  expect(getStartHitRate((await aligner.computeBoundaryLogits(video)).start, cues)).toBeGreaterThan(0.75);
  const lexicon = createPrototypeLexicon(parts.signs);
  const learnedWords = TOY_WORDS.filter((word) => lexicon.findEntry(word));
  expect(learnedWords.length).toBeGreaterThanOrEqual(3);
  for (const word of learnedWords) {
    const [{ start, end }] = await aligner.getVideoWords(video).spotWord(word);
    expect(cues.find(({ truth }) => truth.start < end && start < truth.end).text).toContain(word);
  }
  expect(await aligner.spotGlosses(video)).toBeUndefined();
});

test('pseudo-labels replace no ground truth, and skip cues below the confidence threshold', async () => {
  const annotated = createToySigning(3, 8);
  const dataset = [annotated, removeGroundTruth(annotated)];
  const countLabels = ({ cues }) => cues.filter(({ truth }) => truth).length;
  const labelled = await addPseudoLabels(dataset, undefined, {});
  expect(labelled[0]).toBe(annotated);
  expect(countLabels(labelled[1])).toBeGreaterThan(4);
  expect((await addPseudoLabels(dataset, undefined, { confidenceThreshold: 1 })).map(countLabels)).toEqual([8, 0]);
});
