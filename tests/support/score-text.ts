import { createDecoderFeeds, createKvCache, packMemories } from '../../src-main/translate/text/decoder-feeds';

/** The teacher-forced log probability of each of `ids`, from the generator's own decoder steps. */
export async function scoreTokenIds(generator, features, ids) {
  const { config, embeddings, decoder } = generator;
  const state = {
    memory: packMemories([await generator.runEncoder(features)]),
    cache: createKvCache(config),
    embeddings,
  };
  const logProbs = [];
  let slots = [];
  for (const [position, id] of ids.entries()) {
    const token = { id: ids[position - 1] ?? config.tokeniser.startId, slots, inputIndex: 0 };
    const outputs = await decoder.run(createDecoderFeeds(state, [token], config.network.vocabulary));
    [slots] = state.cache.appendTokens([slots], outputs);
    logProbs.push(outputs.topLogProbs.data[outputs.topIds.data.indexOf(id)]);
  }
  return logProbs;
}
