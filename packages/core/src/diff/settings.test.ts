import { expect, test } from 'vitest';
import { readsOnlyAtStart } from './settings.js';

const name = 'prices';
const variable = (key) => ({ env: [{ name: 'A', valueFrom: { secretKeyRef: { name, key } } }] });
const mount = (subPath?) => ({ volumeMounts: [{ name: 'v', mountPath: '/v', subPath }] });
const whole = { secret: { secretName: name } };
const items = [{ key: 'tea', path: 'drinks/tea.txt' }];

test.each([
  [true, 'all variables', { envFrom: [{ secretRef: { name, optional: true } }] }, {}],
  [false, 'a ConfigMap of that name', { envFrom: [{ configMapRef: { name } }] }, {}],
  [true, 'the changed variable', variable('tea'), {}],
  [false, 'another variable', variable('milk'), {}],
  [false, 'a whole mount', mount(), whole],
  [true, 'the changed file', mount('tea'), whole],
  [false, 'another file', mount('milk'), whole],
  [
    true,
    'a projected folder',
    mount('drinks'),
    { projected: { sources: [{ secret: { name, items } }] } },
  ],
])('%s for %s', (expected, _, container, volume) => {
  const spec = { containers: [container], volumes: [{ name: 'v', ...volume }] };
  const changed = { kind: 'Secret', name, keys: new Set(['tea']) } as const;
  expect(readsOnlyAtStart({ spec: { template: { spec } } } as never, changed)).toBe(expected);
});
