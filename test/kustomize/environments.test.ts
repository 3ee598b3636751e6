import { describe, expect, it } from 'vitest';
import { pool } from '../cli/manifests.js';
import { appSet, lacksKustomize, TestRepository } from './repository.js';

const overlay = (...resources: string[]) => `resources: [${resources.join(', ')}]\n`;

const everywhere = (name: string) => appSet('', name).replace('pools: []', 'nodepoolSelector: {}');

/** Each workload of `render -R`, as `set-pool`. */
async function rendered(repository: TestRepository): Promise<string[]> {
  const { status, stdout, stderr } = await repository.run(['render', '-R', '.', '-o', 'json']);
  expect(status, stderr).toBe(0);
  expect(stderr).not.toContain('warning');
  const { items } = JSON.parse(stdout) as { items: { metadata: Record<string, string> }[] };
  const names = items.map(({ metadata }) => metadata.name ?? metadata.generateName);
  return names.map((name) => name.split('-').slice(0, 2).join('-')).sort();
}

describe('plain folders', () => {
  const twoEnvironments = {
    'envs/prod/pools.yaml': pool('porto'),
    'envs/prod/set.yaml': appSet('porto'),
    'envs/staging/pools.yaml': pool('lab'),
    'envs/staging/set.yaml': appSet('lab'),
  };

  it('may use one name twice, as may an export, while one folder may not', async () => {
    const exported = appSet('porto').replace('  name: web\n', '  name: web\n  uid: 6f1c\n');
    const repository = new TestRepository({ ...twoEnvironments, 'envs/prod/live.yaml': exported });
    expect(await repository.places()).toEqual([]);
    repository.write('envs/prod/twin.yaml', appSet('porto'));
    expect(await repository.places()).toEqual(['envs/prod/twin.yaml:4 duplicate-resource']);
  });

  it('may not use one name in two files that are named, unless they are alternatives', async () => {
    const repository = new TestRepository({
      ...twoEnvironments,
      'north/set.yaml': appSet('porto'),
      'south/set.yaml': appSet('porto'),
      'north/pools.yaml': pool('porto'),
      'south/pools.yaml': pool('porto'),
    });
    const sets = ['north/set.yaml', 'south/set.yaml'];
    expect(await repository.places(sets)).toEqual(['south/set.yaml:4 duplicate-resource']);
    expect(await repository.places([...sets, 'north/pools.yaml', 'south/pools.yaml'])).toEqual([]);
    expect(await repository.places(Object.keys(twoEnvironments))).toEqual([]);
  });

  it('bring together what is checked against each other, but not alternatives', async () => {
    const admin = (name: string) => `apiVersion: iot.openyurt.io/v1beta1
kind: PlatformAdmin
metadata: { name: ${name} }
spec: { version: minnesota, nodepools: [porto] }
`;
    const repository = new TestRepository({
      'envs/prod/a/admin.yaml': admin('one'),
      'envs/prod/b/admin.yaml': admin('two'),
      'envs/qa/a/admin.yaml': admin('one'),
      'envs/qa/b/admin.yaml': admin('one'),
      'envs/uat/admin.yaml': admin('three'),
    });
    expect(await repository.findings()).toMatchObject([{ file: 'envs/prod/b/admin.yaml' }]);
  });

  it('do not see the pools of another environment', async () => {
    const repository = new TestRepository({
      ...twoEnvironments,
      'envs/prod/set.yaml': appSet('lab'),
    });
    expect(await repository.places()).toEqual(['envs/prod/set.yaml:6 missing-nodepool']);
  });

  it('keep files apart that are named for environments', async () => {
    const repository = new TestRepository({
      'pools/eu.yaml': `${pool('hub')}---\n${pool('porto')}`,
      'pools/us.yaml': pool('hub'),
      'envs/eu/set.yaml': appSet('hub, porto'),
      'envs/us/set.yaml': appSet('hub, porto'),
      'hubs/prod.yaml': pool('cloud'),
      'hubs/staging.yaml': pool('cloud'),
    });
    expect(await repository.places()).toEqual(['envs/us/set.yaml:6 missing-nodepool']);
  });

  it('take no word inside a name for an environment', async () => {
    for (const copy of ['web-stage-lights.yaml', 'web.prod.yaml', 'prod.yaml']) {
      const repository = new TestRepository({ 'web.yaml': appSet('a'), [copy]: appSet('a') });
      expect(await repository.findings()).toMatchObject([{ rule: 'duplicate-resource' }]);
    }
  });

  it.each([
    'kind: &k NodePool',
    'kind: !!str NodePool',
    'kind: >-\n  NodePool',
    'kind: # of the site\n  NodePool',
  ])('have a pool that is written %j', async (kind) => {
    const repository = new TestRepository({
      'pools.yaml': `${pool('porto')}---\n${pool('faro').replace('kind: NodePool', kind)}`,
      'named.yaml': appSet('porto, faro', 'named'),
      'all.yaml': everywhere('all'),
    });
    expect(await repository.places()).toEqual([]);
    expect(await rendered(repository)).toEqual([
      'all-faro',
      'all-porto',
      'named-faro',
      'named-porto',
    ]);
  });

  it('are rendered in the pools that they are validated in', async () => {
    const repository = new TestRepository({
      'north/pools.yaml': pool('porto'),
      'north/set.yaml': everywhere('web'),
      'south/pools.yaml': pool('faro'),
      'south/set.yaml': everywhere('web'),
    });
    expect(await repository.places()).toEqual([]);
    expect(await rendered(repository)).toEqual(['web-faro', 'web-porto']);
  });

  it('share a folder of pools', async () => {
    const repository = new TestRepository({
      'pools/all.yaml': pool('porto'),
      'apps/web/set.yaml': appSet('porto, faro'),
    });
    expect(await repository.places()).toEqual(['apps/web/set.yaml:6 missing-nodepool']);
  });

  it('bring an overrider together with its subject', async () => {
    const repository = new TestRepository({
      'daemons/web.yaml': appSet('')
        .replace('v1beta1\nkind: YurtAppSet', 'v1alpha1\nkind: YurtAppDaemon')
        .replace(
          / {2}pools.*\n {2}workload:\n/,
          '    nodepoolSelector: {}\n    selector: { matchLabels: { app: web } }\n',
        ),
      'overriders/web.yaml': `apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppOverrider
metadata: { name: web }
subject: { apiVersion: apps.openyurt.io/v1alpha1, kind: YurtAppDaemon, name: web }
entries:
  - pools: [porto]
    items:
      - image: { containerName: wbe, imageClaim: "nginx:1.28" }
`,
    });
    const found = await repository.findings(['-R', '--openyurt-version', '1.6']);
    expect(found).toMatchObject([{ file: 'overriders/web.yaml', line: 8 }]);
  });
});

describe('environments in .yurt.yaml', () => {
  const settings = `kubernetesVersion: 1.30
environments:
  - paths: [north, extras/north.yaml]
    nodepools: pools/a.yaml
    openyurtVersion: 1.4
  - paths: south
    nodepools: [pools/b.yaml]
`;
  const files = {
    '.yurt.yaml': settings,
    'pools/a.yaml': pool('porto').replace('v1beta2', 'v1beta1'),
    'pools/b.yaml': pool('faro'),
    'south/set.yaml': appSet('faro, porto'),
  };

  it('give each its pools, in a run of one file too', async () => {
    const repository = new TestRepository(files);
    for (const args of [['-R'], ['south/set.yaml']]) {
      expect(await repository.places(args)).toEqual(['south/set.yaml:6 missing-nodepool']);
    }
    expect(await repository.places(['south', '--nodepools', 'pools/a.yaml'])).toEqual([]);
  });

  it('give each its target, unless a flag gives another', async () => {
    const repository = new TestRepository({ ...files, 'north/set.yaml': appSet('porto') });
    expect(await repository.places(['north'])).toEqual(['north/set.yaml:1 version-not-served']);
    expect(await repository.places(['north', '--openyurt-version', '1.6'])).toEqual([]);
  });

  it('make one environment of several folders', async () => {
    const twins = { 'south/set.yaml': appSet('faro'), 'south/more/set.yaml': appSet('faro') };
    expect(await new TestRepository({ ...files, ...twins }).findings()).toMatchObject([
      { rule: 'duplicate-resource' },
    ]);
  });

  it('must name pools that exist', async () => {
    const repository = new TestRepository(files).replace('.yurt.yaml', 'b.yaml', 'c.yaml');
    const { status, stderr } = await repository.run(['validate', 'south']);
    expect(stderr).toContain('"nodepools" in .yurt.yaml names pools/c.yaml, which does not exist');
    expect(status).toBe(2);
  });
});

describe.skipIf(lacksKustomize())('overlays', () => {
  const apps = {
    'apps/base/kustomization.yaml': overlay('set.yaml'),
    'apps/base/set.yaml': appSet('porto'),
    'apps/production/kustomization.yaml': overlay('../base'),
    'apps/staging/kustomization.yaml': overlay('../base'),
  };
  const missingInStaging = [{ rule: 'missing-nodepool', overlays: ['apps/staging'] }];

  it('have their own pools, and not each other’s', async () => {
    const repository = new TestRepository({
      ...apps,
      'apps/production/kustomization.yaml': overlay('../base', 'pools.yaml'),
      'apps/production/pools.yaml': pool('porto'),
      'apps/staging/kustomization.yaml': overlay('../base', 'pools.yaml'),
      'apps/staging/pools.yaml': pool('lab'),
    });
    expect(await repository.findings()).toMatchObject(missingInStaging);
    const both = ['-k', 'apps/production', '-k', 'apps/staging'];
    expect(await repository.findings(both)).toMatchObject(missingInStaging);
  });

  it('are rendered by -R as they are validated', async () => {
    const repository = new TestRepository({
      ...apps,
      'apps/base/set.yaml': everywhere('web'),
      'apps/production/kustomization.yaml': overlay('../base', 'pools.yaml'),
      'apps/production/pools.yaml': pool('porto'),
      'apps/staging/kustomization.yaml': `${overlay('../base', 'pools.yaml')}namePrefix: x\n`,
      'apps/staging/pools.yaml': pool('lab'),
    });
    expect(await rendered(repository)).toEqual(['web-porto', 'xweb-xlab']);
  });

  it('take the pools that are named for them', async () => {
    const repository = new TestRepository({
      ...apps,
      'clusters/prod/pools.yaml': pool('porto'),
      'infrastructure/staging/kustomization.yaml': overlay('pools.yaml'),
      'infrastructure/staging/pools.yaml': pool('lab'),
    });
    expect(await repository.findings()).toMatchObject(missingInStaging);
    expect(await repository.findings(['apps/base/set.yaml'])).toMatchObject(missingInStaging);
    const supplied = ['-k', 'apps/staging', '--nodepools', 'infrastructure/staging'];
    expect(await repository.findings(supplied)).toMatchObject(missingInStaging);
  });

  it('see shared pools beside their own in a run of one file too', async () => {
    const repository = new TestRepository({
      'app/kustomization.yaml': overlay('set.yaml', 'pools.yaml'),
      'app/set.yaml': appSet('porto, cloud'),
      'app/pools.yaml': pool('porto'),
      'pools/cloud.yaml': pool('cloud'),
    });
    expect(await repository.places()).toEqual([]);
    expect(await repository.places(['app/set.yaml'])).toEqual([]);
  });
});
