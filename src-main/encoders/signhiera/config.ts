import { z } from 'zod';

/** Spatial stride and kernel size of the patch embedding, in pixels. */
export const TOKEN_STRIDE = 4;
export const TOKEN_KERNEL_SIZE = 7;
/** Temporal stride and kernel size of the patch embedding: a token covers its two frames and the previous one. */
export const FRAMES_PER_STEP = 2;
export const TOKEN_FRAMES = 3;
export const MLP_RATIO = 4;

const boundedInt = (max: number) => z.int().positive().max(max);

export const hieraConfigSchema = z
  .object({
    /** A window is this many square frames, `frameMs` apart. */
    frames: boundedInt(128).multipleOf(2 * FRAMES_PER_STEP),
    frameMs: boundedInt(1000).min(10),
    side: boundedInt(224),
    /** Embedding dimension of the first stage, which has one head. Each later stage doubles both. */
    width: boundedInt(256),
    /** The blocks of each stage. */
    stages: z.array(boundedInt(64)).min(3).max(4),
    /** For pretraining. */
    decoder: z.object({ width: boundedInt(1024), heads: boundedInt(16), blocks: boundedInt(16) }),
  })
  .refine(({ side, stages }) => side % (TOKEN_STRIDE * 2 ** (stages.length - 1)) === 0);

export type HieraConfig = z.infer<typeof hieraConfigSchema>;

export const HIERA_CONFIGS = {
  paper: {
    frames: 128,
    frameMs: 80,
    side: 224,
    width: 96,
    stages: [2, 3, 16, 3],
    decoder: { width: 512, heads: 8, blocks: 8 },
  },
  compact: {
    frames: 24,
    frameMs: 160,
    side: 64,
    width: 32,
    stages: [1, 1, 3],
    decoder: { width: 64, heads: 1, blocks: 1 },
  },
} satisfies Record<string, HieraConfig>;

/**
 * A mask unit is the square region of one time step that pooling reduces to one token. Units are indexed by (step, y,
 * x).
 */
export function getMaskUnitLayout({ stages, side, frames }: HieraConfig) {
  const tokensPerSide = 2 ** (stages.length - 1);
  const pixels = TOKEN_STRIDE * tokensPerSide;
  const unitsPerSide = side / pixels;
  const steps = frames / FRAMES_PER_STEP;
  return {
    tokensPerSide,
    pixels,
    /** Unit size including the top and left margins that the patch embedding's kernel covers. */
    paddedPixels: pixels + TOKEN_KERNEL_SIZE - TOKEN_STRIDE,
    unitsPerSide,
    unitsPerStep: unitsPerSide ** 2,
    steps,
    count: steps * unitsPerSide ** 2,
  };
}

export const getHieraFeatureDim = ({ width, stages }: HieraConfig): number => width * 2 ** (stages.length - 1);

export interface HieraBlockConfig {
  width: number;
  heads: number;
  /** True for the first block of a later stage, which halves the resolution and doubles `width`. */
  hasPooling: boolean;
  /** It attends within each mask unit. */
  isLocal: boolean;
  endsStage: boolean;
}

const LOCAL_STAGES = 2;

export const getHieraBlockConfigs = ({ width, stages }: HieraConfig): HieraBlockConfig[] =>
  stages.flatMap((blocks, stage) =>
    Array.from({ length: blocks }, (_, index) => {
      const hasPooling = stage > 0 && index === 0;
      const isLocal = stage - Number(hasPooling) < LOCAL_STAGES;
      return { width: width * 2 ** stage, heads: 2 ** stage, hasPooling, isLocal, endsStage: index === blocks - 1 };
    }),
  );
