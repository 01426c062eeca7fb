// Downloads BERT as a user does, and compares its outputs with those recorded from the transformers library.
import assert from 'node:assert/strict';
import { buildBert } from '../../src-main/encoders/bert/network';
import { createWordPieceEncoder } from '../../src-main/encoders/bert/pretrained';
import { createTokenFeeds, addTokenInputs } from '../../src-main/encoders/text/tokens';
import { BERT_MODEL_NAME } from '../../src-main/models/catalogue';
import { addModel } from '../../src-main/models/add-model';
import { loadModel } from '../../src-main/models/library';
import { openInferenceSession } from '../../src-main/nn/inference';
import { DYNAMIC } from '../../src-main/nn/ops';
import { hasModel } from '../../src-main/store/model-library';
import recorded from '../fixtures/paper/bert.json';

if (!hasModel(BERT_MODEL_NAME)) await addModel(BERT_MODEL_NAME);
const { config, weights } = (await loadModel(BERT_MODEL_NAME)).parts.bert;
const session = await openInferenceSession(
  (net) => ({ states: buildBert(net, addTokenInputs(net, DYNAMIC, DYNAMIC), config.size) }),
  weights,
);
const tokenise = createWordPieceEncoder(config.vocabulary);

for (const { text, ids, hidden } of recorded.cases) {
  assert.deepEqual(tokenise(text), ids.slice(1, -1));
  const { data } = (await session.run(createTokenFeeds([ids], 32))).states;
  const maxError = Math.max(...hidden.map((value, index) => Math.abs(value - data[index * recorded.everyNthChannel])));
  console.log(`${JSON.stringify(text)}: the same ${ids.length} tokens, states within ${maxError.toExponential(1)}`);
  assert.ok(maxError < 1e-3);
}
