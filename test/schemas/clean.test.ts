import { checkStructure } from '@yurt-toolkit/core/schema';
import {
  definitions,
  hasField,
  isClean,
  isRequired,
  type ObjectShape,
  releases,
  type ScalarShape,
  type Shape,
  type Target,
} from '@yurt-toolkit/schemas';
import fc from 'fast-check';
import { expect, it } from 'vitest';

const targets = fc.record({
  openyurt: fc.constantFrom(...releases, 'embedded'),
  kubernetes: fc.integer({ min: 18, max: 34 }),
});
const oddValues = [null, '', 'a b', true, -1, 1.5, 2 ** 31, 2 ** 64, [], [null], {}, { odd: 1 }];

/** Makes values of a shape, and spoils each part with the given chance. */
class Writer {
  constructor(
    private readonly random: () => number,
    private readonly target: Target,
    private readonly faultRate: number,
  ) {}

  write(shape: Shape): unknown {
    if (this.spoils()) return this.pick(oddValues);
    switch (shape.type) {
      case 'object':
        return this.object(shape);
      case 'array':
        return [this.write(shape.items)];
      case 'map':
        return { key: this.write(shape.values) };
      case 'any':
        return { anything: this.pick(oddValues) };
      default:
        return this.scalar(shape);
    }
  }

  private object({ fields }: ObjectShape): object {
    const written = [...fields].filter(([name, field]) => {
      if (isRequired(field, this.target)) return !this.spoils();
      if (!hasField(field, this.target)) return this.random() < this.faultRate * 10;
      return name === 'spec' || this.random() < 0.4;
    });
    return Object.fromEntries(written.map(([name, field]) => [name, this.write(field.shape)]));
  }

  private scalar(shape: ScalarShape): unknown {
    if (shape.format === 'date-time') return '2025-01-31T08:00:00Z';
    if (shape.type === 'string') return this.pick(shape.enum ?? ['word']);
    if (shape.type === 'boolean') return true;
    return shape.type === 'integer' ? 3 : this.pick([3, '3']);
  }

  private spoils(): boolean {
    return this.random() < this.faultRate;
  }

  private pick<T>(values: readonly T[]): T {
    return values[Math.floor(this.random() * values.length)]!;
  }
}

function manifests(faultRate: number) {
  const randomness = fc.infiniteStream(fc.noBias(fc.nat({ max: 9999 })));
  return fc
    .tuple(fc.constantFrom(...definitions), targets, randomness)
    .map(([definition, target, numbers]) => {
      const writer = new Writer(() => numbers.next().value / 10_000, target, faultRate);
      return { definition, target, value: writer.write(definition.shape) };
    });
}

const runs = { seed: 1, numRuns: 2000 };

it('calls every well-formed manifest clean', () => {
  const isAccepted = fc.property(manifests(0), ({ definition, value, target }) =>
    isClean(definition, value, target),
  );
  fc.assert(isAccepted, runs);
});

it('calls a manifest clean only if the structure check finds and changes nothing', () => {
  const verdicts = { true: 0, false: 0 };
  const agrees = fc.property(manifests(0.02), ({ definition, value, target }) => {
    const clean = isClean(definition, value, target);
    verdicts[`${clean}`]++;
    if (!clean) return;
    const checked = checkStructure(value, definition.shape, target, definition);
    expect(checked.findings).toEqual([]);
    expect(checked.value).toEqual(value);
    expect(checked.sound).toBe(true);
  });
  fc.assert(agrees, runs);
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(runs.numRuns / 4);
});
