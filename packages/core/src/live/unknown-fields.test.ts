import { describe, expect, it } from 'vitest';
import type { RenderedObject } from '../kinds/index.js';
import { unknownFieldsOf } from './unknown-fields.js';

describe('a field that stands beside the place which it was meant for', () => {
  const labels = { app: 'web' };

  function findingsWith(stray: object) {
    const containers = [{ name: 'web', image: 'nginx' }];
    const template = { metadata: { labels }, spec: { containers } };
    const spec = { serviceName: 'web', selector: { matchLabels: labels }, template, ...stray };
    const rendered = {
      object: { apiVersion: 'apps/v1', kind: 'StatefulSet', metadata: { name: 'web' }, spec },
      originOf: (path) => ({ source: 'resource', path: ['workloadTemplate', ...path] }),
    } as RenderedObject;
    return unknownFieldsOf(rendered, { openyurt: 'embedded', kubernetes: 34 }).findings;
  }

  it('holds nothing back if that place says the same', () => {
    expect(findingsWith({ matchLabels: labels })).toEqual([]);
  });

  it('holds the workload back if it says something else', () => {
    expect(findingsWith({ matchLabels: { app: 'other' } })).toMatchObject([
      { path: ['spec', 'matchLabels'] },
    ]);
  });
});
