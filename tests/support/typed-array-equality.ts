import { isDeepStrictEqual } from 'node:util';
import { expect } from 'vitest';

// `toEqual` compares typed arrays one element at a time, which takes seconds for a model or an image. Arrays that are
// not identical still go through that comparison.
expect.addEqualityTesters([(a, b) => (ArrayBuffer.isView(a) && isDeepStrictEqual(a, b)) || undefined]);
