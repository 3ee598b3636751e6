import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createScope } from '@yurt-toolkit/core/kinds';
import { expect, test } from 'vitest';
import { disk, readSettingsFile, readTextFile } from './disk/index.js';
import { diagnoseOutcome, ProjectSettings, Repository } from './index.js';

const top = fileURLToPath(new URL('../../../examples/gitops', import.meta.url));
const patch = join(top, 'overlays/production/memory.yaml');

function example(unsaved: Record<string, string> = {}): Repository {
  const fileSystem = { ...disk, read: (path: string) => unsaved[path] ?? disk.read(path) };
  const settings = new ProjectSettings(readSettingsFile);
  return new Repository({ fileSystem, settings, tops: [top], nameOf: (path) => path });
}

test.each([
  ['base/checkout.yaml', 'resource', 2],
  ['base/kustomization.yaml', 'kustomization', 2],
  ['overlays/production/canary.yaml', 'patch', 1],
  ['components/openyurt/openapi.json', 'data', 0],
  ['charts/price-display/values.yaml', 'data', 0],
  ['charts/price-display/templates/set.yaml', 'template', 0],
  ['clusters/staging/shops.yaml', 'manifest', 0],
])('%s has the role %s, in %i overlays', (file, role, overlays) => {
  expect(example().roleOf(join(top, file))).toBe(role);
  expect(example().overlaysOf(join(top, file))).toHaveLength(overlays);
});

test('unsaved text decides roles', () => {
  const kustomization = join(top, 'overlays/production/kustomization.yaml');
  expect(example({ [kustomization]: 'resources: [../../base]' }).roleOf(patch)).toBe('manifest');
});

test('an unsaved patch is checked without a build', () => {
  const text = readTextFile(patch).text.replace('limits', 'limts');
  const found = example({ [patch]: text })
    .overlaysOf(patch)
    .flatMap((overlay) => diagnoseOutcome({ overlay }, { scope: createScope([]) }));
  expect(found).toMatchObject([{ rule: 'unknown-field', fix: { title: 'Rename to "limits"' } }]);
});
