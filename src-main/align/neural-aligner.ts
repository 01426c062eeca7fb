import { stat } from 'node:fs/promises';
import type { CueToAlign } from '../../src-shared/alignment';
import type { DeviceOption } from '../../src-shared/device';
import { UserError } from '../../src-shared/errors';
import type { JobControl } from '../../src-shared/progress';
import {
  openBoundaryDetector,
  BOUNDARY_OUTPUTS,
  parseBoundaryModel,
  type BoundaryDetector,
} from './boundaries/network';
import type { AlignmentMethod } from './episode-aligner';
import type { BoundaryScores } from './evidence/evidence';
import { createLearnedEdgeEvidence, toBoundarySignal } from './evidence/learned-boundaries';
import { PaperCurveEvidence } from './evidence/paper-curves';
import type { SentenceWordEvidence } from './evidence/words';
import { PaperNetwork } from './paper/curves';
import { createPaperMethod } from './paper/method';
import { parsePaperModel, type PaperVideo } from './paper/model';
import { WordOdds } from './paper/word-odds';
import { parseSignPrototypeModel } from './signs/model';
import type { TrackedVideo } from './tracked-video';
import { createChainMethod } from './chain-method';
import { hasVocabulary } from '../encoders/words/network';
import { spotGlosses, type SpottedGlosses } from '../encoders/words/spot-glosses';
import { ACTIVITY_THRESHOLD } from './phrases';
import { WordSpotter } from '../encoders/words/spotter';
import { tagWords } from '../encoders/text/tagger';
import type { ModelPart, SigncueModel } from '../nn/model-file';
import { EvidenceCache } from '../store/evidence-cache';
import { computeFingerprint } from '../store/fingerprint';
import { findModel, loadAligner } from '../models/library';
import { loadPaperVideo } from './paper-inputs';
import { hasEnglishPassage, VideoWords, type EvidenceCacheOpener } from './video-words';

/** The evidence of a shorter video is cheap to recompute, so it is not cached on disk. */
const MIN_CACHED_DURATION_MS = 180_000;

/** With a `landmarksKey`, the network outputs for these landmarks are cached on disk. */
type KeyedVideo = TrackedVideo & { landmarksKey?: string };

export type TrackedVideoFile = KeyedVideo & { path: string };

export const attachWordOdds = (video: PaperVideo, words: SentenceWordEvidence | undefined): PaperVideo => ({
  ...video,
  wordOdds: words && new WordOdds(words.lexicon, words.posteriors),
});

/** An aligner model's networks. Each is loaded lazily and reused across videos. */
export class NeuralAligner {
  private static lastLoaded?: { key: string; aligner: Promise<NeuralAligner> };
  private spotter?: Promise<WordSpotter>;
  private boundaryFinder?: Promise<BoundaryDetector>;
  private paperNetwork?: Promise<PaperNetwork>;

  constructor(
    readonly model: SigncueModel,
    private readonly device: DeviceOption = 'auto',
    private readonly modelKey?: string,
  ) {}

  /** Caches the most recently loaded model, for the next video of a batch. */
  static async load({ model, device }: { model?: string; device?: DeviceOption }): Promise<NeuralAligner> {
    const path = await findModel(model);
    const key = JSON.stringify([path, (await stat(path)).mtimeMs, device]);
    const load = async () => new NeuralAligner(await loadAligner(path), device, await computeFingerprint(path));
    if (this.lastLoaded?.key !== key) this.lastLoaded = { key, aligner: load() };
    return this.lastLoaded.aligner;
  }

  /** False if the model reads the video's frames too. */
  get usesOnlyLandmarks(): boolean {
    return ['motion', 'landmarks'].includes(parsePaperModel(this.model.parts.paper, this.model.name).config.features);
  }

  /** Loads what `createMethod` needs to align `texts`. None of it depends on the video, so it can overlap tracking. */
  async preload(texts: string[] = []): Promise<void> {
    await this.getPaperNetwork();
    const { words, boundaries } = this.model.parts;
    if (boundaries) await this.getBoundaryDetector();
    if (!words || !hasEnglishPassage(texts)) return;
    await this.getSpotter(words);
    tagWords(texts[0]);
  }

  /** Undefined for a model without a word spotter. */
  getVideoWords(video: KeyedVideo, openCache = this.createCacheOpener(video)): VideoWords | undefined {
    const { words, signs } = this.model.parts;
    if (!words) return undefined;
    const openSpotter = () => this.getSpotter(words);
    return new VideoWords(video, openSpotter, openCache, signs && parseSignPrototypeModel(signs, this.model.name));
  }

  async createMethod(name: 'best' | 'paper', video: TrackedVideoFile, control?: JobControl): Promise<AlignmentMethod> {
    const { model, device } = this;
    const paper = parsePaperModel(model.parts.paper, model.name);
    const network = await this.getPaperNetwork();
    // Other features can change while the landmarks stay the same.
    const openCache = this.createCacheOpener(this.usesOnlyLandmarks ? video : { ...video, landmarksKey: undefined });
    const sentenceCache = await openCache('sentences');
    const { features, shape } = await (
      await openCache('features')
    ).getOrCompute(['features', 'shape'], async () => {
      const { data, shape } = (await loadPaperVideo(paper, video, { device }, control)).features;
      return { features: data, shape: Float32Array.from(shape) };
    });
    const paperVideo = { durationMs: video.durationMs, features: { data: features, shape: [...shape] } };
    const videoWords = this.getVideoWords(video, openCache);
    const spotWord: AlignmentMethod['spotWord'] = (word) =>
      videoWords?.spotWord(word) ?? Promise.reject(new UserError(`The model ${model.name} knows no signs.`));
    if (name === 'paper') {
      const getVideo = async (episode: CueToAlign[]) =>
        attachWordOdds(paperVideo, (await videoWords?.selectApplicable(episode))?.asl);
      let method: Pick<AlignmentMethod, 'alignCues'> | undefined;
      const alignCues: AlignmentMethod['alignCues'] = async (cues, episode) => {
        if (!method || cues === episode) method = createPaperMethod(network, await getVideo(episode));
        return method.alignCues(cues, episode);
      };
      return { alignCues, spotWord };
    }

    const logits = await this.computeBoundaryLogits(video);
    const learnedEdges = logits ? [{ evidence: createLearnedEdgeEvidence(logits) }] : [];
    const curvesByWords = new Map<SentenceWordEvidence | undefined, PaperCurveEvidence>();
    const chain = createChainMethod(video, {
      boundarySignals: logits ? [toBoundarySignal(logits)] : [],
      getLexicons: async (texts) =>
        Object.values((await videoWords?.getCandidates(texts)) ?? {}).filter((words) => !!words),
      isSignersLexicon: async ({ name }) =>
        name === 'asl' && (await this.spotGlosses(video, {}, videoWords))?.isAsl === true,
      // The networks' own scores are trusted only for signing like that which they trained on, as known signs indicate.
      getProviders: (lexicons) => {
        if (lexicons.length === 0) return [];
        const asl = lexicons.find(({ name }) => name === 'asl');
        if (!curvesByWords.has(asl))
          curvesByWords.set(asl, new PaperCurveEvidence(network, attachWordOdds(paperVideo, asl), sentenceCache));
        return [...lexicons, ...learnedEdges, curvesByWords.get(asl) as PaperCurveEvidence];
      },
    });
    return {
      ...chain,
      async alignCues(cues, episode, options) {
        const result = await chain.alignCues(cues, episode, options);
        if (cues === episode) await sentenceCache.save();
        return result;
      },
      spotWord,
    };
  }

  /** The ASL signs that are seen with no text to go by. Undefined for a model whose word spotter is missing or knows no words. */
  async spotGlosses(
    video: TrackedVideo,
    options: JobControl & { minConfidence?: number } = {},
    videoWords = this.getVideoWords(video),
  ): Promise<SpottedGlosses | undefined> {
    if (!hasVocabulary(this.model.parts.words)) return undefined;
    const spotted = await videoWords?.getAslWords();
    const isSigning = (step: number) => video.motion.activity[step] > ACTIVITY_THRESHOLD;
    return spotted && spotGlosses(this.model.parts.words, spotted.posteriors.embeddings, isSigning, options);
  }

  /** The boundary network's logits. Undefined for a model without one. */
  async computeBoundaryLogits(video: KeyedVideo): Promise<BoundaryScores | undefined> {
    if (!this.model.parts.boundaries) return undefined;
    const cache = await this.createCacheOpener(video)('boundaries');
    return cache.getOrCompute(BOUNDARY_OUTPUTS, async () => (await this.getBoundaryDetector())(video.poses));
  }

  private getPaperNetwork(): Promise<PaperNetwork> {
    const { model, device } = this;
    return (this.paperNetwork ??= PaperNetwork.open(parsePaperModel(model.parts.paper, model.name), { device }));
  }

  private getBoundaryDetector(): Promise<BoundaryDetector> {
    const { parts, name } = this.model;
    return (this.boundaryFinder ??= openBoundaryDetector(parseBoundaryModel(parts.boundaries, name)));
  }

  private getSpotter(words: ModelPart): Promise<WordSpotter> {
    return (this.spotter ??= WordSpotter.open(words));
  }

  private createCacheOpener({ landmarksKey, durationMs }: KeyedVideo): EvidenceCacheOpener {
    const { modelKey } = this;
    const caches: Record<string, Promise<EvidenceCache>> = {};
    const isPersistent = landmarksKey && modelKey && durationMs >= MIN_CACHED_DURATION_MS;
    return (part) =>
      (caches[part] ??= isPersistent
        ? EvidenceCache.open(landmarksKey, [modelKey, part])
        : Promise.resolve(new EvidenceCache()));
  }
}
