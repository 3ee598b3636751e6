import { describe, expect, it } from 'vitest';
import { objectsUnder } from '../../scripts/generate/objects.js';
import { descriptionOf } from '../descriptions/index.js';
import { definitions, hasField, newestKubernetes, releases } from '../index.js';

describe('the definitions', () => {
  it('store one served version of a kind in each release that has it', () => {
    for (const release of releases) {
      const served = definitions.filter((definition) => definition.served.includes(release));
      const stored = definitions.filter((definition) => definition.stored.includes(release));
      expect(stored.map(({ kind }) => kind)).toEqual([...new Set(served.map(({ kind }) => kind))]);
      expect(served).toEqual(expect.arrayContaining(stored));
    }
  });

  it('run each version natively in some release that serves it', () => {
    for (const { native, served } of definitions.filter(({ kind }) => kind !== 'RolloutPlan')) {
      expect(native).not.toEqual([]);
      expect(served).toEqual(expect.arrayContaining([...native]));
    }
  });

  it('describe every field that exists today', () => {
    const target = { openyurt: 'embedded', kubernetes: newestKubernetes } as const;
    const undescribed = objectsUnder(definitions.map(({ shape }) => shape))
      .filter(({ name }) => name !== 'ClaimSource')
      .flatMap((shape) =>
        [...shape.fields]
          .filter(([name, field]) => hasField(field, target) && !descriptionOf(shape, name))
          .map(([name]) => `${shape.name}.${name}`),
      );
    expect(undescribed).toEqual([]);
  });
});
