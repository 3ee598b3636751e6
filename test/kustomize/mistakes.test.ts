// What kustomize does to a YurtAppSet, planted in a copy of examples/gitops.
import { describe, expect, it } from 'vitest';
import { filesOf, readRuleFixtures } from '../../scripts/rule-fixtures.js';
import {
  base,
  lacksKustomize,
  memory,
  patchHead,
  production,
  staging,
  TestRepository,
} from './repository.js';

const tweakPatch = `${patchHead}spec:
  workload:
    workloadTweaks:
      - pools: [lab]
        tweaks:
          replicas: 2
`;

/** The example without the component that teaches kustomize, and without what relies on it. */
function untaught(): TestRepository {
  return TestRepository.example()
    .replace('base/kustomization.yaml', /^components:\n.*\n/m, '')
    .append('base/kustomization.yaml', 'generatorOptions:\n  disableNameSuffixHash: true\n')
    .replace(
      staging,
      'behavior: merge',
      'behavior: merge\n    options: { disableNameSuffixHash: true }',
    )
    .replace(staging, 'includeSelectors: true', 'includeSelectors: false')
    .replace(production, 'includeSelectors: true', 'includeSelectors: false')
    .replace(production, '  - path: memory.yaml\n', '')
    .write(memory, '');
}

describe.skipIf(lacksKustomize())('mistakes that the API server accepts', () => {
  it('are absent from the example, with and without the component', async () => {
    expect(await TestRepository.example().places()).toEqual([]);
    expect(await untaught().places()).toEqual([]);
  });

  it('a merge patch that sets an image erases the rest of the container', async () => {
    const patch = TestRepository.example()
      .replace(memory, /resources:[^]*/, 'image: registry.example.com/checkout:3\n')
      .read(memory);
    const repository = untaught()
      .write(memory, patch)
      .append(production, '  - path: memory.yaml\n');
    const [finding, ...others] = await repository.findings();
    expect(`${finding?.file}:${finding?.line}`).toBe(repository.at(memory, 'containers:'));
    expect(finding).toMatchObject({ rule: 'patch-replaces-list', severity: 'warning' });
    expect(finding?.message).toMatch(/ports, env, envFrom, readinessProbe and resources of "web"/);
    expect(others).toEqual([]);
    expect(await repository.findings([memory])).toEqual([finding]);
    expect(await repository.findings(['-k', 'overlays/production'])).toEqual([finding]);
  });

  it('a merge patch that adds a tweak erases the others, component or not', async () => {
    const file = 'overlays/staging/tweak.yaml';
    const repository = TestRepository.example()
      .write(file, tweakPatch)
      .append(staging, 'patchesStrategicMerge:\n  - tweak.yaml\n');
    const found = [`${repository.at(file, 'workloadTweaks')} patch-replaces-list`];
    expect(await repository.places()).toEqual(found);
    repository.append(file, /^ +- nodepoolSelector[^]*/m.exec(repository.read(base))![0]);
    expect(await repository.places()).toEqual([]);
  });

  it('a generator renames a ConfigMap that the template names', async () => {
    const repository = untaught().replace('base/kustomization.yaml', /generatorOptions[^]*/, '');
    repository.replace(staging, /\n +options.*/, '');
    const findings = await repository.findings();
    expect(findings.map(({ file, line }) => `${file}:${line}`)).toEqual([
      repository.at(base, 'name: checkout-settings'),
    ]);
    expect(findings[0]).toMatchObject({
      rule: 'renamed-reference',
      overlays: ['overlays/production', 'overlays/staging'],
    });
  });

  it('a prefix renames it too, in that overlay alone', async () => {
    const repository = untaught().append(staging, 'namePrefix: s-\n');
    expect(await repository.findings()).toMatchObject([
      { file: base, rule: 'renamed-reference', overlays: ['overlays/staging'] },
    ]);
  });

  it('common labels reach the selector of the Service, but not the pods', async () => {
    const repository = untaught().append(staging, 'commonLabels:\n  team: tills\n');
    expect(await repository.places()).toEqual([
      `${repository.at(staging, 'team:')} labels-miss-pods`,
    ]);
    repository.replace(staging, 'team: tills', 'team: tills # yurt-ignore: labels-miss-pods');
    expect(await repository.places()).toEqual([]);
  });

  it('a directive in a list that is not merged ends up in the output', async () => {
    const file = 'overlays/staging/tweak.yaml';
    const repository = TestRepository.example()
      .write(file, `${tweakPatch}      - $patch: replace\n`)
      .append(staging, 'patches:\n  - path: tweak.yaml\n');
    expect(await repository.places()).toEqual([`${repository.at(file, '$patch')} unknown-field`]);
  });
});

const fixtures = Object.entries(readRuleFixtures()).filter(([, { wrong }]) => filesOf(wrong).size);

describe.skipIf(lacksKustomize())('fixtures of several files', () => {
  function findingsIn(example: string) {
    const files = [...filesOf(example)].map(([path, { text }]) => [path, text] as const);
    return new TestRepository(Object.fromEntries(files)).findings();
  }

  it.each(fixtures)(
    '%s is found at its marks, and not in the right example',
    async (rule, fixture) => {
      const files = filesOf(fixture.wrong);
      const found = await findingsIn(fixture.wrong);
      expect(
        found.map((one) => `${files.get(one.file)!.firstLine + one.line - 1} ${one.rule}`),
      ).toEqual(fixture.lines.map((line) => `${line} ${rule}`));
      expect(await findingsIn(fixture.right)).toEqual([]);
    },
  );
});
