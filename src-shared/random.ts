/**
 * Seeded pseudorandom number generator (sfc32). Each sequence of `seeds`, such as a run's and a step's, selects an
 * independent stream.
 */
export class SeededRandom {
  private a = 0x9e3779b9 | 0;
  private b = 0x243f6a88;
  private c = 0x6a09e667;
  private counter = 1;

  constructor(...seeds: (number | string)[]) {
    for (const character of seeds.join('\n')) {
      this.a ^= character.charCodeAt(0);
      this.next();
      this.next();
    }
    for (let round = 0; round < 12; round++) this.next();
  }

  /** Uniform in [0, 1). */
  next(): number {
    const result = (this.a + this.b + this.counter++) | 0;
    this.a = this.b ^ (this.b >>> 9);
    this.b = (this.c + (this.c << 3)) | 0;
    this.c = (((this.c << 21) | (this.c >>> 11)) + result) | 0;
    return (result >>> 0) / 2 ** 32;
  }

  uniform(low: number, high: number): number {
    return low + (high - low) * this.next();
  }

  /** Uniform integer in [0, count). */
  nextInt(count: number): number {
    return Math.floor(this.next() * count);
  }

  nextBoolean(probability: number): boolean {
    return this.next() < probability;
  }

  normal(mean = 0, stdDev = 1): number {
    return mean + stdDev * Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  pick<T>(items: ArrayLike<T>): T {
    return items[this.nextInt(items.length)];
  }

  toShuffled<T>(items: Iterable<T>): T[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = this.nextInt(last + 1);
      [result[last], result[other]] = [result[other], result[last]];
    }
    return result;
  }
}
