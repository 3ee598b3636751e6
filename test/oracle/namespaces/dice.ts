import { randomNumbers } from '../mutator.js';

/** Repeatable choices. */
export class Dice {
  private readonly numbers: Iterator<number>;

  constructor(seed: number) {
    this.numbers = randomNumbers(seed);
  }

  between(least: number, most: number): number {
    return least + (this.numbers.next().value % (most - least + 1));
  }

  chance(percent: number): boolean {
    return this.between(1, 100) <= percent;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)]!;
  }

  /** Gives `undefined` the rest of the time, which JSON leaves out. */
  maybe<T>(percent: number, value: T): T | undefined {
    return this.chance(percent) ? value : undefined;
  }

  several<T>(least: number, most: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.between(least, most) }, (_, index) => make(index));
  }

  /** Different ones, in their order. */
  some<T>(least: number, most: number, choices: readonly T[]): T[] {
    const left = [...choices];
    const count = this.between(least, most);
    while (left.length > count) left.splice(this.between(0, left.length - 1), 1);
    return left;
  }
}
